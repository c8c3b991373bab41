"""Trains one network on the rendered shards and writes it as ONNX."""

import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
import onnx
import torch
from numpy.random import Generator
from torch import Tensor, nn
from tqdm import tqdm

from vision.arrays import Array
from vision.training.lessons import Lesson, Tensors

_CHECKPOINT_STEPS = 500


class Shards:
    def __init__(self, folder: Path) -> None:
        self._shards = [np.load(path, mmap_mode="r") for path in sorted(folder.glob("*.npy"))]
        self._starts = np.cumsum([0, *map(len, self._shards)])

    def sample(self, rng: Generator, count: int) -> Array:
        places = rng.integers(self._starts[-1], size=count)
        shards = np.searchsorted(self._starts, places, "right") - 1
        examples = np.empty(count, self._shards[0].dtype)
        for n, (shard, place) in enumerate(zip(shards, places, strict=True)):
            examples[n] = self._shards[shard][place - self._starts[shard]]
        return examples


class Muon:
    """Momentum with orthogonalised steps, which needs far fewer of them than Adam.

    torch's own Muon takes no convolutions, and works in bfloat16, which is slow on most CPUs.
    """

    def __init__(self, weights: list[nn.Parameter]) -> None:
        self._momenta = {weight: torch.zeros_like(weight) for weight in weights}

    def step(self, rate: float) -> None:
        for weight, momentum in self._momenta.items():
            assert weight.grad is not None
            momentum.lerp_(weight.grad, 0.1)
            step = weight.grad.lerp(momentum, 0.9).flatten(1)
            step = step / (step.norm() + 1e-7)
            for _ in range(4):
                square = step @ step.T
                step = 3.4445 * step + (2.0315 * square @ square - 4.775 * square) @ step
            weight.data.mul_(1 - rate * 0.04).sub_(step.view(weight.shape), alpha=rate)


def fit(
    lesson: Lesson, examples: Path, weights: Path, *, steps: int, seed: int, start: Path | None
) -> None:
    """Writes `weights` as it goes, so that a run that is cut short can be the next one's start."""
    torch.manual_seed(seed)
    torch.set_flush_denormal(True)
    rng = np.random.default_rng([seed, 4])
    shards = Shards(examples / lesson.examples)
    network = lesson.network()
    if start:
        _load(network, start)
    network = network.to(memory_format=torch.channels_last)

    # The last layer, and those too thin to orthogonalise, are left to Adam.
    matrices = [p for p in network.parameters() if p.ndim > 1 and p[0].numel() > 1][:-1]
    muon = Muon(matrices)
    others = [p for p in network.parameters() if all(p is not matrix for matrix in matrices)]
    adam = torch.optim.AdamW(others, betas=(0.9, 0.99), weight_decay=0.01, fused=True)
    recent: dict[str, float] = defaultdict(float)
    for step in (progress := tqdm(range(1, steps + 1), weights.stem, mininterval=5)):
        batch = _tensors(lesson.prepare(rng, shards.sample(rng, lesson.batch_size)))
        inputs = {name: batch[name] for name in lesson.inputs}
        costs = lesson.costs(network(*inputs.values()), batch)
        network.zero_grad()
        torch.autograd.backward(torch.stack(list(costs.values())).sum())
        pace = min(step / 60, 1, 1.25 * (1 - step / steps) + 0.01) * (0.6 if start else 1)
        adam.param_groups[0]["lr"] = 0.004 * pace
        adam.step()
        muon.step(0.014 * pace)

        for name, cost in costs.items():
            recent[name] += (cost.item() - recent[name]) / min(step, 100)
        progress.set_postfix(recent, refresh=False)
        if step % _CHECKPOINT_STEPS == 0 or step == steps:
            _save(network, inputs, weights)


def _tensors(batch: dict[str, Array]) -> Tensors:
    tensors = {name: torch.from_numpy(np.ascontiguousarray(part)) for name, part in batch.items()}
    return {name: t.float() if t.is_floating_point() else t for name, t in tensors.items()}


def _save(network: nn.Module, inputs: dict[str, Tensor], path: Path) -> None:
    sides = {1: "height", 2: "width"}
    free = {name: {0: "count", **(sides if name == "tiles" else {})} for name in inputs}
    partial = path.with_suffix(".partial")
    with warnings.catch_warnings(action="ignore"):
        # Left unfolded, the file keeps every parameter by name, so training can go on from it.
        torch.onnx.export(
            network,
            tuple(tensor[:2] for tensor in inputs.values()),
            partial,
            input_names=list(inputs),
            dynamic_axes=free,
            do_constant_folding=False,
            dynamo=False,
            opset_version=13,
        )
    partial.replace(path)


def _load(network: nn.Module, path: Path) -> None:
    saved = {t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(path).graph.initializer}
    for name, tensor in network.state_dict().items():
        if tensor.is_floating_point():
            tensor.copy_(torch.tensor(saved[name]))
