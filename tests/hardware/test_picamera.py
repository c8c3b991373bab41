"""Focus, exposure and sensor modes, which the rig's virtual camera lacks, on a simulated module."""

import contextlib
import os
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import numpy as np
import pytest

from hardware.camera import device, open_camera
from hardware.camera.device import LightWatch
from hardware.camera.modules import Streams
from hardware.camera.picamera import flicker_free
from hardware.errors import CameraAbsent, CameraBusy, CameraNotInstalled, CameraStalled

CONTROLS = {"ExposureTime", "AnalogueGain", "ColourGains", "AwbEnable", "FrameDurationLimits"}
CONTROLS |= {"AeFlickerMode", "AeFlickerPeriod", "AfMode", "LensPosition"}


@pytest.fixture
def module(monkeypatch):
    class Picamera2:
        sensor_resolution = (3280, 2464)
        camera_controls = CONTROLS
        ids = ("/base/i2c/imx219",)
        lux, clock = 1.0, 0.0
        is_busy = is_stalled = False
        finds_focus = True

        @classmethod
        def global_camera_info(cls):
            return [{"Id": id} for id in cls.ids]

        def __init__(self):
            if self.is_busy:
                self.notifyme_w = Picamera2.pipe = os.open(os.devnull, os.O_WRONLY)
                raise RuntimeError("did not complete") from RuntimeError("Device or resource busy")
            self.controls, self.calls, self.exposure = {}, [], 1000.0

        def __getattr__(self, name):
            if name not in ("start", "stop", "close", "cancel_all_and_flush"):
                raise AttributeError(name)
            return lambda: self.calls.append(name)

        create_video_configuration = dict

        def configure(self, config):
            self.config = config

        def camera_configuration(self):
            return self.config

        def set_controls(self, controls):
            assert set(controls) <= self.camera_controls
            self.controls |= controls

        def autofocus_cycle(self, wait):
            return self.finds_focus

        def capture_metadata(self, wait):
            if self.is_stalled:
                raise TimeoutError
            Picamera2.clock += 0.1
            gain = self.controls["AnalogueGain"] or 2.0
            automatic = self.exposure + (23000 / self.lux - self.exposure) / 4
            self.exposure = self.controls["ExposureTime"] or automatic
            return {
                "ExposureTime": self.exposure,
                "AnalogueGain": gain,
                "ColourGains": (1.8, 1.5),
                "LensPosition": 2.3,
            }

        def capture_request(self, wait):
            seen = self.capture_metadata(wait)
            level = min(255, round(seen["ExposureTime"] * seen["AnalogueGain"] * self.lux / 460))
            lores = np.full((720, 704), 128, np.uint8)  # Rows are padded.
            lores[:480] = level
            main = np.full((4, 4, 4), (level, 2, 1, 255), np.uint8)
            return SimpleNamespace(array=main, make_array=lambda name: lores, release=lambda: None)

    library = SimpleNamespace(
        Picamera2=Picamera2, MappedArray=lambda request, name: contextlib.nullcontext(request)
    )
    monkeypatch.setitem(sys.modules, "picamera2", library)
    monkeypatch.setitem(sys.modules, "libcamera", MagicMock())
    monkeypatch.setattr(device, "time", SimpleNamespace(monotonic=lambda: Picamera2.clock))
    return Picamera2


@pytest.mark.parametrize(
    ("resolution", "mode"),
    [((3280, 2464), (3280, 2464)), ((4608, 2592), (2304, 1296)), ((4056, 3040), (2028, 1520))],
    ids=["Module 2", "Module 3 and Wide", "HQ"],
)
def test_every_module_keeps_its_whole_view(resolution, mode):
    streams = Streams.of(resolution)
    assert streams.sensor_wh == mode
    for width, height in streams.large_wh, streams.small_wh:
        assert width % 2 == height % 2 == 0
        assert width / height == pytest.approx(resolution[0] / resolution[1], rel=0.005)


