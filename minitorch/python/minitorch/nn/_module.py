"""The base class of every layer and model."""

from __future__ import annotations

import types
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import minitorch as torch
from minitorch import Tensor

from ._hooks import TABLES, Hook, Hooks, RemovableHandle, call_with_hooks
from ._members import Members
from ._state import Stateful
from .parameter import Parameter, _clear_gradients

if TYPE_CHECKING:
    from typing import Self


class Module(Stateful):
    """A function with parameters. Subclass it, assign its parts in `__init__`, write `forward`."""

    training: bool
    _forward_pre_hooks: Hooks
    _forward_hooks: Hooks
    _backward_pre_hooks: Hooks
    _backward_hooks: Hooks
    #: Whether `__init__` goes on to a base class that comes after `Module`, with its arguments.
    call_super_init: bool = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        if (args or kwargs) and not self.call_super_init:
            raise TypeError(f"{type(self).__name__} takes no arguments.\nLeave them out.")
        super().__init__()
        vars(self)["training"] = True
        vars(self).update({table: OrderedDict() for table in TABLES})
        if self.call_super_init:
            super(Members, self).__init__(*args, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        state = dict(vars(self))
        # A copy must not call what `compile` made for the original.
        state.pop("_call_impl", None)
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state.get("_backward_hooks") and state.get("_is_full_backward_hook") is False:
            raise NotImplementedError(
                f"the saved {type(self).__name__} has a hook of `register_backward_hook`, which "
                "minitorch lacks.\nUse `register_full_backward_hook`."
            )
        # An older file lacks some of the tables.
        vars(self).update({table: OrderedDict() for table in TABLES})
        vars(self).update(state)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """Computes the result. Call the module itself, so that its hooks run."""
        raise NotImplementedError(f"{type(self).__name__} has no `forward`.\nDefine that method.")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call_impl(*args, **kwargs)

    def _call_impl(self, *args: Any, **kwargs: Any) -> Any:
        has_backward_hooks = self._backward_pre_hooks or self._backward_hooks
        if self._forward_pre_hooks or self._forward_hooks or has_backward_hooks:
            return call_with_hooks(self, args, kwargs)
        return self.forward(*args, **kwargs)

    def compile(self, **options: Any) -> None:
        """Makes calls of this module go through `minitorch.compile`, which takes the `options`."""
        eager = types.MethodType(type(self)._call_impl, self)
        vars(self)["_call_impl"] = torch.compile(eager, **options)

    def register_forward_pre_hook(
        self, hook: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, args)` before `forward`. What it returns replaces `args`.

        `with_kwargs`, it is `hook(module, args, kwargs)`, and may return the pair of them.
        """
        return RemovableHandle(self._forward_pre_hooks, Hook(hook, with_kwargs), prepend)

    def register_forward_hook(
        self,
        hook: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """Calls `hook(module, args, result)` after `forward`. What it returns replaces `result`.

        `with_kwargs`, those come after `args`. With `always_call` it runs after an exception too.
        """
        return RemovableHandle(self._forward_hooks, Hook(hook, with_kwargs, always_call), prepend)

    def register_full_backward_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, grad_output)` when gradients reach the outputs. It may return others."""
        return RemovableHandle(self._backward_pre_hooks, hook, prepend)

    def register_full_backward_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(module, grad_input, grad_output)` when gradients reach the inputs.

        Both are tuples, for the positional arguments and for the results. What it returns replaces
        `grad_input`.
        """
        return RemovableHandle(self._backward_hooks, hook, prepend)

    def register_backward_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        raise NotImplementedError(
            "minitorch lacks the deprecated `register_backward_hook`, which sees only the module's "
            "last operator.\nUse `register_full_backward_hook`."
        )

    def train(self, mode: bool = True) -> Self:
        """Sets `training` here and below, which layers such as `Dropout` look at."""
        if mode is not True and mode is not False:
            raise ValueError(f"train: `mode` is {mode!r}.\nExpected True or False.")
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        return self.train(False)

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Calls `fn` on every module, children first."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        _clear_gradients(self.parameters(), set_to_none)

    def to(self, *args: Any, **kwargs: Any) -> Self:
        """Moves or converts the parameters and buffers in place. It takes what `Tensor.to` takes.

        A dtype applies to floating-point and complex tensors, and a memory format to 4-d ones.
        """
        device, dtype, memory_format, copy = torch._parse_to(*args, **kwargs)
        if copy is not None:
            raise RuntimeError("Module.to works in place, and takes no `copy`.\nUse `deepcopy`.")
        if dtype is not None and not (dtype.is_floating_point or dtype.is_complex):
            raise TypeError(f"Module.to: got {dtype}.\nExpected a floating-point or complex dtype.")

        def convert(tensor: Tensor) -> Tensor:
            is_learnable = tensor.is_floating_point() or tensor.is_complex()
            order = memory_format if tensor.dim() == 4 else None
            return tensor.to(device, dtype if is_learnable else None, memory_format=order)

        return self._apply(convert)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> Self:
        """Replaces each parameter, gradient and buffer with `fn` of it, children first.

        Every conversion comes here, so a module overrides it to convert other tensors too.
        """
        if recurse:
            for child in self.children():
                child._apply(fn)
        # A parameter stays the same object, so that an optimizer that holds it goes on working.
        for name, parameter in self._parameters.items():
            if parameter is not None:
                self._parameters[name] = _converted(parameter, fn)
        for name, buffer in self._buffers.items():
            if buffer is not None:
                self._buffers[name] = fn(buffer)
        return self

    def _convert_floats(self, dtype: torch.dtype) -> Self:
        return self._apply(lambda it: it.to(dtype) if it.is_floating_point() else it)

    def cuda(self, device: int | str | torch.device | None = None) -> Self:
        return self._apply(lambda it: it.cuda(device))

    def cpu(self) -> Self:
        return self._apply(lambda it: it.cpu())

    def float(self) -> Self:
        return self._convert_floats(torch.float32)

    def double(self) -> Self:
        return self._convert_floats(torch.float64)

    def half(self) -> Self:
        return self._convert_floats(torch.float16)

    def bfloat16(self) -> Self:
        return self._convert_floats(torch.bfloat16)

    def extra_repr(self) -> str:
        """Returns the settings that `repr` shows. A layer overrides it."""
        return ""

    def _get_name(self) -> str:
        return type(self).__name__

    def _child_lines(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings = self.extra_repr().splitlines()
        children = self._child_lines()
        if not children and len(settings) <= 1:
            return f"{self._get_name()}({''.join(settings)})"
        body = "\n".join(["", *settings, *children]).replace("\n", "\n  ")
        return f"{self._get_name()}({body}\n)"


def _converted(parameter: Parameter, fn: Callable[[Tensor], Tensor]) -> Parameter:
    """Keeps the objects of the parameter and its `grad`, with their hooks and attributes.

    As in PyTorch, a move to or from Meta makes new ones, so that the old keep their elements.
    """
    grad = parameter.grad
    with torch.no_grad():
        data = fn(parameter)
        grad_data = None if grad is None else fn(grad)
    if data.is_meta != parameter.is_meta:
        parameter = Parameter(data, parameter.requires_grad)
        parameter.grad = grad_data
        return parameter
    if data is not parameter:
        parameter.data = data
    if grad is not None and grad_data is not None and grad_data is not grad:
        grad.data = grad_data
    return parameter
