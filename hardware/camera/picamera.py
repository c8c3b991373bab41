"""A Raspberry Pi camera module, through picamera2."""

import contextlib
import gc
import logging
import os
from collections import deque
from typing import Any, cast

import cv2
import numpy as np

from hardware.camera.device import CAPTURE_TIMEOUT_S, DeviceCamera
from hardware.camera.frame import FRAMES_PER_SECOND, Image
from hardware.camera.modules import Streams
from hardware.errors import CameraAbsent, CameraBusy, CameraError, CameraNotInstalled

BUFFERS = 3  # The default six can exhaust a Pi 4's contiguous memory.
CONTROL_DELAY_FRAMES = BUFFERS + 4
STEADY_FRAMES = 4
MOST_SETTLING_FRAMES = 40
FOCUS_TIMEOUT_S = 8.0
USUAL_LENS_POSITION = 2.0  # Half a metre, for a table too plain to focus on.
AF_MANUAL, FLICKER_MANUAL = 0, 1


def import_picamera2() -> Any:
    try:
        import picamera2
    except Exception as error:  # A numpy mismatch is a ValueError.
        if isinstance(error, ModuleNotFoundError) and error.name in ("picamera2", "libcamera"):
            cause = (
                f"{error.name} is missing: it comes from apt's python3-picamera2, and the "
                "virtual environment needs --system-site-packages"
            )
        elif "numpy" in str(error):
            cause = f"picamera2 was built for the system's numpy, not for {np.__version__}"
        else:
            cause = f"picamera2 does not load ({error})"
        raise CameraNotInstalled(f"{cause}; run the installer") from error
    # It would log the same failure at every retry.
    logging.getLogger("picamera2").setLevel(logging.CRITICAL)
    return picamera2


def flicker_free(exposure_us: int, gain: float, period_us: int) -> tuple[int, float]:
    """The same brightness from a whole number of the lamps' flickers, unless that is too bright."""
    light = exposure_us * gain
    whole = max(1, round(exposure_us / period_us)) * period_us
    if light / whole < 1:
        whole -= period_us
    return (whole, light / whole) if whole else (exposure_us, gain)


class PiCamera(DeviceCamera):
    name = "The Pi camera"

    def __init__(self, *, mains_hz: int = 50) -> None:
        super().__init__()
        self._flicker_us = round(1e6 / (2 * mains_hz))
        self._lens_position = USUAL_LENS_POSITION
        self.device: Any = None

    def _open(self) -> None:
        self._library = import_picamera2()
        import libcamera

        self.device = self._acquire(self._library.Picamera2)
        streams = Streams.of(self.device.sensor_resolution)
        self.device.configure(
            self.device.create_video_configuration(
                # Format names run backwards: this one is red, green, blue, padding.
                main={"size": streams.large_wh, "format": "XBGR8888"},
                lores={"size": streams.small_wh, "format": "YUV420"},
                # Left to itself, picamera2 may choose a mode that sees only the middle.
                sensor={"output_size": streams.sensor_wh},
                colour_space=libcamera.ColorSpace.Smpte170m(),  # What OpenCV takes YUV to be.
                buffer_count=BUFFERS,
                display=None,
            )
        )
        granted = self.device.camera_configuration()
        formats = granted["main"]["format"], granted["lores"]["format"]
        if formats != ("XBGR8888", "YUV420"):
            raise CameraError(f"{self.name} gives {' and '.join(formats)}, which cannot be read")
        self._small_width = granted["lores"]["size"][0]
        self._set(
            FrameDurationLimits=(1_000_000 // FRAMES_PER_SECOND,) * 2,
            AeFlickerMode=FLICKER_MANUAL,
            AeFlickerPeriod=self._flicker_us,
        )
        self.device.start()

    def _acquire(self, picamera2: Any) -> Any:
        # USB cameras are listed too, last.
        if all("/usb" in camera["Id"] for camera in picamera2.global_camera_info()):
            raise CameraAbsent(
                "no Pi camera is connected: shut down and check both ends of its ribbon "
                "(for a USB camera, choose usb:0)"
            )
        device = picamera2.__new__(picamera2)
        try:
            device.__init__()
        except RuntimeError as error:
            # A failed start leaves this pipe open, and a busy camera is tried again and again.
            with contextlib.suppress(AttributeError):
                os.close(device.notifyme_w)
                device.notifymeread.close()
            cause = error.__cause__ or error.__context__ or error
            if "busy" in str(cause).lower():
                raise CameraBusy(f"{self.name} is in use by another program: stop it") from error
            raise CameraError(f"{self.name} did not open: {cause}") from error
        return device

    def _set(self, **controls: Any) -> None:
        offered = self.device.camera_controls
        self.device.set_controls({name: controls[name] for name in controls if name in offered})

    def _metadata(self, *, after: int = 0) -> dict[str, Any]:
        for _ in range(after):
            self.device.capture_metadata(wait=CAPTURE_TIMEOUT_S)
        return cast(dict[str, Any], self.device.capture_metadata(wait=CAPTURE_TIMEOUT_S))

    def _adjust(self) -> None:
        if "ExposureTime" not in self.device.camera_controls:
            return
        self._set(ExposureTime=0, AnalogueGain=0, AwbEnable=True, ColourGains=(0.0, 0.0))
        settled = self._settle()
        if "AfMode" in self.device.camera_controls:
            self._focus()
        exposure, gain = flicker_free(
            settled["ExposureTime"], settled["AnalogueGain"], self._flicker_us
        )
        self._set(ExposureTime=exposure, AnalogueGain=gain)
        if "ColourGains" in settled:
            self._set(AwbEnable=False, ColourGains=settled["ColourGains"])
        self._metadata(after=CONTROL_DELAY_FRAMES)

    def _settle(self) -> dict[str, Any]:
        recent: deque[list[float]] = deque(maxlen=STEADY_FRAMES)
        self._metadata(after=CONTROL_DELAY_FRAMES)
        for _ in range(MOST_SETTLING_FRAMES):
            now = self._metadata()
            recent.append([now["ExposureTime"] * now["AnalogueGain"], *now.get("ColourGains", ())])
            if len(recent) == STEADY_FRAMES and np.allclose(recent, recent[-1], rtol=0.02):
                break
        return now

    def _focus(self) -> None:
        try:
            if self.device.autofocus_cycle(wait=FOCUS_TIMEOUT_S):
                self._lens_position = self._metadata()["LensPosition"]
        except TimeoutError:
            self.device.cancel_all_and_flush()
        self._set(AfMode=AF_MANUAL, LensPosition=self._lens_position)

    def _grab(self) -> tuple[Image, Image]:
        request = self.device.capture_request(wait=CAPTURE_TIMEOUT_S)
        try:
            # Converting straight out of the camera's buffer saves a copy of 12 MB.
            with self._library.MappedArray(request, "main") as main:
                large = cv2.cvtColor(main.array, cv2.COLOR_RGBA2BGR)
            small = cv2.cvtColor(request.make_array("lores"), cv2.COLOR_YUV2BGR_I420)
        finally:
            request.release()
        return cast(Image, large), cast(Image, small[:, : self._small_width])

    def _release(self) -> None:
        device, self.device = self.device, None
        if device is None:
            return
        # Without the first, `stop` waits for ever behind a capture that timed out.
        for step in ("cancel_all_and_flush", "stop", "close"):
            with contextlib.suppress(Exception):
                getattr(device, step)()
        gc.collect()  # picamera2 leaves open files in reference cycles.
