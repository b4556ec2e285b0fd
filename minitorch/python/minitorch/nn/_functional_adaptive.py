"""Pooling to a given size. `functional` exports these.

With `return_indices`, a max pool returns a pair: the values, and the index of each in its channel.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypeAlias

import minitorch as torch
from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import Sizes, aten

#: A `None` keeps the input's size in that dimension.
OutputSize: TypeAlias = "int | Sequence[int | None]"
Ratios: TypeAlias = "float | Sequence[float]"


@_overridable
def adaptive_avg_pool1d(input: Tensor, output_size: OutputSize) -> Tensor:
    return aten.adaptive_avg_pool1d(input, output_size)


@_overridable
def adaptive_avg_pool2d(input: Tensor, output_size: OutputSize) -> Tensor:
    return aten.adaptive_avg_pool2d(input, _filled_in(output_size, input))


@_overridable
def adaptive_avg_pool3d(input: Tensor, output_size: OutputSize) -> Tensor:
    return aten.adaptive_avg_pool3d(input, _filled_in(output_size, input))


@_overridable
def adaptive_max_pool1d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Any:
    pair = aten.adaptive_max_pool1d(input, output_size)
    return pair if return_indices else pair[0]


@_overridable
def adaptive_max_pool2d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Any:
    pair = aten.adaptive_max_pool2d(input, _filled_in(output_size, input))
    return pair if return_indices else pair[0]


@_overridable
def adaptive_max_pool3d(
    input: Tensor, output_size: OutputSize, return_indices: bool = False
) -> Any:
    pair = aten.adaptive_max_pool3d(input, _filled_in(output_size, input))
    return pair if return_indices else pair[0]


def _filled_in(output_size: OutputSize, input: Tensor) -> Sizes:
    if not isinstance(output_size, Sequence):
        return output_size
    if input.dim() <= len(output_size):
        raise ValueError(
            f"adaptive pool: output_size is {output_size}, for sizes {list(input.shape)}.\n"
            f"Expected an input of at least {len(output_size) + 1} dimensions."
        )
    dims = enumerate(output_size, -len(output_size))
    return [input.size(dim) if size is None else size for dim, size in dims]


@_overridable
def fractional_max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Sizes | None = None,
    output_ratio: Ratios | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """Takes the largest element of windows that are spaced at random."""
    sizes = _shrunk_sizes(input, 2, output_ratio) if output_size is None else output_size
    samples = _draw_samples(input, 2) if _random_samples is None else _random_samples
    pair = aten.fractional_max_pool2d(input, kernel_size, sizes, samples)
    return pair if return_indices else pair[0]


@_overridable
def fractional_max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    output_size: Sizes | None = None,
    output_ratio: Ratios | None = None,
    return_indices: bool = False,
    _random_samples: Tensor | None = None,
) -> Any:
    """Takes the largest element of windows that are spaced at random."""
    sizes = _shrunk_sizes(input, 3, output_ratio) if output_size is None else output_size
    samples = _draw_samples(input, 3) if _random_samples is None else _random_samples
    pair = aten.fractional_max_pool3d(input, kernel_size, sizes, samples)
    return pair if return_indices else pair[0]


def _shrunk_sizes(input: Tensor, rank: int, output_ratio: Ratios | None) -> list[int]:
    ratios = [output_ratio] * rank if isinstance(output_ratio, int | float) else output_ratio
    if ratios is None or len(ratios) != rank:
        raise ValueError(
            f"fractional_max_pool{rank}d: output_ratio is {output_ratio}.\n"
            f"Expected an output_size, or else one ratio or {rank} of them."
        )
    return [int(input.size(dim) * ratio) for dim, ratio in enumerate(ratios, -rank)]


def _draw_samples(input: Tensor, rank: int) -> Tensor:
    examples = input.size(0) if input.dim() > rank + 1 else 1
    sizes = (examples, input.size(-rank - 1), rank)
    return torch.rand(sizes, dtype=input.dtype, device=input.device)
