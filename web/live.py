"""Server-sent events. Each change is drawn once for each feed, however many screens watch."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from threading import Event, Lock
from typing import Any

from flask import Flask, Response, current_app, request

from engine.explanations import Audience
from web import scenes
from web.wiring import wiring

HEARTBEAT_S = 2.0
# Each stream holds a thread. Onlookers have a count of their own, so cannot crowd out the GM.
MOST_STREAMS: dict[Audience, int] = {"public": 32, "gm": 24}


@dataclass(eq=False)
class Feed:
    audience: Audience
    draw: Callable[[], dict[str, Any]]
    lock: Lock = field(default_factory=Lock)
    version: int = -1
    drawn: dict[str, Any] = field(default_factory=dict)
    event: bytes = b""


@dataclass(eq=False)
class _Stream:
    feed: Feed
    has_left: Callable[[], bool]
    woken: Event = field(default_factory=Event)


def _page(audience: Audience) -> dict[str, Any]:
    return {"html": scenes.play_page(audience), **_pulse(audience)}


def _pulse(audience: Audience) -> dict[str, Any]:
    return {"camera": wiring().table.camera(audience)}


class Live:
    def __init__(self, app: Flask) -> None:
        # Rises at each change. A public event omits it: it would count the secret ones.
        self.version = 0
        self._app = app
        self._lock = Lock()
        self._painter = ThreadPoolExecutor(1, "painter")
        # The GM's come first: that page has a finger waiting on it, and the most to lay out.
        self._streams: dict[Audience, list[_Stream]] = {"gm": [], "public": []}
        self._feeds = {
            "state": Feed("public", lambda: scenes.state("public")),
            "scoreboard": Feed("public", lambda: _page("public")),
            "gm-state": Feed("gm", lambda: scenes.state("gm")),
            "gm": Feed("gm", lambda: _page("gm")),
            "gm-pulse": Feed("gm", lambda: _pulse("gm")),
        }

    def announce(self) -> None:
        with self._lock:
            self.version += 1
            if any(self._streams.values()):
                self._painter.submit(self._draw_for_every_screen)

    def close(self) -> None:
        """Ends every stream."""
        with self._lock:
            for audience in self._streams:
                self._keep(audience, [])

    def drawn(self, name: str) -> dict[str, Any]:
        return self._refreshed(self._feeds[name]).drawn

    def stream(self, name: str) -> Response:
        feed, pin = self._feeds[name], wiring().pin
        has_left = request.environ.get("waitress.client_disconnected", lambda: False)
        token = pin.token if feed.audience == "gm" else None
        events = self._events(_Stream(feed, has_left), lambda: not token or token == pin.token)
        return Response(events, mimetype="text/event-stream")

    def _refreshed(self, feed: Feed) -> Feed:
        with feed.lock:
            if feed.version != (version := self.version):
                # A request of no one's, so that nothing of one visitor's reaches the others.
                with self._app.app_context(), self._app.test_request_context():
                    feed.drawn = feed.draw()
                sent = feed.drawn | {"version": version} if feed.audience == "gm" else feed.drawn
                feed.event = f"data: {self._app.json.dumps(sent)}\n\n".encode()
                feed.version = version
            return feed

    def _draw_for_every_screen(self) -> None:
        """A stream sleeps until its feed is drawn: fifty waking threads would slow the drawing."""
        for streams in self._streams.values():
            try:
                for stream in streams:
                    self._refreshed(stream.feed)
            finally:  # a stream whose feed cannot be drawn then meets the fault itself
                for stream in streams:
                    stream.woken.set()

    def _keep(self, audience: Audience, staying: list[_Stream]) -> None:
        before, self._streams[audience] = self._streams[audience], staying
        for stream in set(before) - set(staying):
            stream.woken.set()

    def _events(self, stream: _Stream, is_allowed: Callable[[], bool]) -> Iterator[bytes]:
        feed, audience, sent = stream.feed, stream.feed.audience, b""
        with self._lock:
            # A reloaded page leaves its old stream behind; past the limit, the oldest goes too.
            staying = [each for each in self._streams[audience] if not each.has_left()]
            self._keep(audience, [*staying, stream][-MOST_STREAMS[audience] :])
        try:
            while stream in self._streams[audience] and is_allowed():
                if (event := self._refreshed(feed).event) != sent:
                    yield (sent := event)
                else:
                    yield b"event: beat\ndata:\n\n"
                stream.woken.wait(HEARTBEAT_S)
                stream.woken.clear()
        finally:
            with self._lock:
                self._keep(audience, [s for s in self._streams[audience] if s is not stream])


def live() -> Live:
    found: Live = current_app.extensions["live"]
    return found
