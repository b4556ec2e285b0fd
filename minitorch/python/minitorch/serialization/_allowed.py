"""What a file may use without being trusted. None of it runs code, or makes more than the file holds."""

import re
import sys
from collections import Counter, OrderedDict
from collections.abc import Callable
from typing import Any

from .. import _C, _dtypes, _legacy
from .._C import Tensor
from .._size import Size
from .._tensor import set_state
from . import _tensors
from ._tensors import Global, listed

_MOST_PARTS_OF_A_KEY = 1000


def key(value: Any) -> Any:
    """Returns a value that is about to be hashed, unless that could take for ever.

    A few bytes of a pickle can make a tuple that holds another twice, and so on a hundred times.
    """
    waiting = [value]
    for _ in range(_MOST_PARTS_OF_A_KEY):
        part = waiting.pop()
        if isinstance(part, tuple):
            waiting += part[:_MOST_PARTS_OF_A_KEY]
        if not waiting:
            return value
    raise ValueError(f"a key has more than {_MOST_PARTS_OF_A_KEY} parts.")


def _bytes(data: bytes = b"") -> bytes:
    # `bytes(10**12)` would allocate a terabyte.
    if not isinstance(data, bytes):
        raise TypeError(f"got a `{type(data).__name__}` in place of bytes.")
    return data


def _encode(text: str, encoding: str) -> bytes:
    """Protocol 2 has no instruction for bytes, and writes them as a call of `codecs.encode`."""
    if encoding not in ("latin1", "latin-1"):
        raise ValueError("bytes are not encoded as Latin-1.")
    return str.encode(text, "latin-1")


def _array_dtype(code: str, align: object = False, copy: object = True) -> Any:
    import numpy

    # An array of objects holds pointers, and a file must not choose those.
    if not (isinstance(code, str) and re.fullmatch(r"[biufc]\d\d?", code)):
        raise ValueError("it holds a NumPy array of something other than numbers.")
    return numpy.dtype(code, copy=True)


def _empty_array(*placeholders: object) -> Any:
    import numpy

    return numpy.empty(0, "uint8")


def _array_scalar(dtype: Any, data: bytes) -> Any:
    import numpy

    if not isinstance(dtype, numpy.dtype):
        raise TypeError("a NumPy number has no dtype.")
    return numpy.frombuffer(_bytes(data), dtype)[0]


def _parameter_class() -> type[Tensor]:
    from ..nn.parameter import Parameter

    return Parameter


def _old_parameter(data: Tensor | None = None, requires_grad: bool = True) -> Tensor:
    return _parameter_class()(data, requires_grad)


_MAKERS: dict[Global, Callable[..., Any]] = {
    Global("_codecs", "encode"): _encode,
    Global("builtins", "bytearray"): lambda data=b"": bytearray(_bytes(data)),
    Global("builtins", "bytes"): _bytes,
    Global("builtins", "complex"): complex,
    Global("builtins", "frozenset"): lambda items=(): frozenset(map(key, listed(items))),
    Global("builtins", "set"): lambda items=(): set(map(key, listed(items))),
    Global("collections", "Counter"): lambda counts: Counter(dict.copy(counts)),
    Global("collections", "OrderedDict"): lambda pairs=(): OrderedDict(
        (key(name), value) for name, value in listed(pairs)
    ),
    Global("numpy", "dtype"): _array_dtype,
    Global("numpy._core.multiarray", "_reconstruct"): _empty_array,
    Global("numpy._core.multiarray", "scalar"): _array_scalar,
    Global("numpy.core.multiarray", "_reconstruct"): _empty_array,
    Global("numpy.core.multiarray", "scalar"): _array_scalar,
    Global("torch", "Size"): lambda sizes: Size(listed(sizes)),
    Global("torch", "device"): _C.device,
    Global("torch.nn.parameter", "Parameter"): _old_parameter,
    **_tensors.REBUILDERS,
}

# These may be passed to a function, but not called.
_CONSTANTS: dict[Global, object] = {
    Global("numpy", "ndarray"): "ndarray",
    Global("torch", "Tensor"): Tensor,
    **{Global("torch", _dtypes.name_of(dtype)): dtype for dtype in _tensors.STORAGE_NAMES},
    **_tensors.STORAGE_CLASSES,
}
for _name, _kind in _legacy.BY_NAME.items():
    for _module in ("torch", "torch.cuda"):
        _CONSTANTS[Global(_module, _name.removeprefix("torch."))] = _kind
for _format in (_C.channels_last, _C.contiguous_format, _C.preserve_format):
    _CONSTANTS[Global(*repr(_format).split("."))] = _format


def find(name: Global) -> object | None:
    return _MAKERS.get(name) or _CONSTANTS.get(name)


def maker_of(function: object) -> Callable[..., Any] | None:
    return next((maker for maker in _MAKERS.values() if maker is function), None)


def build(target: Any, state: Any) -> bool:
    """Gives an object its state, and returns whether it is of a kind for which that is safe."""
    numpy = sys.modules.get("numpy")
    if type(target) is OrderedDict:
        # A `state_dict` keeps its modules' versions in an attribute.
        vars(target).update(dict.copy(state))
    elif isinstance(target, Tensor) and isinstance(state, tuple) and len(state) == 5:
        # Before version 0.4, a parameter was made empty and then given its tensor.
        data, _grad, _hooks, requires_grad, _volatile = state
        target._become(Tensor._make_subclass(Tensor, data, requires_grad))
    elif isinstance(target, Tensor):
        set_state(target, state)
    elif numpy and isinstance(target, numpy.dtype):
        # The rest of the state could turn numbers into pointers.
        target.__setstate__((3, state[1], None, None, None, -1, -1, 0))
    elif numpy and type(target) is numpy.ndarray:
        version, shape, dtype, is_fortran, data = listed(state)
        data = data.encode("latin-1") if isinstance(data, str) else _bytes(data)
        target.__setstate__((version, shape, dtype, is_fortran, data))
    else:
        return False
    return True
