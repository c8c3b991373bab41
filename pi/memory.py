"""Keeps glibc from holding on to the memory of frames that have been freed."""

import ctypes
import platform

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call before any thread starts, or each gets a heap of its own, and keeps a frame in it."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def release_free_memory() -> None:
    if _GLIBC:
        _GLIBC.malloc_trim(0)
