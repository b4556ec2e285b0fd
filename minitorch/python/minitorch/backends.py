"""The switches that scripts set for PyTorch's back ends.

Each of these only allows a faster way to compute, which we do not have: there is no cuDNN, a
product of `float32` keeps all its digits, and a convolution gives the same result every time. Any
other switch is an error.
"""

from types import SimpleNamespace
from typing import TYPE_CHECKING

from . import _missing


class _Switches(SimpleNamespace):
    def __setattr__(self, name: str, value: object) -> None:
        if name not in vars(self):
            raise _missing.attribute(__name__, name)
        super().__setattr__(name, value)


cuda = _Switches(
    matmul=_Switches(
        allow_tf32=False,
        allow_fp16_accumulation=False,
        allow_fp16_reduced_precision_reduction=True,
        allow_bf16_reduced_precision_reduction=True,
        fp32_precision="none",
    )
)
cudnn = _Switches(
    allow_tf32=True,
    benchmark=False,
    deterministic=False,
    enabled=True,
    is_available=lambda: False,
)
mps = _Switches(is_available=lambda: False, is_built=lambda: False)

_PRECISIONS = ("highest", "high", "medium")
_precision = "highest"


def set_float32_matmul_precision(precision: str) -> None:
    """Allows products to be less precise, which ours never are."""
    global _precision
    if precision not in _PRECISIONS:
        raise ValueError(f"the precision is {precision!r}.\nExpected one of {_PRECISIONS}.")
    _precision = precision
    cuda.matmul.allow_tf32 = precision != "highest"


def get_float32_matmul_precision() -> str:
    return _precision


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _missing.attribute(__name__, name)
