"""Opens pictures as people have them."""

import warnings
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from vision.arrays import Picture
from vision.errors import PictureError

MOST_PIXELS = 64_000_000
_TOO_LARGE = f"the picture has over {MOST_PIXELS // 1_000_000} megapixels"


def load_picture(source: Path | str | IO[bytes], *, enough_px: int | None = None) -> Picture:
    """An upright, 8-bit BGR picture. Transparent parts are white.

    A JPEG is halved as it is decoded, for as long as that leaves both sides `enough_px`.
    """
    try:
        with (
            warnings.catch_warnings(action="ignore"),  # Pillow's own, higher, limit only warns
            Image.open(source, formats=["JPEG", "PNG", "WEBP", "BMP", "TIFF"]) as image,
        ):
            if image.width * image.height > MOST_PIXELS:
                raise PictureError(_TOO_LARGE)
            if enough_px:
                image.draft(None, (enough_px, enough_px))
            ImageOps.exif_transpose(image, in_place=True)
            return cv2.cvtColor(np.asarray(_as_rgb(image)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError as error:
        raise PictureError(_TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise PictureError("it is empty, or not a JPEG, PNG, WebP, BMP or TIFF picture") from error
    except (OSError, SyntaxError, ValueError) as error:
        cause = getattr(error, "strerror", None) or f"the picture is damaged: {error}"
        raise PictureError(cause) from error


def _as_rgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey, not scale it
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image if image.mode == "RGB" else image.convert("RGB")


def save_picture(picture: Picture, path: Path) -> None:
    """In the format that the name's ending says. Folders are made as needed."""
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        Image.fromarray(picture[..., ::-1]).save(path)
    except ValueError as error:
        raise PictureError(f"{path}: give it a name that ends in .jpg or .png") from error
