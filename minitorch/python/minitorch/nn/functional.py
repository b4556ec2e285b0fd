"""The layers as functions. Each is an operator of the table, under PyTorch's Python signature."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING

from minitorch import Tensor, _missing
from minitorch.overrides import _overridable

from . import _lp_pool
from ._common import DType, Sizes, aten, refuse_options
from ._functional_adaptive import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    adaptive_avg_pool3d,
    adaptive_max_pool1d,
    adaptive_max_pool2d,
    adaptive_max_pool3d,
    fractional_max_pool2d,
    fractional_max_pool3d,
)
from ._functional_conv import (
    conv1d,
    conv2d,
    conv3d,
    conv_transpose1d,
    conv_transpose2d,
    conv_transpose3d,
    fold,
    unfold,
)
from ._functional_norms import (
    batch_norm,
    group_norm,
    instance_norm,
    local_response_norm,
    normalize,
    rms_norm,
)
from ._functional_pooling import (
    avg_pool3d,
    lp_pool3d,
    max_pool1d,
    max_pool2d,
    max_pool3d,
    max_unpool1d,
    max_unpool2d,
    max_unpool3d,
)
from ._functional_resampling import (
    affine_grid,
    channel_shuffle,
    grid_sample,
    interpolate,
    native_channel_shuffle,
    pixel_shuffle,
    pixel_unshuffle,
    upsample,
    upsample_bilinear,
    upsample_nearest,
)

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_avg_pool3d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "adaptive_max_pool3d",
    "affine_grid",
    "avg_pool1d",
    "avg_pool2d",
    "avg_pool3d",
    "batch_norm",
    "channel_shuffle",
    "conv1d",
    "conv2d",
    "conv3d",
    "conv_transpose1d",
    "conv_transpose2d",
    "conv_transpose3d",
    "cross_entropy",
    "dropout",
    "embedding",
    "fold",
    "fractional_max_pool2d",
    "fractional_max_pool3d",
    "gelu",
    "grid_sample",
    "group_norm",
    "instance_norm",
    "interpolate",
    "layer_norm",
    "linear",
    "local_response_norm",
    "log_softmax",
    "lp_pool1d",
    "lp_pool2d",
    "lp_pool3d",
    "max_pool1d",
    "max_pool2d",
    "max_pool3d",
    "max_unpool1d",
    "max_unpool2d",
    "max_unpool3d",
    "mse_loss",
    "native_channel_shuffle",
    "normalize",
    "one_hot",
    "pad",
    "pdist",
    "pixel_shuffle",
    "pixel_unshuffle",
    "relu",
    "relu_",
    "rms_norm",
    "scaled_dot_product_attention",
    "sigmoid",
    "silu",
    "softmax",
    "tanh",
    "unfold",
    "upsample",
    "upsample_bilinear",
    "upsample_nearest",
]

gelu = aten.gelu
lp_pool1d = _overridable(_lp_pool.lp_pool1d)
lp_pool2d = _overridable(_lp_pool.lp_pool2d)
relu_ = aten.relu_
sigmoid = aten.sigmoid
tanh = aten.tanh


@_overridable
def relu(input: Tensor, inplace: bool = False) -> Tensor:
    return input.relu_() if inplace else aten.relu(input)


@_overridable
def silu(input: Tensor, inplace: bool = False) -> Tensor:
    return aten.silu_(input) if inplace else aten.silu(input)


@_overridable
def softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None
) -> Tensor:
    return aten.softmax(input, _softmax_dim(input, dim), dtype)


@_overridable
def log_softmax(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None
) -> Tensor:
    return aten.log_softmax(input, _softmax_dim(input, dim), dtype)


def _softmax_dim(input: Tensor, dim: int | None) -> int:
    """Without a `dim`, PyTorch takes the channels, and guesses from the rank where they are."""
    if dim is None:
        return 0 if input.dim() in (0, 1, 3) else 1
    return dim


@_overridable
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    return aten.linear(input, weight, bias)


@_overridable
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """Looks up a row of `weight` for each index. Row `padding_idx` gets no gradient."""
    refuse_options(
        "embedding", max_norm=max_norm, scale_grad_by_freq=scale_grad_by_freq, sparse=sparse
    )
    row = -1 if padding_idx is None else _padding_row(padding_idx, len(weight))
    return aten.embedding(weight, input, row)


def _padding_row(padding_idx: int, rows: int) -> int:
    if not -rows <= padding_idx < rows:
        # The type is PyTorch's.
        raise AssertionError(
            f"embedding: padding_idx is {padding_idx}.\nExpected one of the table's {rows} rows."
        )
    return padding_idx % rows


@_overridable
def layer_norm(
    input: Tensor,
    normalized_shape: Sequence[int],
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    return aten.layer_norm(input, normalized_shape, weight, bias, eps)


@_overridable
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    _check_probability(p)
    if not training or p == 0:
        return input
    dropped = aten.dropout(input, p, True)
    return input.copy_(dropped) if inplace else dropped


def _check_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout: p is {p}.\nExpected a probability, from 0 to 1.")


@_overridable
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
    enable_gqa: bool = False,
) -> Tensor:
    return aten.scaled_dot_product_attention(
        query, key, value, attn_mask, dropout_p, is_causal, scale=scale, enable_gqa=enable_gqa
    )


@_overridable
def avg_pool1d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    stride = () if stride is None else stride
    return aten.avg_pool1d(input, kernel_size, stride, padding, ceil_mode, count_include_pad)


@_overridable
def avg_pool2d(
    input: Tensor,
    kernel_size: Sizes,
    stride: Sizes | None = None,
    padding: Sizes = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    stride = () if stride is None else stride
    return aten.avg_pool2d(
        input, kernel_size, stride, padding, ceil_mode, count_include_pad, divisor_override
    )


@_overridable
def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Extends `input`. `pad` holds (before, after) for the last dimension, then the one before it.

    `"constant"` mode takes any rank. `"reflect"`, `"replicate"` and `"circular"` pad a 2-d or 3-d
    tensor by 2 numbers, a 3-d or 4-d one by 4, or a 4-d or 5-d one by 6. With these modes any other
    combination is a `ValueError`, raised before any operator is called, that names the mode, the
    rank and the count of numbers.
    """
    # exercise: pr-labs/pad
    if mode in ("reflect", "replicate", "circular"):
        ranks = {2: (2, 3), 4: (3, 4), 6: (4, 5)}.get(len(pad), ())
        if input.dim() not in ranks:
            raise ValueError(
                f"pad: {mode!r} mode cannot pad a {input.dim()}-d tensor by {len(pad)} numbers.\n"
                "Expected 2 for a 2-d or 3-d tensor, 4 for 3-d or 4-d, or 6 for 4-d or 5-d. "
                "Add pairs of zeros to `pad`, or dimensions with `unsqueeze`."
            )
    return aten.pad(input, pad, mode, value)
    # end exercise


