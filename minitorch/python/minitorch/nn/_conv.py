"""Convolution as a module."""

from __future__ import annotations

from minitorch import Tensor

from . import functional as F
from . import init
from ._common import Device, DType, Sizes, repeated, settings
from ._layers import unset_parameter
from ._module import Module

_PADDING_MODES = ("zeros", "reflect", "replicate", "circular")


class Conv2d(Module):
    """Slides learned filters over images `[n, in_channels, h, w]`."""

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
        if groups < 1 or in_channels % groups or out_channels % groups:
            raise ValueError(
                f"Conv2d: got {groups} groups for {in_channels} and {out_channels} channels.\n"
                "Expected a positive number that divides both."
            )
        if padding_mode not in _PADDING_MODES:
            raise ValueError(
                f"Conv2d: padding_mode is {padding_mode!r}.\nExpected one of {_PADDING_MODES}."
            )
        self.in_channels, self.out_channels, self.groups = in_channels, out_channels, groups
        self.kernel_size, self.stride = repeated(kernel_size, 2), repeated(stride, 2)
        self.padding = padding if isinstance(padding, str) else repeated(padding, 2)
        self.dilation, self.padding_mode = repeated(dilation, 2), padding_mode
        if isinstance(padding, str):
            self._margins = F._named_padding(
                padding, self.kernel_size, stride, dilation, ValueError
            )
        else:
            self._margins = [it for it in reversed(repeated(padding, 2)) for _ in range(2)]

        sizes = (out_channels, in_channels // groups, *self.kernel_size)
        self.weight = unset_parameter(sizes, device, dtype)
        self.register_parameter("bias", unset_parameter(sizes[:1], device, dtype) if bias else None)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        init._reset_affine(self.weight, self.bias)

    def forward(self, input: Tensor) -> Tensor:
        return self._conv_forward(input, self.weight, self.bias)

    def _conv_forward(self, input: Tensor, weight: Tensor, bias: Tensor | None) -> Tensor:
        padding = self.padding
        if self.padding_mode != "zeros":
            input, padding = F.pad(input, self._margins, self.padding_mode), (0, 0)
        return F.conv2d(input, weight, bias, self.stride, padding, self.dilation, self.groups)

    def extra_repr(self) -> str:
        defaults = {"padding": (0, 0), "dilation": (1, 1), "groups": 1}
        changed = [name for name, default in defaults.items() if getattr(self, name) != default]
        text = f"{self.in_channels}, {self.out_channels}, "
        text += settings(self, "kernel_size", "stride", *changed)
        if self.bias is None:
            text += ", bias=False"
        if self.padding_mode != "zeros":
            text += f", padding_mode={self.padding_mode}"
        return text
