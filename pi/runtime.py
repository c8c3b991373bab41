"""Tunes the interpreter and its heap, so that no press waits and no freed frame stays resident."""

import ctypes
import gc
import platform
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8


def share_one_heap() -> None:
    """Call before any thread starts, or each gets a heap of its own, and keeps a frame in it."""
    _tune(_M_ARENA_MAX, 1)


def take_short_turns() -> None:
    """A press gives up the interpreter at each write, and would wait 5 ms to have it back."""
    sys.setswitchinterval(0.001)


def shorten_collections() -> None:
    """Call once all is loaded. A full collection would otherwise walk every imported module."""
    gc.freeze()
    gc.set_threshold(10_000)


@contextmanager
def sparing_memory() -> Iterator[None]:
    """For a rare job with buffers of many sizes: each goes back to the system as it is freed."""
    _tune(_M_MMAP_THRESHOLD, 2**20)
    try:
        yield
    finally:
        # As glibc would have set them, so that frames reuse their memory.
        _tune(_M_MMAP_THRESHOLD, 16 * 2**20)
        _tune(_M_TRIM_THRESHOLD, 32 * 2**20)


def _tune(setting: int, value: int) -> None:
    if _GLIBC:
        _GLIBC.mallopt(setting, value)
