"""Weight and spectral normalisation as parametrizations, which is PyTorch's newer way."""

from __future__ import annotations

import functools
from typing import TYPE_CHECKING, Any, TypeVar

from minitorch import Tensor, _missing

from .._common import aten
from .._functional_norms import normalize
from .._module import Module
from .parametrize import register_parametrization
from .spectral_norm import (
    _as_matrix,
    _check_iterations,
    _iterate,
    _output_dim,
    _random_directions,
    _singular_value,
)

__all__ = ["spectral_norm", "weight_norm"]

M = TypeVar("M", bound=Module)


class _WeightNorm(Module):
    def __init__(self, dim: int | None) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, lengths: Tensor, directions: Tensor) -> Tensor:
        return aten._weight_norm(directions, lengths, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return aten.norm_except_dim(weight, 2, self.dim), weight


def weight_norm(module: M, name: str = "weight", dim: int | None = 0) -> M:
    """Learns the length and the direction of each slice along `dim` separately.

    The module also loads weights that were saved under `nn.utils.weight_norm`.
    """
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module.register_load_state_dict_pre_hook(functools.partial(_rename_older_keys, name))
    return module


def _rename_older_keys(
    name: str, _: Module, state: dict[str, Any], prefix: str, *rest: object
) -> None:
    for number, suffix in enumerate("gv"):
        if (older := f"{prefix}{name}_{suffix}") in state:
            state[f"{prefix}parametrizations.{name}.original{number}"] = state.pop(older)


class _SpectralNorm(Module):
    #: As many as PyTorch takes before the first call.
    _FIRST_ITERATIONS = 15

    def __init__(self, weight: Tensor, n_power_iterations: int, dim: int, eps: float) -> None:
        super().__init__()
        _check_iterations(n_power_iterations)
        self.n_power_iterations = n_power_iterations
        self.dim = dim
        self.eps = eps
        matrix = _as_matrix(weight, dim)
        if weight.dim() > 1:
            u, v = _random_directions(matrix, eps)
            _iterate(matrix, u, v, self._FIRST_ITERATIONS, eps)
            self.register_buffer("_u", u)
            self.register_buffer("_v", v)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.dim() == 1:
            return normalize(weight, dim=0, eps=self.eps)
        matrix = _as_matrix(weight, self.dim)
        if self.training:
            _iterate(matrix, self._u, self._v, self.n_power_iterations, self.eps)
        return weight / _singular_value(matrix, self._u, self._v)

    def right_inverse(self, weight: Tensor) -> Tensor:
        return weight


def spectral_norm(
    module: M,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> M:
    """Divides a weight by an estimate of its largest singular value."""
    weight = getattr(module, name, None)
    if not isinstance(weight, Tensor):
        raise ValueError(  # noqa: TRY004 (the type is PyTorch's)
            f"spectral_norm: this {type(module).__name__} has no tensor named {name!r}."
        )
    dim = _output_dim(module) if dim is None else dim
    return register_parametrization(
        module, name, _SpectralNorm(weight, n_power_iterations, dim, eps)
    )


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
