"""One thread applies every change, in order, whether it came from a frame, a button or a screen."""

import logging
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from engine.effects import Json
from engine.explanations import Audience
from hardware.camera import Camera
from hardware.panel import Action, Panel, Press, Status
from pi.store.campaign import Campaign
from pi.store.shelf import Shelf
from pi.table import notes
from pi.table.buttons import Stamp, apply_press, panel_lights
from pi.table.claims import Lying
from pi.table.corrections import Corrections
from pi.table.desk import Desk
from pi.table.eyes import Eyes
from pi.table.lessons import Lessons
from pi.table.recording import Recorder
from pi.table.showing import Classroom
from pi.table.views import questions, zone_lines
from vision.arrays import Picture
from vision.tracking import Known
from vision.watcher import Read, Sighting, all_new
from web.camera.protocol import Layout
from web.errors import ConflictError, StorageError
from web.wiring import NoCampaignError

log = logging.getLogger(__name__)

_T = TypeVar("_T")
IDLE_BEAT_S = 2.0


class Table:
    """`clock` must be the one that stamps the camera's frames."""

    def __init__(
        self,
        data: Path,
        shelf: Shelf,
        read: Read,
        *,
        camera: Camera | None = None,
        is_slideshow: bool = False,
        panel: Panel | None = None,
        recorder: Recorder | None = None,
        clock: Callable[[], float] = time.monotonic,
        beat: Callable[[], None] = lambda: None,
    ) -> None:
        self.shelf, self.clock, self.recorder = shelf, clock, recorder
        self._camera, self._panel, self._beat = camera, panel, beat
        self._files = {Layout: data / "camera.json", Lying: data / "lying.json"}
        self._lying = notes.load(self._files[Lying], Lying)
        self.lessons = Lessons(data / "taught.json")
        self.classroom = Classroom(self.lessons)
        self._corrections = Corrections(self.lessons, data / "corrections")
        self.desk = Desk(self.lessons, self._corrections)
        self.desk.campaign_id, self.desk.claims = self._lying.campaign, dict(self._lying.claims)
        self.eyes = Eyes(
            read,
            self.lessons,
            notes.load(self._files[Layout], Layout),
            is_mock=bool(camera and camera.is_mock),
            is_slideshow=is_slideshow,
            remembered=self._lying.known,
        )
        self.eyes.on_frame = recorder.frame if recorder else None
        if recorder:
            recorder.note("lying", 0, lying=self._lying.model_dump(mode="json"))
        self.panel_fault = self._camera_fault = ""
        self.latest: dict[str, Sighting] = {}
        self._known = self._lying.known
        self._eyes_state: object = None
        self._views: dict[Audience, Json] = {}
        self._listeners: list[Callable[[], None]] = []
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = SimpleQueue()
        self._is_closed = False
        self._thread = Thread(target=self._work, name="commands", daemon=True)
        self._thread.start()
        self.run(lambda: None)
        if panel:
            panel.listen(self.press, stamp=self._stamp)

    def run(self, change: Callable[[], _T]) -> _T:
        return self._submit(change).result()

    def listen(self, on_change: Callable[[], None]) -> None:
        self._listeners.append(on_change)

    def camera(self, audience: Audience) -> Mapping[str, Any]:
        return self._views[audience]

    def campaign(self) -> Campaign:
        if self.shelf.current is None:
            raise NoCampaignError
        return self.shelf.current

    def correct(self, entry: int, command: Json) -> list[str]:
        return self.run(lambda: self._corrections.correct(self.campaign(), entry, command))

    def see(self, frame: Picture, time: float) -> None:
        """Reads on the caller's thread, so that no press or tap waits behind the networks."""
        sightings = self.eyes.see(frame, time)
        if self.recorder and not self.eyes.zones:
            self.recorder.blind(time)
        state = self.eyes.trouble, self.eyes.zone_names
        if state != self._eyes_state:
            self._eyes_state = state
            self.run(lambda: None)
        if sightings:
            known = self.eyes.watcher.known
            self.run(lambda: self._take(sightings, known))

    def lose_sight(self, time: float) -> None:
        """Frames were missed before `time`, or the camera has adjusted itself."""
        self.eyes.lose_sight()
        if self.recorder:
            self.recorder.blind(time)

    def report_camera(self, fault: str) -> None:
        self._camera_fault = fault
        if fault:
            self.lose_sight(self.clock())
        self.run(lambda: None)

    def press(self, press: Press) -> None:
        """Only queues it."""
        self._submit(lambda: self._press(press)).add_done_callback(_log_failure)

    def read_again(self) -> None:
        """Offers all that lies in each asked zone, leftovers included. For the table's thread."""
        for zone, sighting in self.latest.items():
            if self.shelf.current and zone in self.desk.asks and self.desk.zones:
                self.desk.see(self.shelf.current, all_new(sighting, self.clock()), is_reread=True)
        if self.recorder:
            self.recorder.note("read_again", self.clock())

    def lay_out(self, layout: Layout) -> None:
        """For the table's thread."""
        notes.save(self._files[Layout], layout)
        self.eyes.lay_out(layout)
        self.latest, self._known, self.desk.claims = {}, {}, {}

    def close(self) -> None:
        self._is_closed = True
        self._jobs.put(None)
        self._thread.join()

    def _submit(self, change: Callable[[], _T]) -> Future[_T]:
        if self._is_closed:
            raise ConflictError("Tableside is shutting down.")
        done: Future[_T] = Future()
        self._jobs.put((change, done))
        return done

    def _work(self) -> None:
        while True:
            self._beat()
            try:
                job = self._jobs.get(timeout=IDLE_BEAT_S)
            except Empty:
                if not self.classroom.lapse(self.clock()):
                    continue
                job = (lambda: None), Future()
            if job is None:
                return
            change, done = job
            try:
                try:
                    result = change()
                finally:
                    self._follow()
            except Exception as error:
                done.set_exception(error)
            else:
                done.set_result(result)

    def _stamp(self) -> Stamp | None:
        campaign = self.shelf.current
        return Stamp(campaign.id, campaign.now) if campaign else None

    def _press(self, press: Press) -> None:
        if press.action is Action.READ_AGAIN:
            self.read_again()
        elif self.shelf.current:
            entry = apply_press(press, self.shelf.current)
            if entry and self.recorder:
                self.recorder.press(press, self.clock())
                self.recorder.outcomes([entry], self.shelf.current, self.clock())

    def _take(self, sightings: list[Sighting], known: dict[str, list[Known]]) -> None:
        self._known = known
        self.classroom.lapse(self.clock())
        for sighting in sightings:
            self.latest[sighting.zone] = sighting
            if self.classroom.is_open:
                self.classroom.see(sighting)
            elif self.shelf.current:
                self.desk.see(self.shelf.current, sighting)

    def _follow(self) -> None:
        """After each change: count what can be counted, then lights, then screens."""
        campaign, now = self.shelf.current, self.clock()
        self.desk.zones = self.eyes.zone_names if self._camera else ()
        if self.recorder:
            self.recorder.catch_up(self, now)
        counted = self.desk.follow(campaign, now)
        if self.recorder and campaign:
            self.recorder.outcomes(counted, campaign, now)
        if self._panel:
            self._panel.show(panel_lights(campaign.now.position.lights) if campaign else {})
            self._panel.show_status(Status.FAULT if self._camera_fault else Status.READY)
        self._views = self._describe(campaign)
        for listener in self._listeners:
            listener()
        # Play matters more than these notes, and a full disk has been reported by the journal.
        with suppress(StorageError):
            self._remember()

    def _remember(self) -> None:
        if self._camera:
            desk = self.desk
            lying = Lying(campaign=desk.campaign_id, known=self._known, claims=dict(desk.claims))
            if lying != self._lying:
                self._lying = lying
                notes.save(self._files[Lying], lying)

    def _describe(self, campaign: Campaign | None) -> dict[Audience, Json]:
        characters = campaign.now.position.state.characters if campaign else {}
        names = {who: character.name for who, character in characters.items()}
        trouble = self._camera_fault or self.eyes.trouble
        public = {
            "is_present": self._camera is not None,
            "is_mock": bool(self._camera and self._camera.is_mock),
            "is_blind": bool(trouble),
            "zones": zone_lines(self.desk, names),
        }
        gm = public | {
            "name": self._camera.name if self._camera else None,
            "trouble": trouble,
            "panel_trouble": self.panel_fault,
            "is_recording": bool(self.recorder and not self.recorder.stopped),
            "is_teaching": self.classroom.is_open,
            "questions": questions(self.desk, names),
            # The set-up page redraws when this changes.
            "set_up": [
                [each.id for each in self.lessons.taught.lessons],
                self.classroom.hint,
                self.eyes.layout.mode,
                self.eyes.zone_names,
                len(self.classroom.showing.colours),
            ],
        }
        return {"public": public, "gm": gm}


def _log_failure(pressed: Future[None]) -> None:
    if error := pressed.exception():
        log.error("A button press failed: %s", error)
