"""Spectral normalisation (Miyato et al., 2018), by a hook.

It divides a weight by its largest singular value. *Power iteration* estimates that value, from two
vectors that it improves a little at each call in training.
"""

from __future__ import annotations

from typing import Any, TypeVar

import minitorch as torch
from minitorch import Tensor

from .._functional_norms import normalize
from .._module import Module
from ._computed_weight import ComputedWeight

M = TypeVar("M", bound=Module)


def _output_dim(module: Module) -> int:
    """Returns the dimension of the weight that runs over the outputs."""
    return 1 if getattr(module, "transposed", False) is True else 0


def _check_iterations(count: int) -> None:
    if count <= 0:
        raise ValueError(f"spectral_norm: n_power_iterations is {count}.\nExpected at least 1.")


def _as_matrix(weight: Tensor, dim: int) -> Tensor:
    return weight.moveaxis(dim, 0).reshape(weight.size(dim), -1)


def _random_directions(matrix: Tensor, eps: float) -> list[Tensor]:
    return [normalize(matrix.new_empty(size).normal_(), dim=0, eps=eps) for size in matrix.shape]


def _iterate(matrix: Tensor, left: Tensor, right: Tensor, count: int, eps: float) -> None:
    """Moves both vectors, in place, toward the first singular vectors. `left` moves first."""
    with torch.no_grad():
        for _ in range(count):
            left.copy_(normalize(matrix.mv(right), dim=0, eps=eps))
            right.copy_(normalize(matrix.t().mv(left), dim=0, eps=eps))


def _singular_value(matrix: Tensor, left: Tensor, right: Tensor) -> Tensor:
    # A GAN calls its critic twice before one backward pass, and the second call changes the vectors.
    return left.clone().dot(matrix.mv(right.clone()))


class SpectralNorm(ComputedWeight):
    suffixes = ("_orig", "_u", "_v")

    def __init__(self, name: str, n_power_iterations: int, dim: int, eps: float) -> None:
        super().__init__(name)
        _check_iterations(n_power_iterations)
        self.n_power_iterations = n_power_iterations
        self.dim = dim
        self.eps = eps

    def __call__(self, module: Any, inputs: object) -> None:
        if module.training:
            weight, u, v = self.sources(module)
            _iterate(_as_matrix(weight, self.dim).t(), v, u, self.n_power_iterations, self.eps)
        super().__call__(module, inputs)

    def compute_weight(self, module: Any) -> Tensor:
        weight, u, v = self.sources(module)
        return weight / _singular_value(_as_matrix(weight, self.dim), u, v)


def spectral_norm(
    module: M,
    name: str = "weight",
    n_power_iterations: int = 1,
    eps: float = 1e-12,
    dim: int | None = None,
) -> M:
    """Learns `weight_orig`, and keeps the two vectors in the buffers `weight_u` and `weight_v`."""
    hook = SpectralNorm(name, n_power_iterations, _output_dim(module) if dim is None else dim, eps)
    weight = hook.original(module)
    u, v = _random_directions(_as_matrix(weight, hook.dim), eps)
    delattr(module, name)
    module.register_parameter(f"{name}_orig", weight)
    module.register_buffer(f"{name}_u", u)
    module.register_buffer(f"{name}_v", v)
    # Until the first call this shares the parameter's elements, so that `init` reaches them.
    setattr(module, name, weight.data)
    module.register_forward_pre_hook(hook)
    return module


def remove_spectral_norm(module: M, name: str = "weight") -> M:
    """Undoes `spectral_norm`, and keeps the weight's present value."""
    SpectralNorm.remove_from(module, name)
    return module
