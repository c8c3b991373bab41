"""The reference material that lies beside the checkout. A benchmark says so if it is absent."""

from pathlib import Path

_SHARED = Path(__file__).parents[2] / "shared"
PHOTOS = _SHARED / "photos"
BASELINE = _SHARED / "bench/yolo11n-640-untrained.onnx"
