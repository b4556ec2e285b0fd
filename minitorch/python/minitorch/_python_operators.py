"""Python's operators and protocols on a tensor. The most common, such as `+` and `[]`, are in Rust."""

# mypy: disable-error-code="misc, no-any-return"

import operator
from collections.abc import Callable, Iterator
from typing import Any, cast

from . import _C, _operators  # noqa: F401 (it gives Tensor its methods)
from ._C import Tensor
from ._create import is_array
from ._extend import extends_tensor
from ._sharing import from_numpy
from .ops import aten

Binary = Callable[[Tensor, Tensor | complex], Tensor]


def binary(name: str, reflected: bool = False) -> Binary:
    # A `__torch_function__` knows the operator by the method that it stands for.
    function = getattr(aten if reflected else Tensor, name, None)
    if function is None:
        # It is in the long tail, which was not built. The error waits for a call.
        return lambda self, other: getattr(aten, name)(self, other)

    def method(self: Tensor, other: Tensor | complex) -> Tensor:
        # Python then asks `other`, and in the end raises a TypeError, or for `==` compares ids.
        if not (isinstance(other, Tensor) or Tensor._is_operand(other)):
            return NotImplemented
        return function(other, self) if reflected else function(self, other)

    return method


@extends_tensor
class PythonOperators:
    __floordiv__ = binary("floor_divide")
    __mod__ = binary("remainder")
    __pow__ = binary("pow")
    __and__ = binary("bitwise_and")
    __or__ = binary("bitwise_or")
    __xor__ = binary("bitwise_xor")
    __lshift__ = binary("bitwise_left_shift")
    __rshift__ = binary("bitwise_right_shift")

    __rfloordiv__ = binary("floor_divide", reflected=True)
    __rmod__ = binary("remainder", reflected=True)
    __rpow__ = binary("pow", reflected=True)
    __rmatmul__ = binary("matmul", reflected=True)
    __rand__ = binary("bitwise_and")
    __ror__ = binary("bitwise_or")
    __rxor__ = binary("bitwise_xor")
    __rlshift__ = binary("bitwise_left_shift", reflected=True)
    __rrshift__ = binary("bitwise_right_shift", reflected=True)

    __iadd__ = binary("add_")
    __isub__ = binary("sub_")
    __imul__ = binary("mul_")
    __itruediv__ = binary("div_")
    __ifloordiv__ = binary("floor_divide_")
    __imod__ = binary("remainder_")
    __ipow__ = binary("pow_")
    __iand__ = binary("bitwise_and_")
    __ior__ = binary("bitwise_or_")
    __ixor__ = binary("bitwise_xor_")
    __ilshift__ = binary("bitwise_left_shift_")
    __irshift__ = binary("bitwise_right_shift_")

    def __eq__(self: Tensor, other: object) -> Tensor:  # type: ignore[override]
        # NumPy leaves a comparison to the tensor. Of the six, PyTorch takes an array only in this.
        if is_array(other) and other.dtype.kind in "biufc":
            other = from_numpy(other)
        return Tensor.eq(self, cast(Tensor, other)) if Tensor._is_operand(other) else NotImplemented

    def __hash__(self) -> int:
        return id(self)

    def __neg__(self: Tensor) -> Tensor:
        return self.neg()

    def __pos__(self: Tensor) -> Tensor:
        return self.positive()

    def __abs__(self: Tensor) -> Tensor:
        return self.abs()

    def __invert__(self: Tensor) -> Tensor:
        if self.dtype.is_floating_point or self.dtype.is_complex:
            raise TypeError(f"~ got a tensor of {self.dtype}.\nExpected integers or booleans.")
        return self.bitwise_not()

    def __bool__(self: Tensor) -> bool:
        return bool(self.item())

    def __int__(self: Tensor) -> int:
        return int(one_number(self))

    def __float__(self: Tensor) -> float:
        return float(one_number(self))

    def __complex__(self: Tensor) -> complex:
        return complex(one_number(self))

    def __index__(self: Tensor) -> int:
        if self.numel() != 1:
            raise TypeError(f"a tensor of sizes {list(self.shape)} is not one integer.")
        return int(operator.index(self.item()))

    def __format__(self: Tensor, spec: str) -> str:
        is_number = self.dim() == 0 and not self.is_meta
        return format(self.item(), spec) if is_number else object.__format__(self, spec)

    def __len__(self: Tensor) -> int:
        if self.dim() == 0:
            raise TypeError("a 0-d tensor has no length and no items.\nUse `item` for its value.")
        return self.size(0)

    def __iter__(self: Tensor) -> Iterator[Tensor]:
        return iter(self.unbind(0) if len(self) else ())

    def __reversed__(self: Tensor) -> Tensor:
        return self.flip(0) if self.dim() else self

    def __contains__(self: Tensor, element: Tensor | complex) -> bool:
        if not Tensor._is_operand(element):
            raise RuntimeError(
                f"`in` got a `{type(element).__name__}`.\nExpected a tensor or a number."
            )
        return bool(self.eq(element).any())


def one_number(tensor: Tensor) -> Any:
    if tensor.numel() != 1:
        raise ValueError(f"a tensor of sizes {list(tensor.shape)} is not one number.")
    return tensor.item()
