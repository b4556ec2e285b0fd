"""Computing a module's tensor from other tensors, each time that it is read.

A *parametrization* is a module that does the computing. The tensor becomes a property, and since
a property belongs to a class, the module gets a subclass of its own.
"""

from __future__ import annotations

import contextlib
import copy
from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

import minitorch as torch
from minitorch import Tensor

from .._containers import ModuleDict, ModuleList
from .._module import Module
from ..parameter import Parameter

__all__ = [
    "ParametrizationList",
    "cached",
    "is_parametrized",
    "register_parametrization",
    "remove_parametrizations",
    "type_before_parametrizations",
]

M = TypeVar("M", bound=Module)

#: A table for each open `cached` block. Only the outermost is used.
_caches: list[dict[ParametrizationList, Tensor]] = []


@contextlib.contextmanager
def cached() -> Iterator[None]:
    """Computes each parametrized tensor only once in this block."""
    _caches.append({})
    try:
        yield
    finally:
        _caches.pop()


class ParametrizationList(ModuleList):
    """The parametrizations of one tensor, in order, and the tensors from which they start.

    Those are named `original`, or `original0`, `original1` and so on if there are several.
    """

    def __init__(self, modules: Sequence[Module], original: Tensor, unsafe: bool = False) -> None:
        super().__init__(modules)
        self.unsafe = unsafe
        with torch.no_grad():
            start = self._inverse(original, is_optional=True)
        self.is_tensor = isinstance(start, Tensor)
        self.ntensors = 1 if self.is_tensor else len(start)
        if self.is_tensor:
            # It stays the same object, so that an optimizer that holds it goes on working.
            original.data = start
            _register(self, "original", original)
        else:
            for name, part in zip(self._names(), start, strict=True):
                is_learned = isinstance(original, Parameter)
                _register(
                    self, name, Parameter(part, original.requires_grad) if is_learned else part
                )

    def _names(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{i}" for i in range(self.ntensors)]

    def _inverse(self, value: Any, is_optional: bool) -> Any:
        for module in reversed([*self]):
            if hasattr(module, "right_inverse"):
                with contextlib.suppress(*[NotImplementedError] if is_optional else []):
                    value = module.right_inverse(value)
            elif not is_optional:
                raise RuntimeError(
                    f"cannot assign to a tensor that {type(module).__name__} computes.\n"
                    "Give that class a method `right_inverse`."
                )
        return value

    def right_inverse(self, value: Tensor) -> None:
        """Sets the original tensors so that the result is `value`, as nearly as it can be."""
        with torch.no_grad():
            start = self._inverse(value, is_optional=False)
        for name, part in zip(self._names(), [start] if self.is_tensor else start, strict=True):
            getattr(self, name).data = part

    def forward(self) -> Any:
        first, *others = self
        value = first(*(getattr(self, name) for name in self._names()))
        for module in others:
            value = module(value)
        return value


def _register(module: Module, name: str, tensor: Tensor) -> None:
    if isinstance(tensor, Parameter):
        module.register_parameter(name, tensor)
    else:
        module.register_buffer(name, tensor)


def _computed_property(name: str) -> property:
    def read(module: Module) -> Any:
        steps = module.parametrizations[name]
        cache = _caches[0] if _caches else {}
        if steps not in cache:
            cache[steps] = steps()
        return cache[steps]

    return property(read, lambda module, value: module.parametrizations[name].right_inverse(value))


def _own_subclass(base: type, members: dict[str, Any]) -> type:
    def deep_copy(module: Module, memo: dict[int, Any]) -> Any:
        # With a class of its own, the copy keeps a property that the original later loses.
        own = {name: it for name, it in vars(type(module)).items() if isinstance(it, property)}
        twin: Any = object.__new__(_own_subclass(base, own))
        memo[id(module)] = twin
        vars(twin).update(copy.deepcopy(vars(module), memo))
        return twin

    def refuse(module: Module) -> None:
        raise RuntimeError("a parametrized module cannot be pickled.\nSave its `state_dict()`.")

    methods = {"__deepcopy__": deep_copy, "__getstate__": refuse}
    return type(f"Parametrized{base.__name__}", (base,), methods | members)


def register_parametrization(
    module: M, tensor_name: str, parametrization: Module, *, unsafe: bool = False
) -> M:
    """Makes `module.<tensor_name>` the result of `parametrization`, given what it was before.

    Unless `unsafe`, the result must keep the sizes and the dtype.
    """
    parametrization.train(module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            _check_result(parametrization(before), before)
        module.parametrizations[tensor_name].append(parametrization)
        return module

    original = (module._parameters | module._buffers).get(tensor_name)
    if original is None:
        raise ValueError(
            f"this {type(module).__name__} has no parameter or buffer named {tensor_name!r}."
        )
    before = original.detach()
    steps = ParametrizationList([parametrization], original, unsafe)
    if not unsafe:
        _check_result(steps(), before)
    if not is_parametrized(module):
        module.__class__ = _own_subclass(type(module), {})
        module.parametrizations = ModuleDict()
    delattr(module, tensor_name)
    module.parametrizations[tensor_name] = steps
    setattr(type(module), tensor_name, _computed_property(tensor_name))
    return module


def _check_result(result: object, before: Tensor) -> None:
    if not isinstance(result, Tensor) or (result.dtype, result.shape) != (
        before.dtype,
        before.shape,
    ):
        raise ValueError(
            f"the parametrization does not return {before.dtype} {list(before.shape)}.\n"
            "To let it change the dtype or the sizes, pass unsafe=True."
        )


def is_parametrized(module: Module, tensor_name: str | None = None) -> bool:
    """Returns whether this tensor, or else any tensor of the module, has a parametrization."""
    table = getattr(module, "parametrizations", None)
    if not isinstance(table, ModuleDict):
        return False
    return len(table) > 0 if tensor_name is None else tensor_name in table


def type_before_parametrizations(module: Module) -> type:
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def remove_parametrizations(module: M, tensor_name: str, leave_parametrized: bool = True) -> M:
    """Makes the tensor an ordinary one again, with its computed value or else its original one."""
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"`{tensor_name}` of this {type(module).__name__} has no parametrization.")
    steps = module.parametrizations[tensor_name]
    if steps.is_tensor:
        tensor = steps.original
        if leave_parametrized:
            tensor.data = steps().detach()
    elif leave_parametrized:
        value = steps()
        tensor = Parameter(value) if value.requires_grad else value
    else:
        raise ValueError(
            f"`{tensor_name}` is computed from several tensors, so it has no one original.\n"
            "Pass leave_parametrized=True."
        )
    base = type_before_parametrizations(module)
    delattr(type(module), tensor_name)
    del module.parametrizations[tensor_name]
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = base
    _register(module, tensor_name, tensor)
    return module
