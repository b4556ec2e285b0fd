"""Pooling with windows of one size, and unpooling. `functional` exports these.

With `return_indices`, a max pool returns a pair: the values, and the index of each in its channel.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import Sizes, aten, repeated
from ._lp_pool import _norms


@_overridable
def max_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    pool = aten.max_pool1d_with_indices if return_indices else aten.max_pool1d
    return pool(input, kernel_size, () if stride is None else stride, padding, dilation, ceil_mode)


@_overridable
def max_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    pool = aten.max_pool2d_with_indices if return_indices else aten.max_pool2d
    return pool(input, kernel_size, () if stride is None else stride, padding, dilation, ceil_mode)


@_overridable
def max_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    dilation: Sizes = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    pool = aten.max_pool3d_with_indices if return_indices else aten.max_pool3d
    return pool(input, kernel_size, () if stride is None else stride, padding, dilation, ceil_mode)


@_overridable
def avg_pool3d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    stride = () if stride is None else stride
    return aten.avg_pool3d(
        input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


@_overridable
def lp_pool3d(
    input: Tensor,
    norm_type: float,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    ceil_mode: bool = False,
) -> Tensor:
    """Computes `sum(x ** norm_type) ** (1 / norm_type)` over each window of a volume."""
    if not norm_type:
        raise ValueError("lp_pool3d: got a norm_type of 0.\nExpected another number, such as 2.")
    means = avg_pool3d(input.pow(norm_type), kernel_size, stride, ceil_mode=ceil_mode)
    return _norms(means, math.prod(repeated(kernel_size, 3)), norm_type)


@_overridable
def max_unpool1d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    stride = kernel_size if stride is None else stride
    sizes = _unpooled_sizes(input, 1, (kernel_size, stride, padding), output_size)
    return aten.max_unpool2d(input.unsqueeze(-1), indices.unsqueeze(-1), (*sizes, 1)).squeeze(-1)


@_overridable
def max_unpool2d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    stride = kernel_size if stride is None else stride
    sizes = _unpooled_sizes(input, 2, (kernel_size, stride, padding), output_size)
    return aten.max_unpool2d(input, indices, sizes)


@_overridable
def max_unpool3d(
    input: Tensor,
    indices: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    output_size: Sequence[int] | None = None,
) -> Tensor:
    stride = kernel_size if stride is None else stride
    sizes = _unpooled_sizes(input, 3, (kernel_size, stride, padding), output_size)
    return aten.max_unpool3d(input, indices, sizes, stride, padding)


def _unpooled_sizes(
    input: Tensor, rank: int, window: tuple[Sizes, Sizes, Sizes], output_size: Sequence[int] | None
) -> list[int]:
    """Returns the sizes that the pool was given. It drops a remainder, so the caller may name them."""
    kernel, stride, padding = (repeated(numbers, rank) for numbers in window)
    counts = [input.size(dim) for dim in range(-rank, 0)]
    covered = [(counts[d] - 1) * stride[d] + kernel[d] - 2 * padding[d] for d in range(rank)]
    if output_size is None:
        return covered
    sizes = list(output_size[2:] if len(output_size) == rank + 2 else output_size)
    if len(sizes) != rank or any(abs(sizes[d] - covered[d]) >= stride[d] for d in range(rank)):
        raise ValueError(
            f"max_unpool{rank}d: output_size is {list(output_size)}.\n"
            f"Expected sizes that differ from {covered} by less than the stride, {list(stride)}."
        )
    return sizes
