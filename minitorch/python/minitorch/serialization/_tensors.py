"""How a tensor appears in a pickle: as a call of one of PyTorch's `_rebuild` functions.

Its storage is outside the pickle, which names it by a *persistent id*.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from .. import _C, _storage
from .._C import Tensor
from .._dtypes import strided
from .._tensor import set_state

#: Takes a storage's bytes and the device that it was saved from, and moves them where they belong.
Relocation = Callable[[Tensor, str], Tensor]

STORAGE_NAMES = {
    _C.bool: "BoolStorage",
    _C.uint8: "ByteStorage",
    _C.int8: "CharStorage",
    _C.int16: "ShortStorage",
    _C.int32: "IntStorage",
    _C.int64: "LongStorage",
    _C.float16: "HalfStorage",
    _C.bfloat16: "BFloat16Storage",
    _C.float32: "FloatStorage",
    _C.float64: "DoubleStorage",
    _C.complex64: "ComplexFloatStorage",
    _C.complex128: "ComplexDoubleStorage",
}


class Storage:
    """A storage's bytes, and the dtype under which the file lists it."""

    __slots__ = ("bytes", "dtype")

    def __init__(self, bytes: Tensor, dtype: _C.dtype) -> None:
        self.bytes = bytes
        self.dtype = dtype


class Global(NamedTuple):
    """How a pickle names a class or a function."""

    module: str
    name: str

    def __str__(self) -> str:
        return f"{self.module}.{self.name}"


def listed(items: Any) -> list[Any]:
    """Checks what a file gives as a list. An expanded tensor can be iterated over too, for ever."""
    if not isinstance(items, list | tuple):
        raise TypeError(f"got a `{type(items).__name__}` in place of a list.")
    return list(items)


def view(
    storage: Storage, offset: int, sizes: Any, strides: Any, dtype: _C.dtype | None = None
) -> Tensor:
    """Returns a tensor on the storage. It is an error if any element would lie outside."""
    dtype = dtype or storage.dtype
    # A storage of the legacy format may be a part of another.
    start = storage.bytes.storage_offset() // dtype.itemsize
    try:
        return storage.bytes._reinterpret(dtype, sizes, strides, start + offset)
    except RuntimeError as error:
        cause = str(error).partition("\n")[0]
        raise RuntimeError(f"load: the file is damaged: {cause}") from None


def _tensor_v2(
    storage: Storage,
    offset: int,
    sizes: Any,
    strides: Any,
    requires_grad: bool,
    hooks: object,
    flags: dict[str, bool] | None = None,
) -> Tensor:
    return _tensor_v3(storage, offset, sizes, strides, requires_grad, hooks, storage.dtype, flags)


def _tensor_v3(
    storage: Storage,
    offset: int,
    sizes: Any,
    strides: Any,
    requires_grad: bool,
    hooks: object,
    dtype: _C.dtype,
    flags: dict[str, bool] | None = None,
) -> Tensor:
    flags = flags or {}
    names = ["_conj"] * bool(flags.get("conj")) + ["_neg_view"] * bool(flags.get("neg"))
    tensor = _storage.with_flags(view(storage, offset, sizes, strides, dtype), names)
    return Tensor._make_subclass(Tensor, tensor, requires_grad)


def _meta_tensor(dtype: _C.dtype, sizes: Any, strides: Any, requires_grad: bool) -> Tensor:
    count = _storage.span(sizes, listed(strides)) if all(listed(sizes)) else 0
    storage = Tensor().new_empty(count, dtype=dtype, device="meta")
    return storage._reinterpret(dtype, sizes, strides, 0).requires_grad_(requires_grad)


def _parameter(data: Tensor, requires_grad: bool, hooks: object, state: Any = None) -> Tensor:
    from ..nn.parameter import Parameter

    parameter = Parameter(data, requires_grad)
    if state:
        set_state(parameter, state)
    return parameter


def _subclass(rebuild: Callable[..., Tensor], cls: type[Tensor], args: Any, state: Any) -> Tensor:
    is_known = any(rebuild is it for it in (_tensor_v2, _tensor_v3, _meta_tensor))
    if not (is_known and isinstance(cls, type) and issubclass(cls, Tensor)):
        raise TypeError("expected a subclass of Tensor, and a function that rebuilds a tensor.")
    plain = rebuild(*listed(args))
    tensor = Tensor._make_subclass(cls, plain, plain.requires_grad)
    if state:
        set_state(tensor, state)
    return tensor


TENSOR_V2 = Global("torch._utils", "_rebuild_tensor_v2")
TENSOR_V3 = Global("torch._utils", "_rebuild_tensor_v3")
META_TENSOR = Global("torch._utils", "_rebuild_meta_tensor_no_storage")
PARAMETER = Global("torch._utils", "_rebuild_parameter")
PARAMETER_WITH_STATE = Global("torch._utils", "_rebuild_parameter_with_state")
LAYOUT = Global("torch.serialization", "_get_layout")
SUBCLASS = Global("torch._tensor", "_rebuild_from_type_v2")

REBUILDERS: dict[Global, Callable[..., object]] = {
    LAYOUT: lambda name: {"torch.strided": strided}[name],
    Global("torch._utils", "_rebuild_tensor"): view,
    TENSOR_V2: _tensor_v2,
    TENSOR_V3: _tensor_v3,
    META_TENSOR: _meta_tensor,
    PARAMETER: _parameter,
    PARAMETER_WITH_STATE: _parameter,
    SUBCLASS: _subclass,
}

#: Of a storage's class we need only the dtype.
STORAGE_CLASSES = {Global("torch.storage", "UntypedStorage"): _C.uint8}
for _dtype, _name in STORAGE_NAMES.items():
    STORAGE_CLASSES[Global("torch", _name)] = _dtype
    STORAGE_CLASSES[Global("torch.cuda", _name)] = _dtype
