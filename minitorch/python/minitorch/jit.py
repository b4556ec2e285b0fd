"""TorchScript, which minitorch lacks. Code that is marked for it runs as ordinary Python."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar
from typing import Final as Final

from . import _missing

_Marked = TypeVar("_Marked")


def is_scripting() -> bool:
    return False


def is_tracing() -> bool:
    return False


def script(obj: _Marked) -> _Marked:
    """Returns the function or module itself, as PyTorch does with `PYTORCH_JIT=0`."""
    return obj


export = unused = interface = script_if_tracing = _script_if_tracing = _overload_method = script


def ignore(drop: Callable[..., Any] | bool = False) -> Any:
    return drop if callable(drop) else script


def annotate(the_type: object, the_value: _Marked) -> _Marked:
    return the_value


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
