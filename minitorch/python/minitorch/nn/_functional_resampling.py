"""Resizing, sampling and rearranging pixels. `functional` exports these."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import Any

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import Sizes, aten
from ._functional_adaptive import Ratios

#: For each mode, the operator for an input of each number of dimensions.
_RESIZERS = {
    "nearest": {3: "upsample_nearest1d", 4: "upsample_nearest2d", 5: "upsample_nearest3d"},
    "nearest-exact": {
        3: "_upsample_nearest_exact1d",
        4: "_upsample_nearest_exact2d",
        5: "_upsample_nearest_exact3d",
    },
    "area": {3: "adaptive_avg_pool1d", 4: "adaptive_avg_pool2d", 5: "adaptive_avg_pool3d"},
    "linear": {3: "upsample_linear1d"},
    "bilinear": {4: "upsample_bilinear2d"},
    "bicubic": {4: "upsample_bicubic2d"},
    "trilinear": {5: "upsample_trilinear3d"},
}
#: In the order of the numbers that `grid_sampler` takes for them.
_SAMPLING_MODES = ("bilinear", "nearest", "bicubic")
_PADDING_MODES = ("zeros", "border", "reflection")


@_overridable
def interpolate(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: Ratios | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
    recompute_scale_factor: bool | None = None,
    antialias: bool = False,
) -> Tensor:
    """Resizes the dimensions after the channels, to `size` or by `scale_factor`.

    The new sizes are rounded down. With `recompute_scale_factor`, the factor is used for nothing else.
    """
    takes_corners = mode not in ("nearest", "nearest-exact", "area")
    if align_corners is not None and not takes_corners:
        raise ValueError(f"interpolate: mode {mode!r} has no use for align_corners.\nLeave it out.")
    if (size is None) == (scale_factor is None) or (size is not None and recompute_scale_factor):
        raise ValueError(
            f"interpolate: got {size=}, {scale_factor=} and {recompute_scale_factor=}.\n"
            "Expected either a size alone, or a scale_factor."
        )
    sizes = _for_each_dimension("size", size, input)
    factors = _for_each_dimension("scale_factor", scale_factor, input)
    if factors is not None and (recompute_scale_factor or mode == "area"):
        sizes = [int(input.size(dim) * factor) for dim, factor in enumerate(factors, 2)]
        factors = None

    resize = getattr(aten, _resizer(mode, input.dim(), antialias))
    if mode == "area":
        arguments: list[object] = [sizes]
    elif takes_corners:
        arguments = [sizes, bool(align_corners), factors]
    else:
        arguments = [sizes, factors]
    resized: Tensor = resize(input, *arguments)
    return resized


def _for_each_dimension(name: str, given: object, input: Tensor) -> list[Any] | None:
    rank = input.dim() - 2
    if given is None:
        return None
    numbers = list(given) if isinstance(given, list | tuple) else [given] * rank
    if len(numbers) != max(rank, 0):
        raise ValueError(
            f"interpolate: {name} is {given}, for an input of sizes {list(input.shape)}.\n"
            "Expected one number, or one for each dimension after the batch and the channels."
        )
    return numbers


def _resizer(mode: str, dims: int, antialias: bool) -> str:
    """Returns the name of the operator."""
    if antialias:
        if mode not in ("bilinear", "bicubic") or dims != 4:
            raise ValueError(
                f"interpolate: got antialias with mode {mode!r}, for a {dims}-d input.\n"
                "Expected 'bilinear' or 'bicubic', and a 4-d input."
            )
        return f"_upsample_{mode}2d_aa"
    modes = [name for name, operators in _RESIZERS.items() if dims in operators]
    if mode not in modes:
        raise NotImplementedError(
            f"interpolate: mode {mode!r} cannot resize a {dims}-d input.\n"
            + (f"Expected one of {modes}." if modes else "Expected 3, 4 or 5 dimensions.")
        )
    return _RESIZERS[mode][dims]


def upsample(
    input: Tensor,
    size: Sizes | None = None,
    scale_factor: Ratios | None = None,
    mode: str = "nearest",
    align_corners: bool | None = None,
) -> Tensor:
    """An older name for `interpolate`."""
    warnings.warn("upsample is deprecated.\nCall `interpolate`.", stacklevel=2)
    return interpolate(input, size, scale_factor, mode, align_corners)


def upsample_nearest(
    input: Tensor, size: Sizes | None = None, scale_factor: Ratios | None = None
) -> Tensor:
    """An older name for `interpolate` in its mode `"nearest"`."""
    return upsample(input, size, scale_factor)


def upsample_bilinear(
    input: Tensor, size: Sizes | None = None, scale_factor: Ratios | None = None
) -> Tensor:
    """An older name for `interpolate` in its mode `"bilinear"`, with `align_corners`."""
    return upsample(input, size, scale_factor, "bilinear", align_corners=True)


@_overridable
def grid_sample(
    input: Tensor,
    grid: Tensor,
    mode: str = "bilinear",
    padding_mode: str = "zeros",
    align_corners: bool | None = None,
) -> Tensor:
    """Reads the input at the places in `grid`: (x, y) or (x, y, z), each from -1 to 1."""
    if mode not in _SAMPLING_MODES or padding_mode not in _PADDING_MODES:
        raise ValueError(
            f"grid_sample: got {mode=} and {padding_mode=}.\n"
            f"Expected one of {_SAMPLING_MODES}, and one of {_PADDING_MODES}."
        )
    modes = (_SAMPLING_MODES.index(mode), _PADDING_MODES.index(padding_mode))
    return aten.grid_sampler(input, grid, *modes, bool(align_corners))


@_overridable
def affine_grid(theta: Tensor, size: Sequence[int], align_corners: bool | None = None) -> Tensor:
    """Returns the grid with which `grid_sample` applies the affine maps `theta`."""
    rank = len(size) - 2
    if rank not in (2, 3):
        raise NotImplementedError(
            f"affine_grid: size is {list(size)}.\nExpected [n, c, h, w] or [n, c, d, h, w]."
        )
    if not theta.is_floating_point() or theta.shape[1:] != (rank, rank + 1):
        raise ValueError(
            f"affine_grid: theta is {theta.dtype}, of sizes {list(theta.shape)}.\n"
            f"Expected floating-point matrices [n, {rank}, {rank + 1}]."
        )
    if min(size) <= 0:
        raise ValueError(f"affine_grid: size is {list(size)}.\nExpected positive sizes.")
    return aten.affine_grid_generator(theta, size, bool(align_corners))


@_overridable
def pixel_shuffle(input: Tensor, upscale_factor: int) -> Tensor:
    return aten.pixel_shuffle(input, upscale_factor)


@_overridable
def pixel_unshuffle(input: Tensor, downscale_factor: int) -> Tensor:
    return aten.pixel_unshuffle(input, downscale_factor)


@_overridable
def channel_shuffle(input: Tensor, groups: int) -> Tensor:
    return aten.channel_shuffle(input, groups)


@_overridable
def native_channel_shuffle(input: Tensor, groups: int) -> Tensor:
    return aten.native_channel_shuffle(input, groups)
