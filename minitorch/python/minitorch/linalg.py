"""The part of `torch.linalg` that minitorch has."""

# mypy: disable-error-code="no-any-return"

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _C, _missing
from ._C import Tensor
from .ops import aten
from .overrides import _overridable

__all__ = [
    "cholesky",
    "cholesky_ex",
    "cross",
    "det",
    "diagonal",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "multi_dot",
    "norm",
    "qr",
    "slogdet",
    "solve",
    "solve_triangular",
    "svdvals",
    "vecdot",
    "vector_norm",
]

# In PyTorch this is a subclass, which a singular or an indefinite matrix raises.
LinAlgError = RuntimeError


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
    """Computes a norm of order "fro", "nuc", ±1, ±2 or ±inf for each matrix."""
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


@_overridable
def matrix_power(input: Tensor, n: int, *, out: Tensor | None = None) -> Tensor:
    """Multiplies each matrix, or for a negative `n` its inverse, by itself."""
    return aten.linalg_matrix_power(input, n, out=out)


@_overridable
def solve(A: Tensor, B: Tensor, *, left: bool = True, out: Tensor | None = None) -> Tensor:
    """Solves `A @ X = B`, or `X @ A = B` if not `left`."""
    return aten.linalg_solve(A, B, left=left, out=out)


@_overridable
def solve_triangular(
    input: Tensor,
    B: Tensor,
    *,
    upper: bool,
    left: bool = True,
    unitriangular: bool = False,
    out: Tensor | None = None,
) -> Tensor:
    """Like `solve`, but reads only one triangle of `input`."""
    return aten.linalg_solve_triangular(
        input, B, upper=upper, left=left, unitriangular=unitriangular, out=out
    )


@_overridable
def inv(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Inverts each matrix."""
    return aten.linalg_inv(A, out=out)


@_overridable
def det(A: Tensor, *, out: Tensor | None = None) -> Tensor:
    """Computes the determinant of each matrix."""
    return aten.linalg_det(A, out=out)


@_overridable
def slogdet(A: Tensor) -> Any:
    """Returns the `sign` of each determinant, and `logabsdet`, the logarithm of its magnitude."""
    return aten.linalg_slogdet(A)


@_overridable
def cholesky(input: Tensor, *, upper: bool = False, out: Tensor | None = None) -> Tensor:
    """Finds the lower triangular `L` for which `L @ L.mH` is `input`, or else its adjoint."""
    return aten.linalg_cholesky(input, upper=upper, out=out)


@_overridable
def cholesky_ex(input: Tensor, *, upper: bool = False, check_errors: bool = False) -> Any:
    """Returns `L`, and an `info` that is 0 for each matrix that is positive definite."""
    return aten.linalg_cholesky_ex(input, upper=upper, check_errors=check_errors)


@_overridable
def qr(A: Tensor, mode: str = "reduced") -> Any:
    """Returns a `Q` with orthonormal columns and an upper triangular `R`, whose product is `A`."""
    return aten.linalg_qr(A, mode)


@_overridable
def svdvals(A: Tensor, *, driver: str | None = None, out: Tensor | None = None) -> Tensor:
    """Computes the singular values of each matrix, the largest first."""
    return aten.linalg_svdvals(A, driver=driver, out=out)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
