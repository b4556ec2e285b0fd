"""Pooling to a given size, as modules. A `None` among the sizes keeps the input's."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from minitorch import Tensor

from . import functional as F
from ._common import Sizes, repeated, settings
from ._functional_adaptive import OutputSize, Ratios
from ._module import Module


class _AdaptiveAvgPoolNd(Module):
    _rank: ClassVar[int]

    def __init__(self, output_size: OutputSize) -> None:
        super().__init__()
        self.output_size = output_size

    def forward(self, input: Tensor) -> Tensor:
        pool = (F.adaptive_avg_pool1d, F.adaptive_avg_pool2d, F.adaptive_avg_pool3d)[self._rank - 1]
        return pool(input, self.output_size)

    def extra_repr(self) -> str:
        return settings(self, "output_size")


class AdaptiveAvgPool1d(_AdaptiveAvgPoolNd):
    """The means of `output_size` windows that cover the last dimension."""

    _rank = 1


class AdaptiveAvgPool2d(_AdaptiveAvgPoolNd):
    """The means of `output_size` windows that cover the last two dimensions."""

    _rank = 2


class AdaptiveAvgPool3d(_AdaptiveAvgPoolNd):
    """The means of `output_size` windows that cover the last three dimensions."""

    _rank = 3


class _AdaptiveMaxPoolNd(Module):
    _rank: ClassVar[int]

    def __init__(self, output_size: OutputSize, return_indices: bool = False) -> None:
        super().__init__()
        self.output_size = output_size
        self.return_indices = return_indices

    def forward(self, input: Tensor) -> Any:
        pool = (F.adaptive_max_pool1d, F.adaptive_max_pool2d, F.adaptive_max_pool3d)[self._rank - 1]
        return pool(input, self.output_size, self.return_indices)

    def extra_repr(self) -> str:
        return settings(self, "output_size")


class AdaptiveMaxPool1d(_AdaptiveMaxPoolNd):
    """The largest elements of `output_size` windows that cover the last dimension."""

    _rank = 1


class AdaptiveMaxPool2d(_AdaptiveMaxPoolNd):
    """The largest elements of `output_size` windows that cover the last two dimensions."""

    _rank = 2


class AdaptiveMaxPool3d(_AdaptiveMaxPoolNd):
    """The largest elements of `output_size` windows that cover the last three dimensions."""

    _rank = 3


class _FractionalMaxPoolNd(Module):
    _rank: ClassVar[int]

    def __init__(
        self,
        kernel_size: Sizes,
        output_size: Sizes | None = None,
        output_ratio: Ratios | None = None,
        return_indices: bool = False,
        _random_samples: Tensor | None = None,
    ) -> None:
        super().__init__()
        if output_ratio is not None and not isinstance(output_ratio, Sequence):
            output_ratio = (output_ratio,) * self._rank
        self.kernel_size = repeated(kernel_size, self._rank)
        self.output_size = None if output_size is None else repeated(output_size, self._rank)
        self.output_ratio = None if output_ratio is None else tuple(output_ratio)
        self.return_indices = return_indices
        self.register_buffer("_random_samples", _random_samples)
        has_one = (output_size is None) != (output_ratio is None)
        shrinks = all(0 < ratio < 1 for ratio in output_ratio or ())
        if not (has_one and shrinks and min(self.kernel_size) > 0):
            raise ValueError(
                f"{type(self).__name__}: got {kernel_size=}, {output_size=} and {output_ratio=}.\n"
                "Expected a positive kernel_size, and either sizes or ratios between 0 and 1."
            )

    def forward(self, input: Tensor) -> Any:
        pool = F.fractional_max_pool2d if self._rank == 2 else F.fractional_max_pool3d
        sizes = (self.kernel_size, self.output_size, self.output_ratio)
        return pool(input, *sizes, self.return_indices, self._random_samples)


class FractionalMaxPool2d(_FractionalMaxPoolNd):
    """The largest elements of windows that are spaced at random over an image."""

    _rank = 2


class FractionalMaxPool3d(_FractionalMaxPoolNd):
    """The largest elements of windows that are spaced at random over a volume."""

    _rank = 3
