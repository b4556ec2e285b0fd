"""`compile`: chapter 26's compiler, for Python functions and modules."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .. import _missing
from ..nn import Module
from ._function import CompiledFunction
from ._module import OptimizedModule

_MODES = (None, "default", "reduce-overhead", "max-autotune", "max-autotune-no-cudagraphs")


def compile(
    model: Callable[..., Any] | None = None,
    *,
    fullgraph: bool = False,
    dynamic: bool | None = None,
    backend: str = "inductor",
    mode: str | None = None,
    options: dict[str, object] | None = None,
    disable: bool = False,
) -> Any:
    """Returns a function or a module with the same results, in which elementwise operators fuse.

    A call that needs gradients runs eagerly. So does one that has a side effect, or reads anything
    that could change unnoticed. The first such call gives a warning with the reason.

    The other arguments tune PyTorch's compiler, and change nothing here.
    """
    if not isinstance(backend, str):
        raise NotImplementedError(
            "compile: minitorch lacks custom back ends.\nLeave `backend` out."
        )
    if mode not in _MODES:
        raise RuntimeError(f"compile: the mode is {mode!r}.\nExpected one of {_MODES}.")
    if model is None:
        return functools.partial(compile, disable=disable)
    if not callable(model):
        raise TypeError(f"compile: got a `{type(model).__name__}`.\nExpected a function or module.")
    if disable:
        return model
    return OptimizedModule(model) if isinstance(model, Module) else CompiledFunction(model)


def is_compiling() -> bool:
    """Returns False even during a trace, so that a plan does what an eager call would."""
    return False


is_dynamo_compiling = is_exporting = is_compiling


def disable(fn: Any = None, recursive: bool = True, *, reason: str | None = None) -> Any:
    """Returns the function as it is, since `compile` finds by itself what it cannot trace."""
    return disable if fn is None else fn


def allow_in_graph(fn: Any) -> Any:
    return fn


def cudagraph_mark_step_begin() -> None:
    """Does nothing, since no result of a plan lies in memory that a later call reuses."""


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
