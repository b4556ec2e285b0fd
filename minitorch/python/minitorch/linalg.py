"""The part of `torch.linalg` that minitorch has."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _C, _missing
from ._C import Tensor
from .ops import aten
from .overrides import _overridable

__all__ = ["vector_norm"]


@_overridable
def vector_norm(
    x: Tensor,
    ord: float = 2,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: _C.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Computes `sum(abs(x) ** ord) ** (1 / ord)` along some dimensions, or over all the elements."""
    result: Tensor = aten.linalg_vector_norm(x, ord, dim, keepdim, dtype=dtype, out=out)
    return result


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _missing.attribute(__name__, name)
