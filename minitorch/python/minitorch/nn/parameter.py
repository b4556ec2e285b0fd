"""The tensors that a module learns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import minitorch as torch
from minitorch import _C, Tensor

if TYPE_CHECKING:
    from typing import Self


class _ParameterMeta(type):
    """A parameter that is made from a subclass of `Tensor` keeps that class, and carries a mark."""

    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Parameter and isinstance(instance, Tensor) and vars(instance).get("_is_param"):
            return True
        return super().__instancecheck__(instance)


class Parameter(Tensor, metaclass=_ParameterMeta):
    """A leaf tensor that joins a module's `parameters()` when assigned to an attribute of it.

    It shares the elements of `data`, and none of its history. Operators return plain tensors for it.
    """

    __torch_function__ = _C._disabled_torch_function_impl

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Self:
        if data is None:
            data = torch.empty(0)
        if not isinstance(data, Tensor):
            raise TypeError(
                f"Parameter: `data` is a {type(data).__name__}.\n"
                "Expected a tensor; `minitorch.tensor` makes one."
            )
        if type(data) in (Tensor, Parameter):
            return Tensor._make_subclass(cls, data, requires_grad)
        marked = data.detach().requires_grad_(requires_grad)
        if type(marked) is not type(data):
            raise RuntimeError(
                f"Parameter: `detach` of a {type(data).__name__} gives a {type(marked).__name__}.\n"
                "Make it keep the class, or pass `data.detach()`."
            )
        vars(marked)["_is_param"] = True
        return marked  # type: ignore[return-value]

    def __deepcopy__(self, memo: dict[Any, object]) -> Self:
        """Copies the elements alone: unlike a plain tensor's copy, this one has no `grad`."""
        return type(self)(self.data.clone(), self.requires_grad)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"


def _clear_gradients(parameters: Iterable[Tensor], set_to_none: bool) -> None:
    for parameter in parameters:
        if set_to_none:
            parameter.grad = None
        elif (grad := parameter.grad) is not None:
            grad.detach_().zero_()
