"""Sharing memory with NumPy, PyTorch and any other library that speaks DLPack."""

# mypy: disable-error-code="misc"

import warnings
from typing import Any

from . import _C
from ._C import Tensor
from ._dtypes import name_of
from ._extend import extends_tensor

DLPACK_VERSION = (1, 0)
DLPACK_CPU, DLPACK_CUDA = 1, 2


def capsule_of(source: Any) -> object:
    try:
        return source.__dlpack__(max_version=DLPACK_VERSION)
    except TypeError:
        # A producer from before version 1.
        return source.__dlpack__()


def from_dlpack(
    ext_tensor: Any, *, device: _C.device | str | None = None, copy: bool | None = None
) -> Tensor:
    """Returns a tensor that shares the memory of another library's array, or of a DLPack capsule.

    Read-only or misaligned memory is copied, with a warning; with `copy=False` it is refused.
    """
    if isinstance(ext_tensor, Tensor):
        require_no_grad(ext_tensor, BufferError)
        tensor, why_copied = ext_tensor.detach(), None
    elif hasattr(ext_tensor, "__dlpack__"):
        tensor, why_copied = _C.from_capsule(capsule_of(ext_tensor))
    elif type(ext_tensor).__name__ == "PyCapsule":
        tensor, why_copied = _C.from_capsule(ext_tensor)
    else:
        raise TypeError(
            f"from_dlpack: got a `{type(ext_tensor).__name__}`.\n"
            "Expected an array that has `__dlpack__`, or a capsule."
        )
    result = tensor.to(device=device, copy=bool(copy))
    if copy is False and (why_copied or result is not tensor):
        raise BufferError(f"the array is {why_copied or 'on another device'}, so it takes a copy.")
    if why_copied and not copy:
        warnings.warn(f"the array is {why_copied}, so the tensor is a copy of it.", stacklevel=2)
    return result


def from_numpy(ndarray: Any) -> Tensor:
    """Returns a tensor that shares a NumPy array's memory, and has its strides."""
    if not any(cls.__name__ == "ndarray" for cls in type(ndarray).__mro__):
        raise TypeError(f"from_numpy: got a `{type(ndarray).__name__}`.\nExpected a NumPy array.")
    _C.dtype_named(ndarray.dtype.name)
    try:
        return from_dlpack(ndarray)
    except BufferError as error:
        raise ValueError(f"from_numpy: {error}\n`minitorch.tensor` copies any array.") from None


def frombuffer(
    buffer: Any, *, dtype: _C.dtype, count: int = -1, offset: int = 0, requires_grad: bool = False
) -> Tensor:
    """Returns a tensor that shares `count` elements of a buffer, from the byte `offset` on."""
    import numpy

    # NumPy lacks some of our dtypes, so the elements go through it as another of their size.
    carrier = "int16" if dtype == _C.bfloat16 else name_of(dtype)
    array = numpy.frombuffer(buffer, carrier, count, offset)
    if array.size == 0:
        raise ValueError("frombuffer: there is no element to read.\nUse `empty(0)`.")
    shared = from_numpy(array)
    return shared._reinterpret(dtype, shared.shape, [1], 0).requires_grad_(requires_grad)


def require_no_grad(tensor: Tensor, error: type[Exception]) -> None:
    if tensor.requires_grad:
        raise error(
            "the tensor requires grad, and autograd could not follow another library's use of it.\n"
            "Share `tensor.detach()`."
        )


class ArrayInterface:
    """Describes a tensor to NumPy, whose array then keeps this object, and the memory, alive."""

    def __init__(self, tensor: Tensor, typestr: str) -> None:
        self.tensor = tensor
        self.__array_interface__ = {
            "version": 3,
            "shape": tuple(tensor.shape),
            "strides": tuple(stride * tensor.dtype.itemsize for stride in tensor.stride()),
            "typestr": typestr,
            "data": (tensor.data_ptr(), False),
        }


@extends_tensor
class Sharing:
    def numpy(self: Tensor, *, force: bool = False) -> Any:
        """Returns an array that shares this tensor's memory. `force` detaches and moves it first."""
        import numpy

        tensor = self.detach().cpu().resolve_conj().resolve_neg() if force else self
        if _C.is_grad_enabled():
            require_no_grad(tensor, RuntimeError)
        if not tensor.is_cpu:
            raise TypeError(f"numpy: the tensor is on {tensor.device}.\nCall `cpu` first.")
        if tensor.is_conj() or tensor.is_neg():
            raise RuntimeError(
                "numpy: NumPy cannot share a view from `conj`.\n"
                "Call `resolve_conj` and `resolve_neg` first, which copy."
            )
        if tensor.dtype == _C.bfloat16:
            raise TypeError("numpy: NumPy has no bfloat16.\nCall `float` first.")
        dtype = numpy.dtype(name_of(tensor.dtype))
        if tensor.numel() == 0:
            return numpy.empty(tensor.shape, dtype)
        if tensor.data_ptr() == 0:
            raise RuntimeError("numpy: a fake tensor has no elements.")
        return numpy.asarray(ArrayInterface(tensor.detach(), dtype.str))

    def __array__(self: Tensor, dtype: Any = None, copy: bool | None = None) -> Any:
        array = self.numpy()
        if copy is False and dtype not in (None, array.dtype):
            raise ValueError(f"converting {self.dtype} to {dtype} takes a copy.")
        return array.astype(dtype or array.dtype, copy=bool(copy))

    def __array_wrap__(self, array: Any, context: Any = None, scalar: bool = False) -> Tensor:
        # As in PyTorch, NumPy's booleans come back as bytes.
        return from_numpy(array.astype("uint8") if array.dtype == bool else array)

    @property
    def __array_priority__(self) -> int:
        """Makes `np.float32(2) * tensor` ask the tensor."""
        return 1000

    def __dlpack_device__(self: Tensor) -> tuple[int, int]:
        if self.is_meta:
            raise BufferError("a meta tensor has no memory to share.")
        return (DLPACK_CUDA, self.device.index or 0) if self.is_cuda else (DLPACK_CPU, 0)

    def __dlpack__(
        self: Tensor,
        *,
        stream: int | None = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any:
        """Returns a capsule. The elements are ready by then, whatever the consumer's `stream`."""
        require_no_grad(self, BufferError)
        tensor = self.clone() if copy else self
        if dl_device not in (None, self.__dlpack_device__()):
            if dl_device != (DLPACK_CPU, 0) or copy is False:
                raise BufferError(f"a tensor on {self.device} cannot be lent to {dl_device}.")
            tensor = tensor.cpu()
        return tensor._to_capsule(max_version is not None and max_version[0] >= DLPACK_VERSION[0])
