"""Training on several processes, which minitorch lacks. Programs ask before they use it."""

from typing import TYPE_CHECKING

from . import _missing


def is_available() -> bool:
    return False


is_initialized = is_nccl_available = is_gloo_available = is_mpi_available = is_available


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
