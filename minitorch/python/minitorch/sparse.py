"""Sparse matrices in coordinate (COO) format, enough to multiply by a graph's adjacency matrix.

In PyTorch, sparsity is a layout of `Tensor`, with kernels of its own. Our tensors are all strided,
so a sparse matrix is an object that holds two of them, and `__torch_function__` lends it `mm`.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _C, _legacy, _missing, _operators
from ._C import Tensor
from ._create import as_tensor
from ._size import Size


class SparseMatrix:
    """Holds `values[n]` at row `indices[0, n]` and column `indices[1, n]`. Duplicates add up."""

    is_sparse = True

    def __init__(self, indices: Tensor, values: Tensor, shape: Size) -> None:
        self._places = indices
        self._elements = values
        self.shape = shape
        self.dtype = values.dtype
        self.device = values.device

    def size(self, dim: int | None = None) -> Size | int:
        return self.shape if dim is None else self.shape[dim]

    def t(self) -> SparseMatrix:
        return SparseMatrix(self._places.flip(0), self._elements, Size(self.shape[::-1]))

    def to(self, *args: Any, **kwargs: Any) -> SparseMatrix:
        return self._with_values(self._elements.to(*args, **kwargs))

    def cuda(self, *args: Any, **kwargs: Any) -> SparseMatrix:
        return self._with_values(self._elements.cuda(*args, **kwargs))

    def cpu(self) -> SparseMatrix:
        return self.to("cpu")

    def _with_values(self, values: Tensor) -> SparseMatrix:
        return SparseMatrix(self._places.to(values.device), values, self.shape)

    def to_dense(self) -> Tensor:
        zeros = self._elements.new_zeros(self.shape)
        return zeros.index_put(self._places.unbind(), self._elements, accumulate=True)

    def mm(self, mat2: Tensor) -> Tensor:
        """Multiplies by a dense matrix: each value scales one row of it, and adds that to a row."""
        if not isinstance(mat2, Tensor):
            raise NotImplementedError(_lacks(f"a second operand of type {type(mat2).__name__}"))
        if mat2.dim() != 2 or mat2.shape[0] != self.shape[1] or mat2.dtype != self.dtype:
            raise RuntimeError(
                f"mm: cannot multiply a sparse {self.dtype} {[*self.shape]} by a {mat2.dtype} "
                f"{[*mat2.shape]}.\nExpected [n, k] by [k, m], of one dtype."
            )
        rows, columns = self._places.unbind()
        is_half = self.dtype in (_C.float16, _C.bfloat16)
        dense = mat2.float() if is_half else mat2
        terms = self._elements.unsqueeze(1) * dense.index_select(0, columns)
        zeros = terms.new_zeros(self.shape[0], mat2.shape[1])
        return zeros.index_add(0, rows, terms).to(self.dtype)

    matmul = __matmul__ = mm

    @classmethod
    def __torch_function__(
        cls, function: Any, types: object, args: Sequence[Any] = (), kwargs: object = None
    ) -> Tensor:
        is_product = function in (_operators.mm, _operators.matmul)
        if is_product and not kwargs and isinstance(args[0], cls):
            return args[0].mm(*args[1:])
        raise NotImplementedError(_lacks(f"this call of `{function.__name__}`"))

    def __eq__(self, other: object) -> bool:
        raise NotImplementedError(_lacks("`==`"))

    __hash__ = object.__hash__

    def __repr__(self) -> str:
        return f"SparseMatrix(indices={self._places}, values={self._elements}, size={self.shape})"

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            raise _missing.attribute("A sparse matrix", name)


def _lacks(feature: str) -> str:
    return f"minitorch lacks {feature} for a sparse matrix.\nCall `to_dense` first."


def sparse_coo_tensor(
    indices: Any,
    values: Any,
    size: Sequence[int] | None = None,
    *,
    dtype: _C.dtype | None = None,
    device: _C.device | str | int | None = None,
) -> SparseMatrix:
    """Makes a sparse matrix. Without a `size`, it is the smallest that holds the indices."""
    values = as_tensor(values, dtype, device)
    indices = as_tensor(indices, _C.int64, values.device)
    if indices.dim() != 2 or indices.shape[1:] != values.shape[:1]:
        raise RuntimeError(
            f"sparse_coo_tensor: got indices of size {[*indices.shape]} and values of size "
            f"{[*values.shape]}.\nExpected [2, n] and [n]."
        )
    if len(indices) != 2 or values.dim() != 1:
        raise NotImplementedError("minitorch lacks sparse tensors other than matrices of numbers.")
    is_empty = len(values) == 0
    needed = [0, 0] if is_empty else (indices.amax(1) + 1).tolist()
    shape = Size(needed if size is None else size)
    fits = len(shape) == 2 and shape[0] >= needed[0] and shape[1] >= needed[1]
    if not fits or (indices < 0).any():
        raise RuntimeError(
            f"sparse_coo_tensor: the indices do not fit the size {[*shape]}.\n"
            f"Expected no negative index, and a size of at least {needed}."
        )
    return SparseMatrix(indices, values, shape)


def spmm(input: SparseMatrix | Tensor, mat2: Tensor) -> Tensor:
    """Multiplies a matrix, which may be sparse, by a dense one."""
    return input.mm(mat2)


mm = spmm


def FloatTensor(indices: Tensor, values: Tensor, size: Sequence[int] | None = None) -> SparseMatrix:
    """The older spelling of `sparse_coo_tensor`, for `float32` values on the CPU."""
    return sparse_coo_tensor(indices, _legacy.FloatTensor(values), size)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
