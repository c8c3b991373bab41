#!/bin/bash
# Starts the hotspot unless Wi-Fi or Ethernet is connected, or Wi-Fi is about to be.
set -euo pipefail

devices=$(LC_ALL=C nmcli --terse --fields TYPE,STATE device)
if ! grep -qE '^(wifi:connect(ed|ing)|ethernet:connected)' <<<"$devices"; then
    nmcli connection up tableside-hotspot
fi
