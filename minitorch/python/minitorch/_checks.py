"""Assertions that PyTorch's tracers understand. Libraries use them in place of `assert`."""

from collections.abc import Callable


def _assert(condition: object, message: str) -> None:
    if not condition:
        raise AssertionError(message)


def _check(cond: bool, message: Callable[[], str] | None = None) -> None:
    if not cond:
        raise RuntimeError(message() if message else "_check: the condition is false.")
