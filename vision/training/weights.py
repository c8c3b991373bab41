"""Writes a network twice: a checkpoint to train on from, and an 8-bit ONNX file to read with."""

import logging
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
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


def _widen_first_layer(graph: onnx.GraphProto) -> None:
    """The same sums, on several pixels at a time: 8-bit kernels are slow on a mere three channels.

    The layer has a stride of 2 and a padding of 1, and is followed by a ReLU.
    """
    at = next(n for n, node in enumerate(graph.node) if node.op_type == "Conv")
    conv, relu = graph.node[at : at + 2]
    stored = {tensor.name: tensor for tensor in graph.initializer}
    weight, bias = (numpy_helper.to_array(stored[name]) for name in conv.input[1:])
    outs, _, size, _ = weight.shape
    # An even kernel also reaches into the next group of pixels, and so takes fewer in a group.
    group, reach = (8, 2) if size == 3 else (4, 3)
    wide = np.zeros((group // 2, outs, size, group * reach, 3), np.float32)
    for n, part in enumerate(wide):
        part[:, :, group - 1 + 2 * n :][:, :, :size] = weight.transpose(0, 2, 3, 1)
    constants = {
        "wide": wide.reshape(-1, size, reach, 3 * group).transpose(0, 3, 1, 2),
        "wide bias": np.tile(bias, len(wide)),
        "grouped": np.array([0, 0, -1, 3 * group]),
        "singly": np.array([0, 0, -1, outs]),
    }
    graph.initializer.extend(numpy_helper.from_array(v, name) for name, v in constants.items())
    to_last, to_first = {"perm": (0, 2, 3, 1)}, {"perm": (0, 3, 1, 2)}
    steps: list[tuple[str, list[str], dict[str, Any]]] = [
        ("Transpose", [], to_last),
        ("Reshape", ["grouped"], {}),
        ("Transpose", [], to_first),
        ("Conv", ["wide", "wide bias"], {"strides": (2, 1), "pads": (1, 1, 1, reach - 2)}),
        ("Relu", [], {}),
        ("Transpose", [], to_last),
        ("Reshape", ["singly"], {}),
        ("Transpose", [], to_first),
    ]
    names = [conv.input[0], *(f"widened {n}" for n in range(1, len(steps))), relu.output[0]]
    del graph.node[at : at + 2]
    for n, (operator, more, options) in enumerate(steps):
        node = helper.make_node(operator, [names[n], *more], [names[n + 1]], f"wide {n}", **options)
        graph.node.insert(at + n, node)
    for name in conv.input[1:]:
        graph.initializer.remove(stored[name])


def _take_bytes_as_they_are(graph: onnx.GraphProto) -> None:
    """Onnxruntime can then skip a picture's trip to floating point and back."""
    graph.initializer.append(numpy_helper.from_array(np.array(1, np.float32), "one"))
    graph.initializer.append(numpy_helper.from_array(np.array(0, np.uint8), "zero"))
    cast = next(node for node in graph.node if node.op_type == "Cast")
    cast.CopyFrom(helper.make_node("DequantizeLinear", [*cast.input, "one", "zero"], cast.output))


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
        model = onnx.load(exact)
        _widen_first_layer(model.graph)
        if "tiles" in free:  # crops are first evened out, in floating point
            _take_bytes_as_they_are(model.graph)
        onnx.save(model, exact)
        nodes = model.graph.node
        layers = [n for n, node in enumerate(nodes) if node.op_type in ("Conv", "MatMul", "Gemm")]
        # The last layer gives the answers, which 8 bits would make coarse.
        middle = nodes[layers[0] : layers[-1]]
        quantize_static(
            exact,
            path,
            _Calibration(batches),
            op_types_to_quantize=[
                "Conv",
                "MatMul",
                "Add",
                "Relu",
                "Resize",
                "Reshape",
                "Transpose",
            ],
            nodes_to_quantize=[node.name for node in middle],
            activation_type=QuantType.QUInt8,
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,  # full-range weights overflow on x86 processors without VNNI
        )
