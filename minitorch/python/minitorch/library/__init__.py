"""Operators of your own, written in Python and called through the dispatcher."""

from typing import TYPE_CHECKING

from .. import _missing
from ._custom_op import CustomOpDef, custom_op, register_autograd, register_fake, register_kernel
from ._infer_schema import infer_schema

__all__ = [
    "CustomOpDef",
    "custom_op",
    "infer_schema",
    "register_autograd",
    "register_fake",
    "register_kernel",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
