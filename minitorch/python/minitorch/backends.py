"""The switches that scripts set for PyTorch's back ends.

Each of these only allows a faster way to compute, which we do not have: there is no cuDNN, a
product of `float32` keeps all its digits, and a convolution gives the same result every time. Any
other switch is an error.
"""

from types import ModuleType
from typing import TYPE_CHECKING, Any

from . import _missing


class _Switches(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        if name not in vars(self) and not isinstance(value, ModuleType):
            raise _missing.attribute(self.__name__, name)
        super().__setattr__(name, value)


def _switches(name: str, **members: object) -> Any:
    return _missing.submodule(f"{__name__}.{name}", members, _Switches)


def _no() -> bool:
    return False


def _allow(enabled: bool) -> None:
    """Allows one of PyTorch's kernels for attention. They all give the same result."""


cuda = _switches(
    "cuda",
    matmul=_switches(
        "cuda.matmul",
        allow_tf32=False,
        allow_fp16_accumulation=False,
        allow_fp16_reduced_precision_reduction=True,
        allow_bf16_reduced_precision_reduction=True,
        fp32_precision="none",
    ),
    is_built=lambda: True,
    enable_cudnn_sdp=_allow,
    enable_flash_sdp=_allow,
    enable_math_sdp=_allow,
    enable_mem_efficient_sdp=_allow,
)
cpu = _switches("cpu", get_cpu_capability=lambda: "DEFAULT")
cudnn = _switches(
    "cudnn",
    allow_tf32=True,
    benchmark=False,
    deterministic=False,
    enabled=True,
    is_available=_no,
    version=lambda: None,
)
mkl = _switches("mkl", is_available=_no)
mkldnn = _switches("mkldnn", enabled=True, is_available=_no)
mps = _switches("mps", is_available=_no, is_built=_no)
openmp = _switches("openmp", is_available=_no)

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


_is_deterministic = False


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    """Asks for the same results in every run, which our kernels give anyway."""
    global _is_deterministic
    _is_deterministic = mode


def are_deterministic_algorithms_enabled() -> bool:
    return _is_deterministic


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
