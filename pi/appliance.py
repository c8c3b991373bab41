"""Wires the camera, the panel, the journal and the dashboard into one running table."""

from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self

from flask import Blueprint, Flask

from hardware.camera import Camera, FolderCamera
from hardware.panel import Panel
from pi.install.service import Watchdog, can_power_off, power_off
from pi.runtime import take_short_turns
from pi.store.pin import Pin
from pi.store.shelf import Shelf
from pi.table.feed import Feed
from pi.table.loop import Table
from pi.table.recording import Recorder
from pi.table.setup import CameraSetup
from vision.arrays import Picture
from vision.reading import Overhead, Reading
from vision.watcher import Read
from web.app import create_app
from web.camera.pages import camera_pages


class LazyReader:
    """Loads the networks when the first picture comes, so that the first page need not wait."""

    @cached_property
    def _read(self) -> Read:
        from vision.reader import Reader

        return Reader().read

    def __call__(
        self, bgr: Picture, px_per_mm: float | None = None, /, *, overhead: Overhead | None = None
    ) -> Reading:
        return self._read(bgr, px_per_mm, overhead=overhead)


class Appliance:
    """Runs from the moment it is made. Closing it closes the camera, the panel and the recorder.

    `demo_pages` makes the blueprints of the on-screen table, and lets this computer be the GM.
    """

    def __init__(
        self,
        data: Path,
        camera: Camera | None,
        panel: Panel | None,
        *,
        recorder: Recorder | None = None,
        read: Read | None = None,
        demo_pages: Callable[[Table], Iterable[Blueprint]] | None = None,
    ) -> None:
        take_short_turns()
        with ExitStack() as opened:
            for device in (panel, recorder):
                if device:
                    opened.callback(device.close)
            data.mkdir(parents=True, exist_ok=True, mode=0o700)
            self.pin = Pin(data)
            shelf = Shelf(data)
            opened.callback(shelf.close)
            dog = Watchdog("commands", *(["capture", "watch"] if camera else []))
            self.table = Table(
                data,
                shelf,
                read or LazyReader(),
                camera=camera,
                is_slideshow=isinstance(camera, FolderCamera),
                panel=panel,
                recorder=recorder,
                beat=lambda: dog.beat("commands"),
            )
            opened.callback(self.table.close)
            pages = [camera_pages(CameraSetup(self.table, camera))]
            self.app: Flask = create_app(
                self.table,
                self.pin,
                panel=panel,
                power_off=power_off if can_power_off() else None,
                blueprints=[*pages, *(demo_pages(self.table) if demo_pages else ())],
                demo=demo_pages is not None,
            )
            if camera:
                opened.callback(Feed(camera, self.table, dog.beat).close)
            self._opened = opened.pop_all()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
