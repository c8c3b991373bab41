"""Lays sprites on a picture, with their shadows."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Array, Picture


@dataclass(frozen=True)
class Shadow:
    offset_xy: tuple[float, float]
    blur_px: float
    darkness: float


def placement(from_xy: Array, to_xy: Array, scale: float, angle_deg: float = 0) -> Array:
    """The 3×3 warp that scales and turns (clockwise) about one point, and moves it to another."""
    warp = np.vstack([cv2.getRotationMatrix2D((0, 0), -angle_deg, scale), (0, 0, 1)])
    warp[:2, 2] = to_xy - warp[:2, :2] @ from_xy
    return warp


def warped(warp: Array, points_xy: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(np.asarray(points_xy, float)[None], warp)[0])


def lay(
    canvas: Picture,
    sprite: Picture,
    warp: Array,
    shadow: Shadow | None = None,
    *,
    owners: Picture | None = None,
    owner: int = 0,
) -> None:
    """Draw a BGRA sprite through a 3×3 warp, and write `owner` in `owners` where it lies."""
    height, width = sprite.shape[:2]
    corners = warped(warp, np.array([(0, 0), (width, 0), (width, height), (0, height)]))
    # Sampling alone would alias a sprite that shrinks by much.
    scale = (cv2.contourArea(corners.astype(np.float32)) / (width * height)) ** 0.5
    while scale < 0.62 and min(sprite.shape[:2]) > 8:
        sprite = cv2.resize(sprite, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        warp = warp @ [[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]]
        scale *= 2

    margin = 2 + (np.abs(shadow.offset_xy).max() + 2 * shadow.blur_px if shadow else 0)
    left, top = np.maximum(corners.min(0) - margin, 0).astype(int)
    right, bottom = np.minimum(corners.max(0) + margin, canvas.shape[1::-1]).astype(int)
    if right <= left or bottom <= top:
        return
    area = canvas[top:bottom, left:right]
    size_wh = (int(right - left), int(bottom - top))
    layer = cv2.warpPerspective(sprite, [[1, 0, -left], [0, 1, -top], [0, 0, 1]] @ warp, size_wh)
    alpha = cv2.extractChannel(layer, 3)
    kept = cv2.bitwise_not(alpha)
    if shadow:
        shift = np.array([(1, 0, shadow.offset_xy[0]), (0, 1, shadow.offset_xy[1])], float)
        shade = cv2.max(cv2.warpAffine(alpha, shift, size_wh), alpha)
        box = (int(shadow.blur_px) * 2 + 1,) * 2
        light = cv2.convertScaleAbs(
            cv2.blur(cv2.blur(shade, box), box), None, -shadow.darkness, 255
        )
        kept = cv2.multiply(kept, light, scale=1 / 255)
    under = cv2.multiply(area, cv2.cvtColor(kept, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    area[:] = cv2.add(under, cv2.cvtColor(layer, cv2.COLOR_BGRA2BGR))
    if owners is not None:
        owners[top:bottom, left:right][alpha > 127] = owner
