"""The machine's GPUs, for programs that do not name their kind. Ours are always CUDA's."""

from typing import TYPE_CHECKING

from . import _C, _missing, cuda
from .cuda import current_stream as current_stream
from .cuda import device_count as device_count
from .cuda import empty_cache as empty_cache
from .cuda import is_available as is_available
from .cuda import max_memory_allocated as max_memory_allocated
from .cuda import max_memory_reserved as max_memory_reserved
from .cuda import memory_allocated as memory_allocated
from .cuda import memory_reserved as memory_reserved
from .cuda import reset_peak_memory_stats as reset_peak_memory_stats
from .cuda import synchronize as synchronize

current_device_index = cuda.current_device
set_device_index = cuda.set_device
device_index = cuda.device


def current_accelerator(check_available: bool = False) -> _C.device | None:
    """Returns the kind of GPU that the library is built for, even if this machine has none."""
    return None if check_available and not is_available() else _C.device("cuda")


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
