"""Times the reader on one core, turn about with YOLO11n at 640×640.

python -m benchmarks.reader_speed [YOLO11N.onnx]
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np

from benchmarks.report import Report
from benchmarks.throws import scattered_dice, through_a_lens
from vision.networks import Network
from vision.reader import Reader
from vision.reading import CARDS
from vision.render.table import LaidCard, RenderedTable

BASELINE = Path(__file__).parents[2] / "shared/bench/yolo11n-640-untrained.onnx"
FRAMES, REPEATS = 12, 3


def milliseconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - start)


def frames(dice: int, cards: int, count: int) -> list[np.ndarray]:
    rng = np.random.default_rng([dice, 91])
    table = RenderedTable()
    made = []
    for _ in range(count):
        laid = [
            LaidCard(rng.choice(CARDS), 100 + 120 * n, 262, rng.uniform(0, 360), rng.integers(99))
            for n in range(cards)
        ]
        thrown = scattered_dice(rng, ["d10", "d6"] * (dice // 2), (110, 20, 466, 190))
        made.append(through_a_lens(rng, table.draw([*laid, *thrown])))
    return made


def main() -> None:
    cv2.setNumThreads(1)
    report, reader = Report(), Reader()
    read = partial(reader.read, px_per_mm=4, overhead=RenderedTable().overhead)
    usual = frames(20, 4, FRAMES)
    baseline = Path(sys.argv[1]) if sys.argv[1:] else BASELINE
    jobs = {"reader": read}
    if baseline.exists():
        yolo, blob = Network(baseline), np.zeros((1, 3, 640, 640), np.float32)
        jobs["YOLO11n"] = lambda _: yolo(blob)
    else:
        print(f"skipped the comparison with YOLO11n: {baseline} is absent")
    times = [[milliseconds(partial(job, f)) for job in jobs.values()] for f in usual * REPEATS]
    medians = dict(zip(jobs, np.median(times, axis=0), strict=True))
    for name, median in medians.items():
        report.note(f"{name}: median for a frame of 20 dice and 4 cards", median, "ms")
    if "YOLO11n" in medians:
        report.at_least("times faster than YOLO11n", medians["YOLO11n"] / medians["reader"], 4)

    crowded = np.median(
        [milliseconds(partial(read, frame)) for frame in frames(80, 4, 3) * REPEATS]
    )
    report.at_most(
        "80 dice and 4 cards, against 20 and 4", crowded / medians["reader"], 84 / 24, "×"
    )
    photographs = [*usual[:2], cv2.resize(usual[0], (4608, 2592)), frames(0, 0, 1)[0]]
    slowest = max(milliseconds(partial(reader.read, picture)) for picture in photographs)
    report.at_most("unknown scale, up to 12 megapixels: the slowest", slowest, 1000, "ms")
    report.finish()


if __name__ == "__main__":
    main()
