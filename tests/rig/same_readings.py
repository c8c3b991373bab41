"""Compares two outputs of `tableside read --json`, allowing for floating-point rounding."""

import json
import sys
from pathlib import Path

import pytest

here, there = (map(json.loads, Path(name).read_text().splitlines()) for name in sys.argv[1:])
for ours, theirs in zip(here, there, strict=True):
    pieces = [sorted(r["cards"] + r["dice"], key=lambda p: p["box"]) for r in (ours, theirs)]
    assert pieces[0], f"nothing was read in {ours['file']}"
    for a, b in zip(*pieces, strict=True):
        for key in "card", "kind", "value", "colour", "sure":
            assert a.get(key) == b.get(key), (a, b)
        assert b["box"] == pytest.approx(a["box"], abs=2), (a, b)
        assert b["confidence"] == pytest.approx(a["confidence"], abs=0.02), (a, b)
    print(f"ok   arm64 reads the same {len(pieces[0])} pieces in {Path(ours['file']).name}")
