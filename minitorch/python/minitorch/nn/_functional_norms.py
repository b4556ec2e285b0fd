"""Normalisations. `functional` exports these."""

from __future__ import annotations

import math
from collections.abc import Sequence

import minitorch as torch
from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import Sizes, aten


@_overridable
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each channel: in training by the batch's statistics, else by the running ones."""
    if training:
        _check_count("batch_norm", input, input.size(0) * math.prod(input.shape[2:]))
    if eps <= 0:
        raise ValueError(f"batch_norm: eps is {eps}.\nExpected a positive number.")
    return aten.batch_norm(
        input, weight, bias, running_mean, running_var, training, momentum, eps, False
    )


@_overridable
def instance_norm(
    input: Tensor,
    running_mean: Tensor | None = None,
    running_var: Tensor | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    use_input_stats: bool = True,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each channel of each example."""
    if use_input_stats:
        _check_count("instance_norm", input, math.prod(input.shape[2:]))
    return aten.instance_norm(
        input, weight, bias, running_mean, running_var, use_input_stats, momentum, eps, False
    )


@_overridable
def group_norm(
    input: Tensor,
    num_groups: int,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Normalises each group of channels of each example."""
    if input.dim() >= 2:
        groups_of_all = input.size(0) * input.size(1) // num_groups
        _check_count("group_norm", input, groups_of_all * math.prod(input.shape[2:]))
    return aten.group_norm(input, num_groups, weight, bias, eps)


def _check_count(where: str, input: Tensor, count: int) -> None:
    if count == 1:
        raise ValueError(
            f"{where}: an input of sizes {list(input.shape)} has one value for each mean, so it "
            "has no variance.\nPass more values, or normalise with running statistics."
        )


@_overridable
def rms_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    eps: float | None = None,
) -> Tensor:
    """Divides the last dimensions by their root mean square."""
    return aten.rms_norm(input, normalized_shape, weight, eps)


@_overridable
def local_response_norm(
    input: Tensor, size: int, alpha: float = 1e-4, beta: float = 0.75, k: float = 1.0
) -> Tensor:
    """Divides by `(k + alpha * m) ** beta`, where `m` is the mean square of `size` near channels."""
    if input.dim() < 3:
        raise ValueError(
            f"local_response_norm: the input has sizes {list(input.shape)}.\n"
            "Expected [n, c, ...], with at least three dimensions."
        )
    if input.numel() == 0:
        return input
    # Each example becomes an image with a row for each channel.
    squares = input.square().flatten(2)
    padded = aten.constant_pad_nd(squares, (0, 0, size // 2, (size - 1) // 2))
    means = aten.avg_pool2d(padded, (size, 1), 1).reshape(input.shape)
    return input / (k + alpha * means) ** beta


@_overridable
def normalize(
    input: Tensor,
    p: float = 2.0,
    dim: Sizes | None = 1,
    eps: float = 1e-12,
    out: Tensor | None = None,
) -> Tensor:
    """Divides each vector along `dim` by its `p`-norm, or by `eps` if that is larger."""
    lengths = torch.norm(input, p, dim, keepdim=True).clamp_min(eps)
    return aten.div(input, lengths, out=out)
