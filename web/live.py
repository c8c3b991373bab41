"""Server-sent events. Each change is drawn once for each feed, however many screens watch."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from threading import Condition, Lock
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


def _page(audience: Audience) -> dict[str, Any]:
    return {"html": scenes.play_page(audience), **_pulse(audience)}


def _pulse(audience: Audience) -> dict[str, Any]:
    return {"camera": wiring().table.camera(audience)}


class Live:
    def __init__(self, app: Flask) -> None:
        # Rises at each change. A public event omits it: it would count the secret ones.
        self.version = 0
        self._app = app
        self._changed = Condition()
        self._streams: dict[Audience, list[_Stream]] = {"public": [], "gm": []}
        self._feeds = {
            "state": Feed("public", lambda: scenes.state("public")),
            "scoreboard": Feed("public", lambda: _page("public")),
            "gm-state": Feed("gm", lambda: scenes.state("gm")),
            "gm": Feed("gm", lambda: _page("gm")),
            "gm-pulse": Feed("gm", lambda: _pulse("gm")),
        }

    def announce(self) -> None:
        with self._changed:
            self.version += 1
            self._changed.notify_all()

    def close(self) -> None:
        """Ends every stream."""
        with self._changed:
            for streams in self._streams.values():
                streams.clear()
            self._changed.notify_all()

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
        """Before any is sent: fifty threads that are sending would slow the one still drawing."""
        for feed in dict.fromkeys(each.feed for each in chain(*map(list, self._streams.values()))):
            self._refreshed(feed)

    def _events(self, stream: _Stream, is_allowed: Callable[[], bool]) -> Iterator[bytes]:
        feed = stream.feed
        streams = self._streams[feed.audience]
        with self._changed:
            # A reloaded page leaves its old stream behind; past the limit, the oldest goes too.
            staying = [each for each in streams if not each.has_left()]
            streams[:] = [*staying, stream][-MOST_STREAMS[feed.audience] :]
            self._changed.notify_all()
        sent, seen = b"", -1

        def is_due() -> bool:
            return self.version != seen or stream not in streams

        try:
            while stream in streams and is_allowed():
                seen = self.version
                self._draw_for_every_screen()
                if (event := self._refreshed(feed).event) != sent:
                    yield (sent := event)
                else:
                    yield b"event: beat\ndata:\n\n"
                with self._changed:
                    self._changed.wait_for(is_due, HEARTBEAT_S)
        finally:
            with self._changed:
                if stream in streams:
                    streams.remove(stream)


def live() -> Live:
    found: Live = current_app.extensions["live"]
    return found