@pytest.mark.parametrize(("mains_hz", "period"), [(50, 10000), (60, 8333)])
def test_it_settles_then_locks(module, mains_hz, period):
    camera = open_camera("picamera", mains_hz=mains_hz)
    frame = camera.capture()
    controls = camera.device.controls
    assert camera.device.config["sensor"] == {"output_size": (3280, 2464)}
    assert frame.large[0, 0].tolist() == pytest.approx([1, 2, 100], abs=2)
    assert frame.small.shape == (480, 640, 3)
    assert controls["ExposureTime"] > 0 == controls["ExposureTime"] % period
    assert (controls["AwbEnable"], controls["ColourGains"]) == (False, (1.8, 1.5))
    assert (controls["AfMode"], controls["LensPosition"]) == (0, 2.3)


def test_a_fixed_lens_is_left_alone_and_a_failed_focus_is_not_kept(module):
    module.finds_focus = False
    camera = open_camera("picamera")
    camera.capture()
    assert camera.device.controls["LensPosition"] == 2.0
    camera.close()
    module.camera_controls = CONTROLS - {"AfMode", "LensPosition"}
    camera.capture()
    assert "LensPosition" not in camera.device.controls


def test_it_adjusts_again_when_the_light_changes_for_good(module):
    camera = open_camera("picamera")
    first = camera.capture()
    for lux, frames in (0.4, 5), (1, 20):
        module.lux = lux
        assert {camera.capture().exposure for _ in range(frames)} == {first.exposure}
    module.lux = 0.4
    while_focusing = []
    camera.device.autofocus_cycle = lambda wait: while_focusing.append(camera.is_adjusting)
    last = [camera.capture() for _ in range(40)][-1]
    assert last.exposure == first.exposure + 1
    assert while_focusing == [True] and not camera.is_adjusting
    assert last.large[0, 0, 2] == pytest.approx(100, abs=3)


def test_an_arm_over_half_the_view_is_no_change_of_light():
    table = np.full((360, 640, 3), 80, np.uint8)
    reached_over, warmer = table.copy(), table.copy()
    reached_over[:, :320] = 200
    warmer[..., 0] = 50
    assert not LightWatch(table).differs(reached_over)
    assert LightWatch(table).differs(warmer)


@pytest.mark.parametrize(
    ("settled", "locked"),
    [
        ((26000, 1.0), (20000, 1.3)),
        ((26000, 3.0), (30000, 2.6)),
        ((4000, 3.0), (10000, 1.2)),
        ((4000, 1.0), (4000, 1.0)),
    ],
)
def test_flicker_free_exposure_keeps_the_brightness(settled, locked):
    assert flicker_free(*settled, 10000) == pytest.approx(locked)


def test_a_stall_closes_in_the_order_that_cannot_hang_and_reopens(module):
    camera = open_camera("picamera")
    camera.capture()
    stalled = camera.device
    stalled.is_stalled = True
    with pytest.raises(CameraStalled, match="cable"):
        camera.capture()
    assert stalled.calls == ["start", "cancel_all_and_flush", "stop", "close"]
    assert camera.capture().exposure == 2


@pytest.mark.parametrize("ids", [(), ("/base/usb@0-1",)])
def test_absent(module, ids):
    module.ids = ids
    with pytest.raises(CameraAbsent, match="ribbon"):
        open_camera("picamera").capture()


def test_busy_and_trying_leaks_nothing(module):
    module.is_busy = True
    with pytest.raises(CameraBusy, match="another program"):
        open_camera("picamera").capture()
    with pytest.raises(OSError, match="Bad file descriptor"):
        os.fstat(module.pipe)


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        ("raise ModuleNotFoundError(name='libcamera')", "--system-site-packages"),
        ("raise ValueError('numpy.dtype size changed')", "built for the system's numpy"),
    ],
)
def test_wrongly_installed(tmp_path, monkeypatch, failure, cause):
    (tmp_path / "picamera2.py").write_text(failure)
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(CameraNotInstalled, match=cause):
        open_camera("picamera").capture()
