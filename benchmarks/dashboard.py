"""From a tap to the update on 20 screens, and what a long campaign costs.

`tableside serve` runs as a process of its own. The GM's page and one scoreboard are in Chromium,
timed until their new layout is done; the other 18 scoreboards are timed until their event arrives.
"""

import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory, TemporaryFile
from threading import Thread
from urllib.request import Request, urlopen

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarks.campaigns import write_campaign
from benchmarks.report import Report
from engine.registry import game_ids
from pi.store.pin import Pin
from pi.store.shelf import Shelf

TAPS, WARM_UP, PLAIN_SCREENS, LONG = 100, 10, 18, 50_000

_WATCH = """async () => {
  const { onUpdate } = await import("/static/js/live.js");
  window.now = () => performance.timeOrigin + performance.now();
  window.updates = [];
  onUpdate(() => { document.body.getBoundingClientRect(); updates.push(now()); });
}"""
# Plays up to three answers into the fight, then undoes them.
_TAP = """async () => {
  const draw = document.querySelector(`.ask.open [data-command*='"virtual"']`);
  window.depth ??= 0;
  window.isUndoing = depth > 0 && (window.isUndoing || depth === 3 || !draw);
  depth += isUndoing ? -1 : 1;
  const tapped = now();
  (isUndoing ? document.querySelector("[data-post='/api/undo']") : draw).click();
  do await new Promise((done) => setTimeout(done, 120)); while (document.body.ariaBusy);
  return tapped;
}"""
_LOADED_BYTES = "performance.getEntries().reduce((sum, each) => sum + (each.transferSize ?? 0), 0)"


@contextmanager
def serving(data: Path) -> Iterator[str]:
    options = ["--camera=none", "--buttons=none", "--host=127.0.0.1", "--port=0", f"--data={data}"]
    command = [sys.executable, "-m", "pi.cli", "serve", *options]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://[\d.:]+", server.stdout.readline())[0]
        finally:
            server.terminate()


def watch(url: str, updates: list[float]) -> None:
    with urlopen(f"{url}/live") as events:
        updates.extend(time.time() * 1000 for line in events if line.startswith(b"data: {"))


def open_page(browser: Browser, url: str, pin: str | None = None) -> Page:
    page = browser.new_page(viewport={"width": 1180, "height": 820})
    if pin:
        page.request.post(f"{url}/login", form={"pin": pin})
    page.goto(f"{url}/gm" if pin else url)
    page.wait_for_selector("html[data-connected]")
    page.evaluate(_WATCH)
    return page


def time_taps(report: Report, browser: Browser, url: str, pin: str, what: str) -> None:
    screens: list[list[float]] = [[] for _ in range(PLAIN_SCREENS)]
    for updates in screens:
        Thread(target=watch, args=(url, updates), daemon=True).start()
    with closing(open_page(browser, url)) as board, closing(open_page(browser, url, pin)) as gm:
        loaded_kb = board.evaluate(_LOADED_BYTES) / 1000
        taps = [gm.evaluate(_TAP) for _ in range(WARM_UP + TAPS)][WARM_UP:]
        screens += [page.evaluate("updates") for page in (board, gm)]
    delays = [max(min(t for t in each if t > tap) for each in screens) - tap for tap in taps]
    report.at_most(f"{what}: tap to 20 screens, p95", quantiles(delays, n=20)[-1], 50, "ms")
    report.note(f"{what}: tap to 20 screens, median", quantiles(delays, n=2)[0], "ms")
    report.at_most(f"{what}: scoreboard's first load", loaded_kb, 150, "KB")


@contextmanager
def seconds(report: Report, what: str, target: float | None = None) -> Iterator[None]:
    start = time.perf_counter()
    yield
    taken = time.perf_counter() - start
    report.at_most(what, taken, target, "s") if target else report.note(what, taken, "s")


def time_store(report: Report, data: Path, what: str) -> None:
    with seconds(report, f"{what}: open", 1):
        shelf = Shelf(data)
        shelf.current.now.position.view("gm")
    shelf.close()
    with TemporaryFile() as file, TemporaryDirectory() as other:
        with seconds(report, f"{what}: export"):
            shelf.export("long", file)
        with seconds(report, f"{what}: import"):
            Shelf(Path(other)).adopt(file)


def time_pages(report: Report, url: str, pin: str, what: str) -> None:
    for path in ("/gm/party", "/gm/log", "/gm/log/rolls", "/api/log.csv"):
        request = Request(url + path, headers={"Authorization": f"Bearer {pin}"})
        with seconds(report, f"{what}: {path}"), urlopen(request) as reply:
            reply.read()


def main() -> None:
    report = Report()
    cases = [(100, 0), (100, 20), (LONG, 0)]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-gpu"]
        )
        for game in sys.argv[1:] or game_ids():
            for commands, combatants in cases:
                what = f"{game}, {commands:,} commands" + (", 20 fighting" if combatants else "")
                with TemporaryDirectory() as folder:
                    data = Path(folder)
                    write_campaign(data, game, commands, combatants)
                    if commands == LONG:
                        time_store(report, data, what)
                    pin = Pin(data).digits
                    with serving(data) as url:
                        time_taps(report, browser, url, pin, what)
                        if commands == LONG:
                            time_pages(report, url, pin, what)
    report.finish()


if __name__ == "__main__":
    main()
