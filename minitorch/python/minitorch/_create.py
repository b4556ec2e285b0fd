"""Tensors from data."""

import sys
from math import e, inf, nan, pi
from typing import Any, TypeGuard

from . import _C, _sharing
from ._C import Tensor

__all__ = ["as_tensor", "e", "inf", "is_inference", "is_tensor", "nan", "newaxis", "pi", "tensor"]

newaxis = None

Device = _C.device | str | int | None


def is_array(data: object) -> TypeGuard[Any]:
    numpy = sys.modules.get("numpy")
    return numpy is not None and isinstance(data, numpy.ndarray)


def tensor(
    data: Any,
    *,
    dtype: _C.dtype | None = None,
    device: Device = None,
    requires_grad: bool = False,
    pin_memory: bool = False,
) -> Tensor:
    """Copies a number, nested lists, an array or a tensor into a new leaf."""
    dtype = None if dtype is None else _C.as_dtype(dtype)
    if isinstance(data, Tensor):
        result = Tensor._make_subclass(Tensor, data).to(dtype=dtype, copy=True)
    elif is_array(data):
        native = data.astype(data.dtype.newbyteorder("="), order="K")
        result = _sharing.from_numpy(native).to(dtype=dtype)
    else:
        result = _C.from_nested(data, dtype)
    if device is None and not isinstance(data, Tensor):
        device = _C.get_default_device()
    if device is not None and device != result.device:
        result = result.to(device)
    return result.requires_grad_(requires_grad)


def as_tensor(data: Any, dtype: _C.dtype | None = None, device: Device = None) -> Tensor:
    """Like `tensor`, but shares the memory of a tensor or an array where it can."""
    if is_array(data):
        data = _sharing.from_numpy(data)
        device = _C.get_default_device() if device is None else device
    if isinstance(data, Tensor):
        return data.to(device=device, dtype=dtype)
    return tensor(data, dtype=dtype, device=device)


def is_tensor(obj: object) -> TypeGuard[Tensor]:
    return isinstance(obj, Tensor)


def is_inference(input: Tensor) -> bool:
    return input.is_inference()
