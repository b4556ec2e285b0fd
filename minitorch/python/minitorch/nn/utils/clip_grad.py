"""Work on the gradients of many parameters at once."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING

import minitorch as torch
from minitorch import Tensor, _missing
from minitorch.linalg import vector_norm

__all__ = ["clip_grad_norm_", "clip_grad_value_"]


def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
    foreach: bool | None = None,
) -> Tensor:
    """Scales the gradients down, if need be, so that their joint norm is at most `max_norm`.

    Returns the norm that they had. `foreach` only chooses among PyTorch's implementations.
    """
    order = float(norm_type)
    gradients = _gradients(parameters)
    if not gradients:
        return torch.tensor(0.0)
    with torch.no_grad():
        norms = [vector_norm(it, order).to(gradients[0].device) for it in gradients]
        total = vector_norm(torch.stack(norms), order)
        if error_if_nonfinite and not math.isfinite(total.item()):
            raise RuntimeError(
                f"clip_grad_norm_: the norm is {total.item()}, which is non-finite.\n"
                "To scale by it anyway, pass error_if_nonfinite=False."
            )
        # Multiplying by 1 is cheaper than waiting for a GPU to say that it is not needed.
        factor = (max_norm / (total + 1e-6)).clamp(max=1.0)
        for gradient in gradients:
            gradient.mul_(factor.to(gradient.device))
    return total


def clip_grad_value_(
    parameters: Tensor | Iterable[Tensor], clip_value: float, foreach: bool | None = None
) -> None:
    """Clamps each element of the gradients to between `-clip_value` and `clip_value`."""
    with torch.no_grad():
        for gradient in _gradients(parameters):
            gradient.clamp_(-float(clip_value), float(clip_value))


def _gradients(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    tensors = [parameters] if isinstance(parameters, Tensor) else parameters
    return [gradient for it in tensors if (gradient := it.grad) is not None]


def _clear_gradients(parameters: Iterable[Tensor], set_to_none: bool) -> None:
    for parameter in parameters:
        if set_to_none:
            parameter.grad = None
        elif (grad := parameter.grad) is not None:
            grad.detach_().zero_()


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
