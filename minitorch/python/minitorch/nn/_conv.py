"""Convolution and transposed convolution as modules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, ClassVar

from minitorch import Tensor

from . import functional as F
from . import init
from ._common import Device, DType, Sizes, repeated, settings
from ._layers import unset_parameter
from ._module import Module

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class _ConvNd(Module):
    #: The number of dimensions after the channels.
    _rank: ClassVar[int]
    transposed = False

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes | str = 0,
        dilation: Sizes = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.in_channels = in_channels
        self.out_channels = out_channels
        self.kernel_size = repeated(kernel_size, self._rank)
        self.stride = repeated(stride, self._rank)
        self.padding = padding if isinstance(padding, str) else repeated(padding, self._rank)
        self.dilation = repeated(dilation, self._rank)
        self.output_padding = repeated(0, self._rank)
        self.groups = groups
        self.padding_mode = padding_mode
        self._check_settings()

        channels = (in_channels, out_channels) if self.transposed else (out_channels, in_channels)
        sizes = (channels[0], channels[1] // groups, *self.kernel_size)
        self.weight = unset_parameter(sizes, device, dtype)
        self.register_parameter(
            "bias", unset_parameter((out_channels,), device, dtype) if bias else None
        )
        self.reset_parameters()

    def _check_settings(self) -> None:
        name = type(self).__name__
        if self.groups < 1 or self.in_channels % self.groups or self.out_channels % self.groups:
            raise ValueError(
                f"{name}: got {self.groups} groups for {self.in_channels} and "
                f"{self.out_channels} channels.\nExpected a positive number that divides both."
            )
        modes = _PADDING_MODES[:1] if self.transposed else _PADDING_MODES
        if self.padding_mode not in modes:
            raise ValueError(
                f"{name}: padding_mode is {self.padding_mode!r}.\nExpected one of {list(modes)}."
            )
        names = ("valid", "same") if set(self.stride) == {1} else ("valid",)
        if isinstance(self.padding, str) and self.padding not in names:
            raise ValueError(
                f"{name}: got padding {self.padding!r} with stride {self.stride}.\n"
                "Expected numbers, 'valid', or 'same' with a stride of 1."
            )

    def reset_parameters(self) -> None:
        init._reset_affine(self.weight, self.bias)

    def extra_repr(self) -> str:
        defaults = {
            "padding": repeated(0, self._rank),
            "dilation": repeated(1, self._rank),
            "output_padding": repeated(0, self._rank),
            "groups": 1,
        }
        changed = [name for name, default in defaults.items() if getattr(self, name) != default]
        text = f"{self.in_channels}, {self.out_channels}, "
        text += settings(self, "kernel_size", "stride", *changed)
        if self.bias is None:
            text += ", bias=False"
        if self.padding_mode != "zeros":
            text += f", padding_mode={self.padding_mode}"
        return text


class _Conv(_ConvNd):
    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def __getstate__(self) -> dict[str, Any]:
        # PyTorch looks for the margins under this name in a saved module.
        return super().__getstate__() | {"_reversed_padding_repeated_twice": self._margins()}

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input = F.pad(input, self._margins(), self.padding_mode)
            padding = repeated(0, self._rank)
        conv = (F.conv1d, F.conv2d, F.conv3d)[self._rank - 1]
        return conv(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def _margins(self) -> list[int]:
        """Returns the padding as `F.pad` takes it. An odd element goes at the end."""
        if not isinstance(self.padding, str):
            totals = [2 * margin for margin in self.padding]
        elif self.padding == "same":
            taps = zip(self.kernel_size, self.dilation, strict=False)
            totals = [step * (size - 1) for size, step in taps]
        else:
            totals = [0] * self._rank
        return [margin for it in reversed(totals) for margin in (it // 2, it - it // 2)]


class Conv1d(_Conv):
    """Slides learned filters over signals `[n, in_channels, l]`."""

    _rank = 1


class Conv2d(_Conv):
    """Slides learned filters over images `[n, in_channels, h, w]`."""

    _rank = 2


class Conv3d(_Conv):
    """Slides learned filters over volumes `[n, in_channels, d, h, w]`."""

    _rank = 3


class _ConvTransposeNd(_ConvNd):
    transposed = True
    padding: tuple[int, ...]

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Sizes,
        stride: Sizes = 1,
        padding: Sizes = 0,
        output_padding: Sizes = 0,
        groups: int = 1,
        bias: bool = True,
        dilation: Sizes = 1,
        padding_mode: str = "zeros",
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        window = (kernel_size, stride, padding, dilation)
        super().__init__(
            in_channels, out_channels, *window, groups, bias, padding_mode, device, dtype
        )
        self.output_padding = repeated(output_padding, self._rank)

    def forward(self, input: Tensor, output_size: Sequence[int] | None = None) -> Tensor:
        """A strided convolution gives one size for several. `output_size` chooses among those."""
        extra = (
            self.output_padding if output_size is None else self._padding_for(input, output_size)
        )
        conv = (F.conv_transpose1d, F.conv_transpose2d, F.conv_transpose3d)[self._rank - 1]
        steps = (self.stride, self.padding, extra)
        return conv(input, self.weight, self.bias, *steps, self.groups, self.dilation)

    def _padding_for(self, input: Tensor, output_size: Sequence[int]) -> tuple[int, ...]:
        """Returns the `output_padding` that leads to `output_size`."""
        dims = range(-self._rank, 0)
        smallest = []
        for dim in dims:
            span = self.dilation[dim] * (self.kernel_size[dim] - 1) + 1
            smallest.append((input.size(dim) - 1) * self.stride[dim] + span - 2 * self.padding[dim])
        if len(output_size) in (self._rank, input.dim()):
            extra = tuple(output_size[dim] - smallest[dim] for dim in dims)
            if all(0 <= extra[dim] < self.stride[dim] for dim in dims):
                return extra
        raise ValueError(
            f"{type(self).__name__}: output_size is {list(output_size)}.\n"
            f"Expected {smallest}, or sizes that are larger by less than the stride, {self.stride}."
        )


class ConvTranspose1d(_ConvTransposeNd):
    """Each element of the signals adds a scaled filter to the result."""

    _rank = 1


class ConvTranspose2d(_ConvTransposeNd):
    """Each pixel of the images adds a scaled filter to the result."""

    _rank = 2


class ConvTranspose3d(_ConvTransposeNd):
    """Each element of the volumes adds a scaled filter to the result."""

    _rank = 3
