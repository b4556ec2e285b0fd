"""Reverse-mode differentiation."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from .. import _C, _missing
from .._C import Tensor
from ..ops import aten
from .function import Function
from .grad_mode import enable_grad, no_grad, set_grad_enabled
from .gradcheck import gradcheck

# fmt: off
__all__ = [
    "Function", "Variable", "backward", "enable_grad", "grad", "gradcheck", "no_grad",
    "set_grad_enabled",
]
# fmt: on

Tensors = Tensor | Sequence[Tensor]
Gradients = Tensor | Sequence[Tensor | None] | None


class _ExecutionEngine:
    @staticmethod
    def queue_callback(callback: Callable[[], object]) -> None:
        """Calls `callback` when the backward pass that is running has finished."""
        _C.queue_callback(callback)


class _VariableMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        return isinstance(instance, Tensor)


class Variable(metaclass=_VariableMeta):
    """How older scripts make a leaf that shares the elements of `data`."""

    _execution_engine = _ExecutionEngine()

    def __new__(cls, data: Tensor, requires_grad: bool = False) -> Any:
        return Tensor._make_subclass(Tensor, data, requires_grad)


def _listed(tensors: Any) -> list[Any]:
    return [tensors] if isinstance(tensors, Tensor) else list(tensors)


def _paired(outputs: Tensors, gradients: Gradients) -> list[tuple[Tensor, Tensor | None]]:
    roots = _listed(outputs)
    given = [None] * len(roots) if gradients is None else _listed(gradients)
    if len(given) != len(roots):
        raise RuntimeError(f"got {len(given)} gradients for {len(roots)} outputs.\nPass one each.")
    return list(zip(roots, given, strict=True))


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool | None = None,
    is_grads_batched: bool = False,
    materialize_grads: bool = False,
) -> tuple[Tensor, ...]:
    """Returns the gradient of each of `inputs`, and changes no tensor's `grad`.

    PyTorch too ignores `only_inputs`.
    """
    if is_grads_batched:
        raise NotImplementedError(
            "grad: minitorch lacks `is_grads_batched`.\nCall it for each row."
        )
    if materialize_grads and allow_unused is False:
        raise ValueError("grad: `materialize_grads` needs `allow_unused`.\nLeave the latter out.")
    wanted = _listed(inputs)
    found = _C.grad(_paired(outputs, grad_outputs), wanted, bool(retain_graph), create_graph)
    for place, gradient in enumerate(found):
        if gradient is None and materialize_grads:
            found[place] = aten.zeros_like(wanted[place], requires_grad=create_graph)
        elif gradient is None and not allow_unused:
            raise RuntimeError(
                f"grad: no output depends on input {place}.\nPass `allow_unused=True` to get None."
            )
    return tuple(found)


def backward(
    tensors: Tensors,
    grad_tensors: Gradients = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensors | None = None,
) -> None:
    """Adds the gradients of `tensors` to the `grad` of each leaf, or of each of `inputs` alone."""
    roots = _paired(tensors, grad_tensors)
    if inputs is None:
        _C.backward(roots, bool(retain_graph), create_graph)
        return
    wanted = _listed(inputs)
    if not wanted:
        raise RuntimeError("backward: `inputs` is empty.\nPass at least one tensor, or None.")
    _C.backward_to(roots, wanted, bool(retain_graph), create_graph)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
