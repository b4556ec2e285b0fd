"""The private parts of PyTorch's compiler that programs use all the same."""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from . import _missing
from .compiler import allow_in_graph as allow_in_graph
from .compiler import disable as disable
from .compiler import is_compiling as is_compiling
from .compiler._module import OptimizedModule as OptimizedModule

#: Takes any setting, since each only tunes a compiler that is not ours.
config = SimpleNamespace()

eval_frame = _missing.submodule(f"{__name__}.eval_frame", {"OptimizedModule": OptimizedModule})
utils = _missing.submodule(f"{__name__}.utils", {"is_compile_supported": lambda device_type: False})


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
