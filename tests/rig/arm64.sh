#!/bin/bash
# The built wheel reads real photographs on an emulated Cortex-A72 as it does on this computer.
# shellcheck source=tests/rig/common.sh
source "$(dirname "$0")/common.sh"
needs_shared

build_once arm64 bash "$SHARED/hardware/rig/make_arm64_root.sh"
install_wheel "$ROOT/site" --python-version 3.11 \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 numpy==1.24.2
cd "$WORK"
# The search for a scale is only more of the same arithmetic, and slow to emulate.
read=(read --json --px-per-mm 4 "$SHARED"/photos/{cards/backs/003,dice/pip-pools/072}.jpg)
"$BIN/tableside" "${read[@]}" >here.json
timeout 250 "$ROOT/run" -m pi.cli "${read[@]}" >arm64.json
"$BIN/python" "$CHECKOUT/tests/rig/same_readings.py" here.json arm64.json
