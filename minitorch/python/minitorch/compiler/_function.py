"""A compiled function: the original, and plans for the Python state that it has met."""

from __future__ import annotations

import functools
import sys
import threading
import traceback
import warnings
from collections.abc import Callable
from types import MethodType
from typing import Any

from .. import _C, _dtypes
from .._C import Tensor
from ..utils._pytree import TreeSpec, tree_flatten, tree_unflatten
from ._state import CONSTANTS, Contents, State, Untraceable, Wrapper, is_plain_tensor

#: For how many Python states one function is traced. Each may then have plans for as many shapes.
MAX_VARIANTS = 8

# One trace at a time, because each may have to undo its changes.
_lock = threading.RLock()
_tracing = threading.local()


class Call:
    """A call's arguments, taken apart into the input tensors and the rest."""

    def __init__(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> None:
        self.leaves, self.spec = tree_flatten((args, kwargs))
        self.inputs: list[Tensor] = []
        #: Arguments such as modules, whose state is watched like that of a global variable.
        self.objects: list[object] = []
        self._places: dict[int, int] = {}
        described = [self._add(leaf) for leaf in self.leaves]
        modes = (_C.is_inference_mode_enabled(), _C.grad_mode(), _dtypes.get_default_dtype())
        self.key = (self.spec, described, modes)

    def _add(self, leaf: Any) -> object:
        if type(leaf) is Tensor and not vars(leaf):
            if id(leaf) not in self._places:
                self._places[id(leaf)] = len(self.inputs)
                self.inputs.append(leaf)
            return self._places[id(leaf)]
        if type(leaf) in CONSTANTS:
            # `==` would confuse 0.0 with -0.0, and 1 with True.
            return type(leaf), repr(leaf)
        self.objects.append(leaf)
        return "object", id(leaf)

    def with_inputs(self, inputs: list[Tensor]) -> Any:
        places = self._places
        leaves = [inputs[places[id(it)]] if id(it) in places else it for it in self.leaves]
        return tree_unflatten(leaves, self.spec)


class Result:
    """What a traced call returned, without its tensors."""

    def __init__(self, leaves: list[Any], spec: TreeSpec) -> None:
        self._leaves = [Tensor if isinstance(it, Tensor) else it for it in leaves]
        self._spec = spec

    def with_outputs(self, outputs: list[Tensor]) -> Any:
        remaining = iter(outputs)
        leaves = [next(remaining) if it is Tensor else it for it in self._leaves]
        return tree_unflatten(leaves, self._spec)


class Variant:
    """The plans for one Python state, or the reason for having none."""

    def __init__(self, function: Callable[..., Any], call: Call) -> None:
        self._function = function
        self._key = call.key
        # The key holds their `id`s, which must not be used again.
        self._objects = call.objects
        self._compiled = _C.Compiled()
        self.results: dict[_C.Plan, Result] = {}
        self._state: State | str
        try:
            self._state = State([function, *call.objects, *_classes_in(call.spec)])
        except Untraceable as reason:
            self._state = str(reason)

    def serves(self, call: Call) -> bool:
        return call.key == self._key and (isinstance(self._state, str) or self._state.holds())

    def plan(self, call: Call) -> _C.Plan:
        state = self._state
        if isinstance(state, str):
            raise Untraceable(state)
        if any(it in state for it in call.inputs):
            raise Untraceable("gets a tensor as an argument that it can also reach in another way")
        traced: list[Result] = []
        try:
            plan = self._compiled.plan(
                functools.partial(self._trace, state, call, traced), call.inputs
            )
        except Untraceable as reason:
            # The compiler keeps the error, so its frames would keep the call's tensors.
            reason.__traceback__ = None
            raise Untraceable(*reason.args) from None
        except KeyboardInterrupt:
            # The compiler would keep that error too, and raise it for every later call.
            self._compiled = _C.Compiled()
            raise
        except Exception as error:  # noqa: BLE001 (running the function shows whether it is real)
            raise Untraceable(_reason_in(error)) from None
        if traced:
            self.results[plan] = traced[0]
        return plan

    def _trace(
        self, state: State, call: Call, traced: list[Result], fakes: list[Tensor]
    ) -> list[Tensor]:
        outcome = self._run_on_fakes(state, call, fakes)
        if isinstance(outcome, str):
            # An exception's frames must not hold a fake, or the compiler would see it as leaked.
            del fakes, call
            raise Untraceable(outcome)
        traced.append(Result(*outcome))
        return [it for it in outcome[0] if isinstance(it, Tensor)]

    def _run_on_fakes(
        self, state: State, call: Call, fakes: list[Tensor]
    ) -> tuple[list[Any], TreeSpec] | str:
        """Returns the parts of the function's result, or the reason that no plan could give it."""
        args, kwargs = call.with_inputs(fakes)
        given = _containers_in((args, kwargs))
        arguments = [Contents(it) for it in given]
        _tracing.is_on = True
        try:
            result = self._function(*args, **kwargs)
            is_unchanged = state.holds() and all(it.holds() for it in arguments)
        except Exception as error:  # noqa: BLE001 (running the function shows whether it is real)
            return f"fails on fake tensors ({type(error).__name__}: {_first_line(error)})"
        finally:
            _tracing.is_on = False
            state.restore()
        if not is_unchanged:
            return "changes a list, a dict or a module"
        for container in _containers_in(result):
            if container in state or any(container is it for it in given):
                return "returns a list or a dict that it did not make"
        leaves, spec = tree_flatten(result)
        for leaf in leaves:
            # A string may hold the text of a fake tensor.
            if not (is_plain_tensor(leaf) or type(leaf) in CONSTANTS - {str}):
                return f"returns a `{type(leaf).__name__}`"
        return leaves, spec


def _containers_in(tree: Any) -> list[Any]:
    if not isinstance(tree, tuple | list | dict):
        return []
    found = [] if isinstance(tree, tuple) else [tree]
    for child in tree.values() if isinstance(tree, dict) else tree:
        found += _containers_in(child)
    return found


def _classes_in(spec: TreeSpec) -> list[object]:
    """Returns an empty instance of each named tuple among the arguments, for its methods."""
    found = [tuple.__new__(spec.kind)] if hasattr(spec.kind, "_fields") else []
    for child in spec.children:
        found += _classes_in(child)
    return found


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0].rstrip(".")


