"""Utilities. As in PyTorch, those that are not named here need an `import` of their own."""

from typing import TYPE_CHECKING

from .. import _missing
from . import data as data
from . import dlpack as dlpack

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
