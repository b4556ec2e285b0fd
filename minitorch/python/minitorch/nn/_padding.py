"""Padding as modules. One number pads every side; several are read as `F.pad` reads them."""

from __future__ import annotations

from typing import ClassVar

from minitorch import Tensor

from . import functional as F
from ._common import Sizes, repeated, settings
from ._module import Module


class _Pad(Module):
    _sides: ClassVar[int]
    _mode: ClassVar[str] = "constant"
    value: float = 0.0

    def __init__(self, padding: Sizes) -> None:
        super().__init__()
        self.padding = repeated(padding, self._sides)
        # PyTorch looks for it in a saved module.
        if self._mode == "constant":
            self.value = 0.0

    def forward(self, input: Tensor) -> Tensor:
        return F.pad(
            input, self.padding, self._mode, self.value if self._mode == "constant" else None
        )

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPad(_Pad):
    def __init__(self, padding: Sizes, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def extra_repr(self) -> str:
        return settings(self, "padding", "value")


class ZeroPad1d(_Pad):
    """Pads the last dimension with zeros."""

    _sides = 2


class ZeroPad2d(_Pad):
    """Pads the last two dimensions with zeros."""

    _sides = 4


class ZeroPad3d(_Pad):
    """Pads the last three dimensions with zeros."""

    _sides = 6


class ConstantPad1d(_ConstantPad):
    """Pads the last dimension with `value`."""

    _sides = 2


class ConstantPad2d(_ConstantPad):
    """Pads the last two dimensions with `value`."""

    _sides = 4


class ConstantPad3d(_ConstantPad):
    """Pads the last three dimensions with `value`."""

    _sides = 6


class ReflectionPad1d(_Pad):
    """Pads the last dimension with the mirror image: 1 2 3 goes on 2 1."""

    _sides, _mode = 2, "reflect"


class ReflectionPad2d(_Pad):
    """Pads the last two dimensions with the mirror image: 1 2 3 goes on 2 1."""

    _sides, _mode = 4, "reflect"


class ReflectionPad3d(_Pad):
    """Pads the last three dimensions with the mirror image: 1 2 3 goes on 2 1."""

    _sides, _mode = 6, "reflect"


class ReplicationPad1d(_Pad):
    """Pads the last dimension with the edge: 1 2 3 goes on 3 3."""

    _sides, _mode = 2, "replicate"


class ReplicationPad2d(_Pad):
    """Pads the last two dimensions with the edge: 1 2 3 goes on 3 3."""

    _sides, _mode = 4, "replicate"


class ReplicationPad3d(_Pad):
    """Pads the last three dimensions with the edge: 1 2 3 goes on 3 3."""

    _sides, _mode = 6, "replicate"


class CircularPad1d(_Pad):
    """Pads the last dimension with the other end: 1 2 3 goes on 1 2."""

    _sides, _mode = 2, "circular"


class CircularPad2d(_Pad):
    """Pads the last two dimensions with the other end: 1 2 3 goes on 1 2."""

    _sides, _mode = 4, "circular"


class CircularPad3d(_Pad):
    """Pads the last three dimensions with the other end: 1 2 3 goes on 1 2."""

    _sides, _mode = 6, "circular"
