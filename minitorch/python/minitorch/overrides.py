"""The `__torch_function__` protocol, by which an argument takes over a call.

The extension module notices such an argument (`src/torch_function.rs`), and hands the call to this one.
"""

import functools
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from . import _C, _missing

__all__ = [
    "handle_torch_function",
    "has_torch_function",
    "has_torch_function_unary",
    "has_torch_function_variadic",
    "is_tensor_like",
]

_Function = TypeVar("_Function", bound=Callable[..., Any])

has_torch_function_unary = _C.has_torch_function


def has_torch_function(relevant_args: Iterable[object]) -> bool:
    """Returns whether any of the arguments would take over a call."""
    return any(map(_C.has_torch_function, relevant_args))


def has_torch_function_variadic(*relevant_args: object) -> bool:
    return has_torch_function(relevant_args)


def is_tensor_like(inp: object) -> bool:
    return hasattr(type(inp), "__torch_function__")


def handle_torch_function(
    public_api: Callable[..., Any], relevant_args: Iterable[object], /, *args: Any, **kwargs: Any
) -> Any:
    """Asks each class among `relevant_args` for the result of `public_api(*args, **kwargs)`."""
    overriders = _in_order(relevant_args)
    types = tuple(map(type, overriders))
    for overrider in overriders:
        result = overrider.__torch_function__(public_api, types, args, kwargs)
        if result is not NotImplemented:
            return result
    name = getattr(public_api, "__name__", public_api)
    raise TypeError(
        f"{name}: the `__torch_function__` of {[it.__name__ for it in types]} returned "
        "NotImplemented.\nHandle this function there, or pass plain tensors."
    )


def _in_order(args: Iterable[object]) -> list[Any]:
    """Returns one argument of each overriding class: from left to right, but a subclass first."""
    ordered: list[Any] = []
    for arg in args:
        if not _C.has_torch_function(arg) or type(arg) in map(type, ordered):
            continue
        bases = [place for place, other in enumerate(ordered) if isinstance(arg, type(other))]
        ordered.insert(bases[0] if bases else len(ordered), arg)
    return ordered


def _dispatch(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any] | None
) -> Any:
    kwargs = kwargs or {}
    relevant: list[object] = []
    for arg in (*args, *kwargs.values()):
        relevant += arg if isinstance(arg, list | tuple) else [arg]
    return handle_torch_function(function, relevant, *args, **kwargs)


def _overridable(function: _Function) -> _Function:
    """Makes a function that is written in Python follow the protocol, as the operators do."""
    return cast(_Function, functools.update_wrapper(_C.Overridable(function), function))


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
