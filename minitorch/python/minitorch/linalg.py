"""The part of `torch.linalg` that minitorch has."""

# mypy: disable-error-code="no-any-return"

from collections.abc import Sequence
from typing import TYPE_CHECKING

from . import _C, _missing
from ._C import Tensor
from .ops import aten
from .overrides import _overridable

__all__ = [
    "cross",
    "diagonal",
    "matmul",
    "matrix_norm",
    "multi_dot",
    "norm",
    "vecdot",
    "vector_norm",
]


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
    return aten.linalg_vector_norm(x, ord, dim, keepdim, dtype=dtype, out=out)


@_overridable
def matrix_norm(
    input: Tensor,
    ord: float | str = "fro",
    dim: Sequence[int] = (-2, -1),
    keepdim: bool = False,
    *,
    dtype: _C.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Computes a norm of order "fro", ±1 or ±inf for each matrix."""
    return aten.linalg_matrix_norm(input, ord, dim, keepdim, dtype=dtype, out=out)


@_overridable
def norm(
    input: Tensor,
    ord: float | str | None = None,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    *,
    dtype: _C.dtype | None = None,
    out: Tensor | None = None,
) -> Tensor:
    """Computes `vector_norm` along one dimension, or `matrix_norm` along two."""
    return aten.linalg_norm(input, ord, dim, keepdim, dtype=dtype, out=out)


@_overridable
def cross(input: Tensor, other: Tensor, *, dim: int = -1, out: Tensor | None = None) -> Tensor:
    """Computes cross products along a dimension of size 3."""
    return aten.linalg_cross(input, other, dim=dim, out=out)


@_overridable
def diagonal(A: Tensor, *, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Returns a view of a diagonal of each matrix."""
    return aten.diagonal(A, offset, dim1, dim2)


@_overridable
def matmul(input: Tensor, other: Tensor, *, out: Tensor | None = None) -> Tensor:
    return aten.matmul(input, other, out=out)


@_overridable
def multi_dot(tensors: Sequence[Tensor], *, out: Tensor | None = None) -> Tensor:
    """Multiplies a chain of matrices in the order that takes the fewest operations."""
    return aten.linalg_multi_dot(tensors, out=out)


@_overridable
def vecdot(x: Tensor, y: Tensor, *, dim: int = -1, out: Tensor | None = None) -> Tensor:
    """Computes `sum(conj(x) * y)` along one dimension."""
    return aten.linalg_vecdot(x, y, dim=dim, out=out)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _missing.attribute(__name__, name)
