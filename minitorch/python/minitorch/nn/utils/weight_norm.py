"""Weight normalisation (Salimans and Kingma, 2016), by a hook."""

from __future__ import annotations

from typing import Any, TypeVar

from minitorch import Tensor

from .._common import aten
from .._module import Module
from ..parameter import Parameter
from ._computed_weight import ComputedWeight

M = TypeVar("M", bound=Module)


class WeightNorm(ComputedWeight):
    suffixes = ("_v", "_g")

    def __init__(self, name: str, dim: int | None) -> None:
        super().__init__(name)
        self.dim = -1 if dim is None else dim

    def compute_weight(self, module: Any) -> Tensor:
        return aten._weight_norm(*self.sources(module), self.dim)


def weight_norm(module: M, name: str = "weight", dim: int | None = 0) -> M:
    """Learns the length of each slice along `dim` as `weight_g`, and its direction as `weight_v`.

    With a `dim` of `None`, the whole weight has one length.
    """
    hook = WeightNorm(name, dim)
    weight = hook.original(module).detach()
    lengths = aten.norm_except_dim(weight, 2, hook.dim)
    delattr(module, name)
    module.register_parameter(f"{name}_g", Parameter(lengths))
    module.register_parameter(f"{name}_v", Parameter(weight))
    module.register_forward_pre_hook(hook)
    hook(module, ())
    return module


def remove_weight_norm(module: M, name: str = "weight") -> M:
    """Undoes `weight_norm`, and keeps the weight's present value."""
    WeightNorm.remove_from(module, name)
    return module
