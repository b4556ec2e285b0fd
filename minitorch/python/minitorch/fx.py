"""Tracing into a graph of Python calls, which minitorch lacks. Libraries mark functions for it."""

from typing import TYPE_CHECKING, TypeVar

from . import _missing

_Marked = TypeVar("_Marked")


def wrap(fn_or_name: _Marked) -> _Marked:
    """Tells a tracer not to look inside a function. Outside a trace that changes nothing."""
    return fn_or_name


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
