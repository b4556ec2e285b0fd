"""The functions that a module calls when gradients reach its outputs, and then its inputs.

A module is no node of the computation graph. So its inputs pass through one node that changes
nothing, and its outputs through another, and the backward passes of those two call the hooks.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import minitorch as torch
from minitorch import Tensor

#: A gradient for each input or output. It is `None` for any that is no tensor, or for an unused output.
Gradients: TypeAlias = "tuple[Tensor | None, ...]"


class _ModuleHook(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, callback: Callable[..., Any], fills_gaps: bool, *tensors: Tensor) -> Any:
        ctx.callback = callback
        ctx.set_materialize_grads(fills_gaps)
        ctx.mark_non_differentiable(*(x for x in tensors if not x.requires_grad))
        return tensors

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor | None) -> Any:
        return None, None, *ctx.callback(gradients)


def _watched(
    values: Sequence[Any], callback: Callable[[Gradients], Gradients], fills_gaps: bool
) -> tuple[Any, ...]:
    """Returns stand-ins for `values`, whose gradients `callback` sees and may replace."""
    count = len(values)
    places = [place for place, x in enumerate(values) if isinstance(x, Tensor)]

    def on_tensors(gradients: Gradients) -> list[Tensor | None]:
        by_place = dict(zip(places, gradients, strict=True))
        changed = callback(tuple(by_place.get(place) for place in range(count)))
        return [changed[place] for place in places]

    if not any(map(_needs_gradient, values)):
        return tuple(values)
    stand_ins = _ModuleHook.apply(on_tensors, fills_gaps, *(values[place] for place in places))
    by_place = dict(zip(places, stand_ins, strict=True))
    return tuple(by_place.get(place, value) for place, value in enumerate(values))


def _needs_gradient(x: object) -> bool:
    return isinstance(x, Tensor) and x.requires_grad and torch.is_grad_enabled()


def _replaced(gradients: Gradients, returned: Any) -> Gradients:
    if returned is None:
        return gradients
    if len(returned) != len(gradients):
        raise RuntimeError(
            f"a backward hook returned {len(returned)} gradients.\n"
            f"Expected None, or a tuple of {len(gradients)}."
        )
    return tuple(returned)


class BackwardHooks:
    """The backward hooks of one call of a module."""

    def __init__(self, module: Any) -> None:
        self.module = module
        self.pre_hooks = [*module._backward_pre_hooks.values()]
        self.hooks = [*module._backward_hooks.values()]
        self.input_count = 0
        self.has_input_gradients = False
        self.grad_output: Gradients | None = None

    def watch_inputs(self, args: tuple[Any, ...]) -> tuple[Any, ...]:
        self.input_count = len(args)
        self.has_input_gradients = any(map(_needs_gradient, args))
        return _watched(args, self._at_inputs, fills_gaps=True)

    def watch_outputs(self, result: Any) -> Any:
        if not isinstance(result, tuple):
            return _watched([result], self._at_outputs, fills_gaps=False)[0]
        parts = _watched(result, self._at_outputs, fills_gaps=False)
        return parts if type(result) is tuple else type(result)(*parts)

    def _at_outputs(self, grad_output: Gradients) -> Gradients:
        for hook in self.pre_hooks:
            grad_output = _replaced(grad_output, hook(self.module, grad_output))
        self.grad_output = grad_output
        # Otherwise the backward pass never reaches the inputs, and the hooks would not run.
        if not self.has_input_gradients:
            self._at_inputs((None,) * self.input_count)
        return grad_output

    def _at_inputs(self, grad_input: Gradients) -> Gradients:
        grad_output, self.grad_output = self.grad_output, None
        # A second derivative may reach the inputs without passing the outputs.
        if grad_output is None:
            return grad_input
        for hook in self.hooks:
            grad_input = _replaced(grad_input, hook(self.module, grad_input, grad_output))
        return grad_input
