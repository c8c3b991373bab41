"""What real cameras share: opening on demand, closing on a fault, and following the light."""

import time
from abc import ABC, abstractmethod

import cv2
import numpy as np
from numpy.typing import NDArray

from hardware.camera.frame import Frame, Image
from hardware.errors import CameraError, CameraStalled

CAPTURE_TIMEOUT_S = 2.0
LIGHT_CHANGE = 1.25
LIGHT_CHANGE_S = 1.5


class LightWatch:
    """Tells a change in the room's light from hands and cards, which cover part of the view."""

    def __init__(self, small: Image) -> None:
        self._metered = self._cells(small)
        self._differs_since: float | None = None

    @staticmethod
    def _cells(small: Image) -> NDArray[np.float32]:
        cells = cv2.resize(small[::4, ::4], (16, 9), interpolation=cv2.INTER_AREA)
        return cells.reshape(-1, 3).astype(np.float32) + 8  # Keeps noise in black from counting.

    def differs(self, small: Image) -> bool:
        """Whether three quarters of the view moved the same way, in any one colour."""
        low, high = np.quantile(self._cells(small) / self._metered, (0.25, 0.75), axis=0)
        return bool(low.max() > LIGHT_CHANGE or high.min() < 1 / LIGHT_CHANGE)

    def has_changed(self, small: Image, now: float) -> bool:
        if not self.differs(small):
            self._differs_since = None
            return False
        if self._differs_since is None:
            self._differs_since = now
        return now - self._differs_since >= LIGHT_CHANGE_S


class DeviceCamera(ABC):
    is_mock = False
    name: str

    def __init__(self) -> None:
        self._is_open = False
        self._wants_adjusting = False
        self._light: LightWatch | None = None
        self._exposure = 0

    @property
    def is_adjusting(self) -> bool:
        """No frames come for some seconds, and that is no stall."""
        return self._is_open and self._light is None

    @abstractmethod
    def _open(self) -> None: ...

    @abstractmethod
    def _adjust(self) -> None:
        """Lets focus, exposure and white balance settle, then locks them."""

    @abstractmethod
    def _grab(self) -> tuple[Image, Image]:
        """The large picture and the small one."""

    @abstractmethod
    def _release(self) -> None:
        """Frees whatever `_open` took, even if it got only half way."""

    def capture(self) -> Frame:
        try:
            return self._capture()
        except Exception as error:  # The drivers raise every built-in kind.
            self.close()
            if isinstance(error, CameraError):
                raise
            if isinstance(error, TimeoutError):
                raise CameraStalled(
                    f"{self.name} stopped sending pictures: if this goes on, shut down, "
                    "reseat its cable and check the power supply"
                ) from error
            raise CameraError(f"{self.name} failed: {error}") from error

    def _capture(self) -> Frame:
        if not self._is_open:
            self._open()
            self._is_open = self._wants_adjusting = True
        if self._wants_adjusting:
            self._wants_adjusting, self._light = False, None
            self._adjust()
            self._exposure += 1
        large, small = self._grab()
        now = time.monotonic()
        self._light = self._light or LightWatch(small)
        if self._light.has_changed(small, now):
            self.readjust()
        return Frame(now, large, small, self._exposure)

    def readjust(self) -> None:
        self._wants_adjusting = True

    def close(self) -> None:
        self._is_open = False
        self._release()
