from functools import cached_property
from random import Random
from threading import RLock

from pi.store.pin import Pin
from pi.store.shelf import Shelf
from web.app import create_app


class TouchTable:
    """A table with nothing but screens."""

    def __init__(self, shelf):
        self.shelf = shelf
        self._lock = RLock()
        self._listeners = []

    def run(self, change):
        with self._lock:
            result = change()
            for listener in self._listeners:
                listener()
            return result

    def correct(self, entry, command):
        return self.run(lambda: self.shelf.current.correct(entry, command))

    def listen(self, on_change):
        self._listeners.append(on_change)

    def camera(self, audience):
        return {}


class Dashboard:
    def __init__(self, data, fixture, *, seed=0, **options):
        self.data = data
        self.shelf = Shelf(data, Random(seed))
        self.table = TouchTable(self.shelf)
        self.pin = Pin(data)
        self.app = create_app(self.table, self.pin, **options)
        self.app.testing = True
        self._fixture = fixture

    def begin(self, game, commands=None):
        """Starts a campaign with `commands`, or else with the game's demo."""
        self.table.run(lambda: self.shelf.create("Friday night", game))
        self.apply(*(self.position.game.demo if commands is None else commands))

    @property
    def campaign(self):
        return self.shelf.current

    @property
    def position(self):
        return self.campaign.now.position

    def apply(self, *commands, evidence=None):
        for command in commands:
            self.table.run(lambda command=command: self.campaign.apply(command, evidence))

    def answer(self, *, evidence=None, **fields):
        """Answers the first prompt, as the camera or a button would."""
        prompt = self.position.prompts[0].id
        self.apply({"do": "answer", "prompt": prompt, **fields}, evidence=evidence)

    def client(self, *, gm=True):
        client = self.app.test_client()
        if gm:
            client.post("/login", data={"pin": self.pin.digits})
        return client

    @cached_property
    def url(self):
        return self._fixture("serve")(self.app)

    def gm(self, size="tablet", path="/gm"):
        return self._fixture("open_screen")(self.url + path, size, pin=self.pin.digits)

    def scoreboard(self, size="tablet", path="/"):
        return self._fixture("open_screen")(self.url + path, size)
