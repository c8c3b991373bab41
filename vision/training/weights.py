"""Writes a network twice: a checkpoint to train on from, and an 8-bit ONNX file to read with."""

import logging
import tempfile
import warnings
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_static
from torch import nn

from vision.arrays import Array
from vision.training.lessons.lesson import Tensors


def save_checkpoint(network: nn.Module, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save({n: t.half() if t.ndim > 1 else t for n, t in network.state_dict().items()}, partial)
    partial.replace(path)


def load_checkpoint(network: nn.Module, path: Path) -> None:
    network.load_state_dict(torch.load(path, weights_only=True))


class _Calibration:
    def __init__(self, batches: list[Tensors]) -> None:
        self._feeds = ({name: t.numpy() for name, t in batch.items()} for batch in batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(self._feeds, None)


def export(network: nn.Module, batches: list[Tensors], path: Path) -> None:
    """`batches` are usual inputs, from which the range of each layer is taken."""
    sides = {1: "height", 2: "width"}
    free = {name: {0: "count", **(sides if name == "tiles" else {})} for name in batches[0]}
    logging.getLogger().setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        exact = Path(scratch, "exact.onnx")
        torch.onnx.export(
            network,
            tuple(batches[0].values()),
            exact,
            input_names=list(free),
            dynamic_axes=free,
            dynamo=False,
            opset_version=13,
        )
        nodes = onnx.load(exact).graph.node
        layers = [n for n, node in enumerate(nodes) if node.op_type in ("Conv", "MatMul", "Gemm")]
        # The first layer is too thin to gain from 8 bits, and the last gives the answers.
        middle = nodes[layers[1] : layers[-1]]
        quantize_static(
            exact,
            path,
            _Calibration(batches),
            op_types_to_quantize=["Conv", "MatMul", "Add", "Relu", "Resize"],
            nodes_to_quantize=[node.name for node in middle],
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on x86 processors without VNNI
        )
