"""Conversions that the distributions share."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, TypeVar

import minitorch as torch
from minitorch import Tensor

Value = TypeVar("Value")


class lazy_property(cached_property[Value]):
    """A property that is computed once. It is recorded even if it is first read in `no_grad`."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        super().__init__(torch.enable_grad()(compute))


def broadcast_all(*values: Tensor | float) -> tuple[Tensor, ...]:
    """Broadcasts tensors and numbers. The numbers take the dtype and device of the first tensor."""
    for value in values:
        if not isinstance(value, Tensor | int | float):
            raise ValueError(f"got a `{type(value).__name__}`.\nExpected a tensor or a number.")  # noqa: TRY004
    model = next((value for value in values if isinstance(value, Tensor)), torch.empty(()))
    tensors = [it if isinstance(it, Tensor) else model.new_full((), it) for it in values]
    return torch.broadcast_tensors(*tensors)


def clamp_probs(probs: Tensor) -> Tensor:
    """Keeps probabilities away from 0 and 1, so that their logarithms are finite."""
    eps = torch.finfo(probs.dtype).eps
    return probs.clamp(eps, 1 - eps)


def logits_to_probs(logits: Tensor, is_binary: bool = False) -> Tensor:
    return logits.sigmoid() if is_binary else logits.softmax(-1)


def probs_to_logits(probs: Tensor, is_binary: bool = False) -> Tensor:
    probs = clamp_probs(probs)
    return probs.log() - (-probs).log1p() if is_binary else probs.log()


def _sum_rightmost(value: Tensor, dim: int) -> Tensor:
    """Sums along the last `dim` dimensions."""
    return value.sum(tuple(range(-dim, 0))) if dim else value


def _standard_normal(shape: torch.Size, dtype: torch.dtype, device: torch.device) -> Tensor:
    return torch.randn(shape, dtype=dtype, device=device)


def _softplus(x: Tensor) -> Tensor:
    return x.logaddexp(x.new_zeros(()))


def _only_one(probs: Value | None, logits: Value | None) -> tuple[str, Value]:
    """Returns the name and the value of the one that was given."""
    if probs is not None and logits is None:
        return "probs", probs
    if logits is not None and probs is None:
        return "logits", logits
    raise ValueError("got both `probs` and `logits`, or neither.\nPass exactly one.")
