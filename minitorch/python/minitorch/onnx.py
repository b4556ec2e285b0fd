"""Exporting to ONNX, which minitorch lacks. Libraries describe their operators to it at import."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from . import _missing


def is_in_onnx_export() -> bool:
    return False


def register_custom_op_symbolic(
    symbolic_name: str, symbolic_fn: Callable[..., Any], opset_version: int
) -> None:
    """Keeps nothing, since only `export` would call the function."""


symbolic_helper = _missing.submodule(
    f"{__name__}.symbolic_helper", {"parse_args": lambda *kinds: lambda function: function}
)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
