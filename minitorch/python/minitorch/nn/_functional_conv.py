"""Convolutions, and the windows that they are made of. `functional` exports these."""

from __future__ import annotations

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import Sizes, aten


@_overridable
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slides the filters over the signals. `padding` may also be `"valid"` or `"same"`."""
    return aten.conv1d(input, weight, bias, stride, padding, dilation, groups)


@_overridable
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slides the filters over the images. `padding` may also be `"valid"` or `"same"`."""
    return aten.conv2d(input, weight, bias, stride, padding, dilation, groups)


@_overridable
def conv3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes | str = 0,
    dilation: Sizes = 1,
    groups: int = 1,
) -> Tensor:
    """Slides the filters over the volumes. `padding` may also be `"valid"` or `"same"`."""
    return aten.conv3d(input, weight, bias, stride, padding, dilation, groups)


@_overridable
def conv_transpose1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    return aten.conv_transpose1d(
        input, weight, bias, stride, padding, output_padding, groups, dilation
    )


@_overridable
def conv_transpose2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    return aten.conv_transpose2d(
        input, weight, bias, stride, padding, output_padding, groups, dilation
    )


@_overridable
def conv_transpose3d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Sizes = 1,
    padding: Sizes = 0,
    output_padding: Sizes = 0,
    groups: int = 1,
    dilation: Sizes = 1,
) -> Tensor:
    return aten.conv_transpose3d(
        input, weight, bias, stride, padding, output_padding, groups, dilation
    )


@_overridable
def unfold(
    input: Tensor, kernel_size: Sizes, dilation: Sizes = 1, padding: Sizes = 0, stride: Sizes = 1
) -> Tensor:
    """Copies each window of the images into a column."""
    return aten.im2col(input, kernel_size, dilation, padding, stride)


@_overridable
def fold(
    input: Tensor,
    output_size: Sizes,
    kernel_size: Sizes,
    dilation: Sizes = 1,
    padding: Sizes = 0,
    stride: Sizes = 1,
) -> Tensor:
    """Adds each column to the window that `unfold` took it from."""
    return aten.col2im(input, output_size, kernel_size, dilation, padding, stride)
