"""A USB webcam, through OpenCV's Video4Linux back end."""

import contextlib
import fcntl
import os
import struct
import time
from pathlib import Path
from typing import Any, cast

import cv2

from hardware.camera.device import DeviceCamera, LightWatch
from hardware.camera.frame import FRAMES_PER_SECOND, Image, shrink
from hardware.errors import CameraAbsent, CameraBusy, CameraNotInstalled

DEVICES = Path("/dev")
WANTED_WH = (2560, 1440)  # The driver grants the nearest size that the camera has.
SETTLING_FRAMES = 20
EXPOSURE_MANUAL, EXPOSURE_AUTO = 1, 3
VIDIOC_S_CTRL, V4L2_CID_POWER_LINE_FREQUENCY = 0xC008561C, 0x00980918


class UsbCamera(DeviceCamera):
    def __init__(self, number: int, *, mains_hz: int = 50) -> None:
        super().__init__()
        self.name = f"USB camera {number}"
        self._node = DEVICES / f"video{number}"
        self._mains_hz = mains_hz
        self._video: Any = None
        self._due = 0.0

    def _open(self) -> None:
        if not self._node.exists():
            raise CameraAbsent(f"{self.name} is not connected: there is no {self._node}")
        if not os.access(self._node, os.R_OK | os.W_OK):
            raise CameraNotInstalled(
                f"this user may not use {self._node}: add it to the video group"
            )
        self._video = cv2.VideoCapture(str(self._node), cv2.CAP_V4L2)
        if not self._video.isOpened():
            raise CameraBusy(
                f"{self.name} does not open: stop the program that is using it, or find its "
                "number with `ls -l /dev/v4l/by-id`"
            )
        # Uncompressed video is too slow over USB 2 at this size.
        self._video.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
        self._video.set(cv2.CAP_PROP_FRAME_WIDTH, WANTED_WH[0])
        self._video.set(cv2.CAP_PROP_FRAME_HEIGHT, WANTED_WH[1])
        self._video.set(cv2.CAP_PROP_BUFFERSIZE, 2)
        # OpenCV has no property for mains flicker, and not every camera has the control.
        control = struct.pack("Ii", V4L2_CID_POWER_LINE_FREQUENCY, 1 if self._mains_hz == 50 else 2)
        with contextlib.suppress(OSError), self._node.open("rb", buffering=0) as node:
            fcntl.ioctl(node, VIDIOC_S_CTRL, control)

    def _automate(self, on: bool) -> None:
        self._video.set(cv2.CAP_PROP_AUTO_EXPOSURE, EXPOSURE_AUTO if on else EXPOSURE_MANUAL)
        self._video.set(cv2.CAP_PROP_AUTO_WB, on)
        self._video.set(cv2.CAP_PROP_AUTOFOCUS, on)

    def _settle(self, frames: int) -> Image:
        for _ in range(frames):
            self._wait_for_frame()
        return self._grab()[1]

    def _adjust(self) -> None:
        self._automate(True)
        settled = LightWatch(self._settle(SETTLING_FRAMES))
        self._automate(False)
        # Some cameras jump to an old manual setting; those are better left automatic.
        if settled.differs(self._settle(SETTLING_FRAMES // 4)):
            self._automate(True)
            self._settle(SETTLING_FRAMES)

    def _wait_for_frame(self) -> None:
        """Drops frames, undecoded, until one is due and is not from a buffer filled long ago."""
        grabbed = 0
        while grabbed < 3 or time.monotonic() < self._due:
            if not self._video.grab():
                raise TimeoutError
            grabbed += 1
        self._due = time.monotonic() + 0.9 / FRAMES_PER_SECOND

    def _grab(self) -> tuple[Image, Image]:
        self._wait_for_frame()
        decoded, large = self._video.retrieve()
        if not decoded:
            raise TimeoutError
        return cast(Image, large), shrink(large)

    def _release(self) -> None:
        video, self._video = self._video, None
        if video is not None:
            video.release()
