"""Functions whose Python signature is not a schema's, as in PyTorch's `torch/functional.py`.

Each only rearranges its arguments, or asks about sizes and dtypes. The table's operators compute.
"""

# mypy: disable-error-code="misc, no-any-return"

from collections.abc import Sequence
from typing import Any, Literal, overload

from . import _C
from ._C import Tensor
from ._extend import extends_tensor
from ._size import Size
from .ops import aten
from .overrides import _overridable

__all__ = ["broadcast_shapes", "broadcast_tensors", "nonzero", "norm", "numel", "result_type"]

Dims = int | Sequence[int] | None


def broadcast_shapes(*shapes: int | Sequence[int]) -> Size:
    tensors = [aten.empty(shape, device="meta") for shape in ((), *shapes)]
    return aten.broadcast_tensors(tensors)[0].shape


@_overridable
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    return aten.broadcast_tensors(tensors)


@_overridable
def result_type(tensor: Tensor | complex, other: Tensor | complex) -> _C.dtype:
    """Returns the dtype in which the two would be multiplied, by asking `mul` on Meta."""

    def stand_in(x: Tensor | complex) -> Tensor | complex:
        return x.new_empty([1] * x.dim(), device="meta") if isinstance(x, Tensor) else x

    return aten.mul(stand_in(tensor), stand_in(other)).dtype


@_overridable
def numel(input: Tensor) -> int:
    return Tensor.numel(input)


@overload
def nonzero(
    input: Tensor, *, as_tuple: Literal[False] = False, out: Tensor | None = None
) -> Tensor: ...
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
@_overridable
def nonzero(input: Tensor, *, as_tuple: bool = False, out: Tensor | None = None) -> Any:
    """Lists the positions of the elements that are not zero: as rows, or in a vector a dimension."""
    return (aten.nonzero_numpy if as_tuple else aten.nonzero)(input, out=out)


@_overridable
def norm(
    input: Tensor,
    p: float | str | None = "fro",
    dim: Dims = None,
    keepdim: bool = False,
    out: Tensor | None = None,
    dtype: _C.dtype | None = None,
) -> Tensor:
    """Computes `linalg.vector_norm` of order `p`. The Frobenius norm, `"fro"`, is that of order 2."""
    if p == "nuc":
        return aten.linalg_norm(input, p, dim, keepdim, dtype=dtype, out=out)
    if isinstance(p, str) and (p != "fro" or (isinstance(dim, Sequence) and len(dim) > 2)):
        raise RuntimeError(
            f"norm: got p={p!r} and dim={dim}.\n"
            "Expected a number, or 'fro' or 'nuc' along at most two dimensions."
        )
    order = 2 if p is None or isinstance(p, str) else p
    return aten.linalg_vector_norm(input, order, dim, keepdim, dtype=dtype, out=out)


@extends_tensor
class Spellings:
    @overload
    def nonzero(self: Tensor, *, as_tuple: Literal[False] = False) -> Tensor: ...
    @overload
    def nonzero(self: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
    def nonzero(self: Tensor, *, as_tuple: bool = False) -> Any:
        return aten.nonzero_numpy(self) if as_tuple else aten.nonzero(self)

    def norm(
        self: Tensor,
        p: float | str | None = "fro",
        dim: Dims = None,
        keepdim: bool = False,
        dtype: _C.dtype | None = None,
    ) -> Tensor:
        return norm(self, p, dim, keepdim, dtype=dtype)

    def polygamma(self: Tensor, n: int) -> Tensor:
        return aten.polygamma(n, self)

    def where(self: Tensor, condition: Tensor, other: Tensor | complex) -> Tensor:
        """Takes this tensor's elements where `condition` holds, and those of `other` elsewhere."""
        return aten.where(condition, self, other)
