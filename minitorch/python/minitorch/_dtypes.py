"""The dtypes, under all their names, and their limits."""

import builtins
import math

from . import _C
from ._C import (
    bfloat16,
    bool,
    complex64,
    complex128,
    dtype,
    float16,
    float32,
    float64,
    get_default_dtype,
    int8,
    int16,
    int32,
    int64,
    set_default_dtype,
    uint8,
)

# fmt: off
__all__ = [
    "bfloat16", "bool", "cdouble", "cfloat", "complex64", "complex128", "double", "dtype", "finfo",
    "float", "float16", "float32", "float64", "get_default_dtype", "half", "iinfo", "int", "int8",
    "int16", "int32", "int64", "layout", "long", "set_default_dtype", "short", "strided", "uint8",
]
# fmt: on

short, int, long = int16, int32, int64
half, float, double = float16, float32, float64
cfloat, cdouble = complex64, complex128


class layout:
    """How a tensor's elements are stored. There is only `strided`."""

    def __repr__(self) -> str:
        return "torch.strided"

    def __reduce__(self) -> str:
        return "strided"


strided: layout = layout()


def name_of(type: dtype) -> str:
    return repr(type).removeprefix("torch.")


class finfo:
    """What a floating-point dtype can hold, or each part of a complex one."""

    def __init__(self, type: dtype | None = None) -> None:
        type = get_default_dtype() if type is None else type
        part = {complex64: float32, complex128: float64}.get(type, type)
        self.eps, self.max, self.smallest_normal = _C.float_limits(part)
        self.min, self.tiny = -self.max, self.smallest_normal
        self.resolution: builtins.float = 10.0 ** math.ceil(math.log10(self.eps))
        self.bits, self.dtype = 8 * part.itemsize, name_of(part)

    def __repr__(self) -> str:
        names = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        fields = ", ".join(f"{name}={getattr(self, name):g}" for name in names)
        return f"finfo({fields}, dtype={self.dtype})"


class iinfo:
    """What an integer dtype can hold."""

    def __init__(self, type: dtype) -> None:
        self.min, self.max = _C.integer_limits(type)
        self.bits, self.dtype = 8 * type.itemsize, name_of(type)

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"
