"""`FloatTensor` and its kin: the classes by which older scripts name a dtype."""

from typing import Any

from . import _C
from ._C import Tensor
from ._create import as_tensor, is_array, tensor
from ._dtypes import name_of
from ._size import Size
from .ops import aten

# fmt: off
__all__ = [
    "BFloat16Tensor", "BoolTensor", "ByteTensor", "CharTensor", "DoubleTensor", "FloatTensor",
    "HalfTensor", "IntTensor", "LongTensor", "ShortTensor",
]
# fmt: on

BY_NAME: dict[str, "TensorType"] = {}


class TensorType(type):
    """Called with sizes or with data, such a class makes a plain `Tensor` on its kind of device.

    Called with a tensor of its own type, it makes a view. It shares an array of its own type.
    """

    dtype: _C.dtype
    device_type: str

    def __call__(cls, *args: Any) -> Any:
        if len(args) == 1 and isinstance(args[0], Tensor):
            if not isinstance(args[0], cls):
                raise TypeError(f"{cls.__name__}: got a {type_of(args[0])}.\nConvert it with `to`.")
            return Tensor(args[0])
        if len(args) == 1 and not (isinstance(args[0], Size) or is_size(args[0])):
            is_shared = is_array(args[0]) and args[0].dtype.name == name_of(cls.dtype)
            return (as_tensor if is_shared else tensor)(
                args[0], dtype=cls.dtype, device=cls.device_type
            )
        return aten.empty(*args or (0,), dtype=cls.dtype, device=cls.device_type)

    def __instancecheck__(cls, x: object) -> bool:
        return isinstance(x, Tensor) and x.dtype == cls.dtype and x.device.type == cls.device_type


def define(name: str, dtype: _C.dtype) -> TensorType:
    members = {"dtype": dtype, "device_type": "cpu", "__module__": "minitorch"}
    BY_NAME[f"torch.{name}"] = kind = TensorType(name, (), members)
    return kind


def on_gpu(kind: TensorType) -> TensorType:
    members = {"dtype": kind.dtype, "device_type": "cuda", "__module__": "minitorch.cuda"}
    return TensorType(kind.__name__, (), members)


def in_default_dtype(*args: Any) -> Any:
    """Does the work of `Tensor(*args)`."""
    return next(it for it in BY_NAME.values() if it.dtype == _C.get_default_dtype())(*args)


def is_size(x: object) -> bool:
    return hasattr(x, "__index__") and not hasattr(x, "__len__")


def type_of(x: Tensor) -> str:
    names = {kind.dtype: name.removeprefix("torch.") for name, kind in BY_NAME.items()}
    names |= {_C.complex64: "ComplexFloatTensor", _C.complex128: "ComplexDoubleTensor"}
    return ("torch." if x.is_cpu else f"torch.{x.device.type}.") + names[x.dtype]


def convert(x: Tensor, kind: _C.dtype | TensorType | str) -> Tensor:
    if isinstance(kind, TensorType):
        return x.to(x.device if x.device.type == kind.device_type else kind.device_type, kind.dtype)
    if not isinstance(kind, str):
        return x.to(dtype=kind)
    if (name := kind.replace(".cuda.", ".")) not in BY_NAME:
        raise ValueError(f"type: got {kind!r}.\nExpected a dtype, or one of {', '.join(BY_NAME)}.")
    return x.to("cpu" if name == kind else "cuda", BY_NAME[name].dtype)


BoolTensor = define("BoolTensor", _C.bool)
ByteTensor = define("ByteTensor", _C.uint8)
CharTensor = define("CharTensor", _C.int8)
ShortTensor = define("ShortTensor", _C.int16)
IntTensor = define("IntTensor", _C.int32)
LongTensor = define("LongTensor", _C.int64)
HalfTensor = define("HalfTensor", _C.float16)
BFloat16Tensor = define("BFloat16Tensor", _C.bfloat16)
FloatTensor = define("FloatTensor", _C.float32)
DoubleTensor = define("DoubleTensor", _C.float64)
