"""Which tensors view the same memory, and making copies of them that do too."""

from collections.abc import Hashable, Sequence

from . import _C
from ._C import Tensor
from .ops import aten


def bytes_of(tensor: Tensor) -> Tensor:
    """Returns the whole storage that `tensor` views, as bytes."""
    # Each flag undoes itself.
    stored = with_flags(tensor.detach(), flags(tensor))
    return stored._reinterpret(_C.uint8, [tensor._storage_nbytes], [1], 0)


def identity(tensor: Tensor) -> Hashable | None:
    """Returns a key that all views of one storage have, or None if there is no memory to share."""
    if tensor.data_ptr() == 0:
        return None
    return "storage", tensor._storage_id


def span(sizes: Sequence[int], strides: Sequence[int]) -> int:
    """Counts the elements of a storage from a view's first to its last. The view is not empty."""
    return 1 + sum((size - 1) * stride for size, stride in zip(sizes, strides, strict=True))


def extent(tensor: Tensor) -> range:
    """Returns the positions in the storage from the tensor's first byte to its last."""
    start = tensor.storage_offset()
    stop = start + span(tensor.shape, tensor.stride())
    return range(start * tensor.dtype.itemsize, stop * tensor.dtype.itemsize)


def flags(tensor: Tensor) -> list[str]:
    """Names the view operators that lead from the stored numbers to the tensor's elements."""
    return ["_conj"] * tensor.is_conj() + ["_neg_view"] * tensor.is_neg()


def with_flags(view: Tensor, names: Sequence[str]) -> Tensor:
    view = aten._conj(view) if "_conj" in names else view
    return aten._neg_view(view) if "_neg_view" in names else view


def write(
    values: Tensor, storage: Tensor, strides: Sequence[int], offset: int, flags: Sequence[str] = ()
) -> Tensor:
    """Copies `values` to a view of `storage` with the given layout, and returns the view."""
    view = with_flags(storage._reinterpret(values.dtype, values.shape, strides, offset), flags)
    # `copy_` refuses an expanded tensor, so a repeated element is written once.
    once = tuple(slice(1) if stride == 0 else slice(None) for stride in strides)
    view[once].copy_(values[once])
    return view


def deep_copy(tensor: Tensor, memo: dict[Hashable, object]) -> Tensor:
    """Returns the same view of a copy of the storage. `memo` keeps one copy for each storage."""
    key = identity(tensor)
    # As in PyTorch, the copy of a view from `conj` has memory of its own.
    if key is None or flags(tensor):
        return tensor.detach().clone()
    storage = memo.get(key)
    if not isinstance(storage, Tensor):
        storage = memo[key] = bytes_of(tensor).clone()
    offset = tensor.storage_offset()
    return storage._reinterpret(tensor.dtype, tensor.shape, tensor.stride(), offset)
