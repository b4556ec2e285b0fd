"""How a loss combines its elements: `"none"` keeps each, and `"mean"` and `"sum"` give one."""

from __future__ import annotations

import warnings

from minitorch import Tensor

_NUMBERS = {"none": 0, "mean": 1, "sum": 2}


def chosen(size_average: bool | None, reduce: bool | None, reduction: str) -> str:
    """Returns `reduction`, unless the two older arguments are given, which override it."""
    if size_average is None and reduce is None:
        return reduction
    reduction = "mean" if size_average is None or size_average else "sum"
    if reduce is not None and not reduce:
        reduction = "none"
    warnings.warn(
        f"`size_average` and `reduce` are deprecated. Pass reduction={reduction!r}.", stacklevel=3
    )
    return reduction


def checked(reduction: str) -> str:
    if reduction not in _NUMBERS:
        raise ValueError(f"the reduction is {reduction!r}.\nExpected 'mean', 'sum' or 'none'.")
    return reduction


def get_enum(reduction: str) -> int:
    """Returns the number that an operator takes for a reduction."""
    return _NUMBERS[checked(reduction)]


def applied(losses: Tensor, reduction: str) -> Tensor:
    if checked(reduction) == "none":
        return losses
    return losses.mean() if reduction == "mean" else losses.sum()
