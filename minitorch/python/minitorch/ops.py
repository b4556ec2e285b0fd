"""Any operator by its name in the dispatcher: `ops.aten.add`, or one overload, `ops.aten.add.Tensor`."""

from . import _C, _missing
from ._table import BUILT_IN, make_function


class _Namespace:
    def __init__(self, name: str) -> None:
        self.__name = name

    def __getattr__(self, name: str) -> _C.Function:
        if name.startswith("__"):
            raise AttributeError(name)
        full_name = f"{self.__name}::{name}"
        overloads = BUILT_IN.get(full_name) or _C.find_overloads(full_name)
        if not overloads:
            raise _missing.attribute(f"{__name__}.{self.__name}", name)
        function = make_function(name, overloads, is_method=False)
        # A custom operator may yet get more overloads.
        if full_name in BUILT_IN:
            setattr(self, name, function)
        return function


aten = _Namespace("aten")


def load_library(path: str) -> None:
    """Refuses an extension, as a system that cannot load it would."""
    raise OSError(f"load_library: {path} needs PyTorch's C++ library, which minitorch lacks.")


def __getattr__(name: str) -> _Namespace:
    if name.startswith("__"):
        raise AttributeError(name)
    return _Namespace(name)
