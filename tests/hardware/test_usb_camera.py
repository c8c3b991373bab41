import cv2
import numpy as np
import pytest

from hardware.camera import open_camera, usb
from hardware.errors import CameraAbsent, CameraBusy, CameraStalled


class Webcam:
    manual_level = 100
    is_plugged_in = True

    def __init__(self):
        self.properties = {}
        self.set = self.properties.__setitem__

    def isOpened(self):
        return self.is_plugged_in

    grab = isOpened

    def is_locked(self):
        return self.properties[cv2.CAP_PROP_AUTO_EXPOSURE] == usb.EXPOSURE_MANUAL

    def retrieve(self):
        level = self.manual_level if self.is_locked() else 100
        return True, np.full((720, 1280, 3), level, np.uint8)

    def release(self):
        self.properties.clear()


@pytest.fixture(autouse=True)
def devices(tmp_path, monkeypatch):
    monkeypatch.setattr(usb, "DEVICES", tmp_path)
    monkeypatch.setattr(usb, "FRAMES_PER_SECOND", 1e6)
    (tmp_path / "video0").touch()


@pytest.fixture
def webcam(monkeypatch):
    webcam = Webcam()
    monkeypatch.setattr(cv2, "VideoCapture", lambda node, api: webcam)
    return webcam


@pytest.mark.parametrize(("manual_level", "is_locked"), [(100, True), (20, False)])
def test_it_locks_unless_locking_spoils_the_picture(webcam, manual_level, is_locked):
    webcam.manual_level = manual_level
    frame = open_camera("usb:0").capture()
    assert webcam.is_locked() == is_locked
    assert (frame.large.mean(), frame.small.shape) == (100, (360, 640, 3))


def test_it_comes_back_after_being_unplugged(webcam):
    camera = open_camera("usb:0")
    camera.capture()
    webcam.is_plugged_in = False
    with pytest.raises(CameraStalled):
        camera.capture()
    webcam.is_plugged_in = True
    assert camera.capture().exposure == 2


def test_absent_and_unopenable_differ():
    with pytest.raises(CameraAbsent, match="video1"):
        open_camera("usb:1").capture()
    with pytest.raises(CameraBusy, match="does not open"):
        open_camera("usb:0").capture()
