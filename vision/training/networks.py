"""The five networks. Each takes uint8 pictures, channels last, as OpenCV holds them."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from vision.crops import CORNER, DIE_SPAN, SQUARE, Grid
from vision.outputs import Corner, Die, Face, Finder


def _layer(ins: int, outs: int, stride: int = 1, size: int = 3, dilation: int = 1) -> nn.Module:
    padding = dilation * ((size - 1) // 2)
    conv = nn.Conv2d(ins, outs, size, stride, padding, dilation, bias=False)
    return nn.Sequential(conv, nn.BatchNorm2d(outs), nn.ReLU(inplace=True))


class FinderNetwork(nn.Module):
    """Marks dice and card corners in a picture whose sides are multiples of 16."""

    def __init__(self) -> None:
        super().__init__()
        self.eighth = nn.Sequential(_layer(3, 16, 2), _layer(16, 32, 2), _layer(32, 48, 2))
        self.near = _layer(48, 48)
        self.far = nn.Sequential(_layer(48, 64, 2), _layer(64, 64))
        self.farther = _layer(64, 64, dilation=2)
        self.narrow = _layer(64, 48, size=1)
        self.mix = _layer(48, 48)
        self.head = nn.Conv2d(48, 4 * Finder.COLUMNS, 1)
        with torch.no_grad():
            self.head.weight.mul_(0.1)
            self.head.get_parameter("bias")[:8] = -4.5  # nearly every cell holds nothing

    def forward(self, pictures: Tensor) -> Tensor:
        eighth = self.eighth(pictures.permute(0, 3, 1, 2).float())
        near = eighth + self.near(eighth)
        far = self.far(near)
        far = self.narrow(far + self.farther(far))
        mixed = self.mix(near + functional.interpolate(far, scale_factor=2.0))
        return functional.pixel_shuffle(self.head(mixed), 2)


class CropNetwork(nn.Module):
    def __init__(self, grid: Grid, widths: tuple[int, int, int], columns: int) -> None:
        super().__init__()
        first, middle, last = widths
        height, width = grid.points.shape[:2]
        self.stem = nn.Sequential(_layer(3, first, 2, 4), _layer(first, middle, 2))
        self.middle = _layer(middle, middle)
        self.down = _layer(middle, last, 2)
        self.last = _layer(last, last)
        self.head = nn.Sequential(
            _layer(last, 40, size=1),
            nn.Flatten(),
            nn.Linear(40 * (height // 8) * (width // 8), 192, bias=False),
            nn.BatchNorm1d(192),
            nn.ReLU(inplace=True),
        )
        self.answer = nn.Linear(192, columns)

    def forward(self, crops: Tensor) -> Tensor:
        return self.finish(self.start(crops))

    def start(self, crops: Tensor) -> Tensor:
        # Each crop is brought to one contrast, so that a dim room looks like a bright one.
        planes = crops.permute(0, 3, 1, 2).float()
        planes = planes - planes.mean((2, 3), keepdim=True)
        spread = (planes * planes).mean((1, 2, 3), keepdim=True).sqrt()
        features: Tensor = self.stem(planes / (spread + 3))
        return features

    def finish(self, features: Tensor) -> Tensor:
        features = self.down(features + self.middle(features))
        features = self.head(features + self.last(features))
        with torch.autocast("cpu", enabled=False):  # half precision is too coarse for an angle
            columns: Tensor = self.answer(features.float())
        return columns


class DieNetwork(nn.Module):
    """Finds the face that leans most as the hint does: at a picture's edge, the top of a d10
    is often not the face that looks most squarely at the camera."""

    places: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.crop = CropNetwork(SQUARE, (32, 64, 96), Die.COLUMNS)
        self.hint = nn.Conv2d(1, 64, 1, bias=False)
        places = torch.from_numpy(SQUARE.points[2::4, 2::4] * DIE_SPAN).permute(2, 0, 1)
        self.register_buffer("places", places.contiguous(), persistent=False)

    def forward(self, crops: Tensor, leans_xy: Tensor) -> Tensor:
        away = self.places - 0.44 * leans_xy[:, :, None, None]
        spot = torch.exp(-9 * (away * away).sum(1, keepdim=True))
        return self.crop.finish(self.crop.start(crops) + self.hint(spot))


def face_network() -> nn.Module:
    return CropNetwork(SQUARE, (32, 64, 96), Face.COLUMNS)


def stack_network() -> nn.Module:
    return CropNetwork(SQUARE, (16, 32, 48), 1)


def corner_network() -> nn.Module:
    return CropNetwork(CORNER, (32, 48, 80), Corner.COLUMNS)
