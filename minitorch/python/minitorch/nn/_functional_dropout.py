"""Dropout and its relatives. `functional` exports these."""

from __future__ import annotations

import warnings

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import aten


def _check_probability(p: float) -> None:
    if not 0 <= p <= 1:
        raise ValueError(f"dropout: p is {p}.\nExpected a probability, from 0 to 1.")


def _drop(
    operator: str, input: Tensor, p: float, training: bool, inplace: bool, is_batched: bool = True
) -> Tensor:
    _check_probability(p)
    if not training or p == 0:
        return input
    function = getattr(aten, operator)
    dropped: Tensor = function(input, p, True) if is_batched else function(input[None], p, True)[0]
    return input.copy_(dropped) if inplace else dropped


@_overridable
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    return _drop("dropout", input, p, training, inplace)


@_overridable
def dropout1d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Zeroes whole channels of `[n, c, l]` or `[c, l]`."""
    if input.dim() not in (2, 3):
        raise RuntimeError(
            f"dropout1d: the input has sizes {list(input.shape)}.\nExpected [n, c, l] or [c, l]."
        )
    return _drop("feature_dropout", input, p, training, inplace, is_batched=input.dim() == 3)


@_overridable
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Zeroes whole channels of `[n, c, h, w]`."""
    if input.dim() != 4:
        warnings.warn(
            f"dropout2d: the input has sizes {list(input.shape)}, and is taken for [n, c, ...]. "
            "Expected [n, c, h, w].",
            stacklevel=2,
        )
    return _drop("feature_dropout", input, p, training, inplace)


@_overridable
def dropout3d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """Zeroes whole channels of `[n, c, d, h, w]` or `[c, d, h, w]`."""
    if input.dim() not in (4, 5):
        warnings.warn(
            f"dropout3d: the input has sizes {list(input.shape)}, and is taken for [c, ...]. "
            "Expected [n, c, d, h, w] or [c, d, h, w].",
            stacklevel=2,
        )
    return _drop("feature_dropout", input, p, training, inplace, is_batched=input.dim() == 5)


@_overridable
def alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """The dropout that goes with `selu`: it keeps a mean of 0 and a variance of 1."""
    return _drop("alpha_dropout", input, p, training, inplace)


@_overridable
def feature_alpha_dropout(
    input: Tensor, p: float = 0.5, training: bool = False, inplace: bool = False
) -> Tensor:
    """Like `alpha_dropout`, but drops whole channels of `[n, c, ...]`."""
    return _drop("feature_alpha_dropout", input, p, training, inplace)
