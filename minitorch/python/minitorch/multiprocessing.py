"""Python's `multiprocessing`. A tensor that is sent to another process is copied, and not shared."""

from multiprocessing import *
from typing import TYPE_CHECKING

from . import _missing

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