def _reason_in(error: Exception) -> str:
    reason, found, _ = _first_line(error).partition(", so it runs uncompiled")
    return reason.partition("the function ")[2] if found else f"cannot be traced ({reason})"


def _levels_to_program() -> int:
    """Returns the `stacklevel` at which the caller's warning names a line outside minitorch."""
    frames = enumerate(traceback.walk_stack(sys._getframe(1)), start=1)
    for level, (frame, _) in frames:
        if not frame.f_globals.get("__name__", "").startswith("minitorch."):
            return level
    return 1


class CompiledFunction(Wrapper):
    """What `compile` makes of a function. It may be a method, and threads may share it."""

    def __init__(self, function: Callable[..., Any], name: str | None = None) -> None:
        functools.update_wrapper(self, function, updated=())
        self.function = function
        self._name = name or getattr(function, "__qualname__", type(function).__name__)
        self._variants: list[Variant] = []
        self._has_warned = False

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        # Inside another trace, this makes the function a part of that graph.
        if getattr(_tracing, "is_on", False):
            return self.function(*args, **kwargs)
        try:
            call = Call(args, kwargs)
            with _lock:
                variant = self._variant_for(call)
                plan = variant.plan(call)
        except (Untraceable, RecursionError) as reason:
            self._warn(str(reason))
        else:
            return variant.results[plan].with_outputs(plan(call.inputs))
        return self.function(*args, **kwargs)

    def _variant_for(self, call: Call) -> Variant:
        if not hasattr(_C, "Compiled"):
            raise Untraceable("needs the compiler of chapter 26")
        for variant in self._variants:
            if variant.serves(call):
                return variant
        if len(self._variants) == MAX_VARIANTS:
            raise Untraceable(f"has been traced for {MAX_VARIANTS} other states of what it reads")
        self._variants.append(variant := Variant(self.function, call))
        return variant

    def _warn(self, reason: str) -> None:
        if not self._has_warned:
            self._has_warned = True
            warnings.warn(
                f"compile: `{self._name}` {reason}, so such calls run eagerly. "
                "The results are the same.",
                stacklevel=_levels_to_program(),
            )

    def plans(self) -> list[str]:
        """Returns the text of each plan that has been made, with its fused kernels."""
        return [str(plan) for variant in self._variants for plan in variant.results]

    def __get__(self, instance: object, owner: type | None = None) -> Any:
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self) -> Any:
        # The plans hold this function's own tensors, so a copy starts with none.
        module = sys.modules.get(self.__module__)
        if getattr(module, self._name, None) is self:
            return self._name
        return CompiledFunction, (self.function, self._name)
