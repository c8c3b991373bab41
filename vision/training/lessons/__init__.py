"""For each network: how stored examples become a batch, and what a wrong answer costs."""

from vision.training.lessons.corner import CORNER
from vision.training.lessons.dice import DIE, FACE
from vision.training.lessons.finder import FINDER

LESSONS = {"finder": FINDER, "corner": CORNER, "die": DIE, "face": FACE}
