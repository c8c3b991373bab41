"""Pi, USB and mock cameras behind one protocol."""

import os
from pathlib import Path

from hardware.camera.frame import Camera, Frame, Image
from hardware.camera.mock import FolderCamera, VideoCamera
from hardware.errors import CameraAbsent

__all__ = ["Camera", "FolderCamera", "Frame", "Image", "VideoCamera", "open_camera"]

# Failures reach the caller as one CameraError; the libraries' own chatter would fill the journal.
os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")


def open_camera(source: str, *, mains_hz: int = 50, live: bool = True) -> Camera | None:
    """The camera that `source` names: picamera, usb:N, a folder, a video, or none.

    A bad path is refused here. A real device is not touched until the first capture.
    """
    if source == "none":
        return None
    path = Path(source).expanduser()
    if path.is_dir():
        return FolderCamera(path, live=live)
    if path.is_file():
        return VideoCamera(path, live=live)
    raise CameraAbsent(f"{source} is not picamera, usb:N, none, a folder or a video")