@_overridable
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: None = None,
    reduce: None = None,
    reduction: str = "mean",
    weight: None = None,
) -> Tensor:
    refuse_options("mse_loss", weight=weight)
    _check_reduction("mse_loss", size_average, reduce, reduction)
    if input.shape != target.shape:
        warnings.warn(
            f"mse_loss: the target's sizes {list(target.shape)} differ from the input's "
            f"{list(input.shape)}. They are broadcast, which is seldom what is meant.",
            stacklevel=2,
        )
    return aten.mse_loss(input, target, reduction)


@_overridable
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: None = None,
    ignore_index: int = -100,
    reduce: None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    _check_reduction("cross_entropy", size_average, reduce, reduction)
    return aten.cross_entropy_loss(input, target, weight, reduction, ignore_index, label_smoothing)


def _check_reduction(where: str, size_average: object, reduce: object, reduction: str) -> None:
    if size_average is not None or reduce is not None:
        raise NotImplementedError(
            f"{where}: minitorch does not have the deprecated `size_average` and `reduce`.\n"
            "Pass `reduction` instead."
        )
    if reduction not in ("mean", "sum", "none"):
        raise ValueError(f"{where}: reduction is {reduction!r}.\nExpected 'mean', 'sum' or 'none'.")


@_overridable
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """Replaces each class number with a vector that is 1 at that position and 0 elsewhere."""
    return aten.one_hot(tensor, num_classes)


@_overridable
def pdist(input: Tensor, p: float = 2) -> Tensor:
    """Computes the `p`-norm distance between each two rows of a matrix."""
    return aten.pdist(input, p)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
