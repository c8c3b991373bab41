#!/bin/bash
# The real picamera2, on libcamera's virtual camera, feeds the built wheel.
# shellcheck source=tests/rig/common.sh
source "$(dirname "$0")/common.sh"
needs_shared

build_once camera bash "$SHARED/hardware/rig/make_camera_root.sh"
install_wheel "$ROOT/rig/site" --python-version 3.13
cp "$CHECKOUT/tests/rig/camera_check.py" "$ROOT/rig/"
timeout 200 unshare --net --pid --kill-child --mount-proc --root "$ROOT" \
    /usr/bin/env PYTHONPATH=/rig/site LIBCAMERA_LOG_LEVELS="*:FATAL" /usr/bin/python3 /rig/camera_check.py
