"""Starting values for parameters, written in place and unseen by autograd.

Each draws the numbers that PyTorch's function draws, so one seed gives the same weights on a CPU.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import minitorch as torch
from minitorch import Generator, Tensor, _missing
from minitorch.overrides import _overridable

__all__ = [
    "calculate_gain",
    "constant_",
    "dirac_",
    "eye_",
    "kaiming_normal_",
    "kaiming_uniform_",
    "normal_",
    "ones_",
    "orthogonal_",
    "sparse_",
    "trunc_normal_",
    "uniform_",
    "xavier_normal_",
    "xavier_uniform_",
    "zeros_",
]

_GAINS = {"linear": 1, "sigmoid": 1, "tanh": 5 / 3, "relu": math.sqrt(2), "selu": 3 / 4}
_GAINS |= {f"{kind}{rank}d": 1 for kind in ("conv", "conv_transpose") for rank in (1, 2, 3)}


@_overridable
def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    with torch.no_grad():
        return tensor.uniform_(a, b, generator=generator)


@_overridable
def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    with torch.no_grad():
        return tensor.normal_(mean, std, generator=generator)


@_overridable
def constant_(tensor: Tensor, val: float) -> Tensor:
    with torch.no_grad():
        return tensor.fill_(val)


def zeros_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 0)


def ones_(tensor: Tensor) -> Tensor:
    return constant_(tensor, 1)


def eye_(tensor: Tensor) -> Tensor:
    if tensor.dim() != 2:
        raise ValueError(f"eye_: the tensor has sizes {list(tensor.shape)}.\nExpected a matrix.")
    with torch.no_grad():
        return torch.eye(*tensor.shape, out=tensor)


def dirac_(tensor: Tensor, groups: int = 1) -> Tensor:
    """Makes a convolution copy as many of its input channels as it can, in each group."""
    if tensor.dim() not in (3, 4, 5) or len(tensor) % groups:
        raise ValueError(
            f"dirac_: the tensor has sizes {list(tensor.shape)}.\n"
            f"Expected a convolution's weight, whose first size is a multiple of {groups}."
        )
    centres = zeros_(tensor).detach()[(..., *(size // 2 for size in tensor.shape[2:]))]
    centres.unflatten(0, (groups, len(tensor) // groups)).diagonal(dim1=1, dim2=2).fill_(1)
    return tensor


def sparse_(
    tensor: Tensor, sparsity: float, std: float = 0.01, generator: Generator | None = None
) -> Tensor:
    """Draws normal numbers, and then zeroes the fraction `sparsity` of each column."""
    if tensor.dim() != 2:
        raise ValueError(f"sparse_: the tensor has sizes {list(tensor.shape)}.\nExpected a matrix.")
    count = math.ceil(sparsity * len(tensor))
    for column in normal_(tensor, 0.0, std, generator).detach().unbind(1):
        # As in PyTorch, the default generator chooses the rows.
        column[torch.randperm(len(tensor))[:count]] = 0
    return tensor


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """Returns the factor that makes up for what an activation takes from the signal's spread.

    `param` is the slope of `"leaky_relu"` below 0.
    """
    if nonlinearity == "leaky_relu":
        return math.sqrt(2 / (1 + (0.01 if param is None else param) ** 2))
    if nonlinearity not in _GAINS:
        raise ValueError(
            f"calculate_gain: {nonlinearity!r} is not a known nonlinearity.\n"
            f"Expected one of {[*_GAINS, 'leaky_relu']}."
        )
    return _GAINS[nonlinearity]


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Draws uniformly, with the variance `gain² * 2 / (fan_in + fan_out)`."""
    return _uniform_with_std(tensor, _xavier_std(tensor, gain), generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    return normal_(tensor, 0.0, _xavier_std(tensor, gain), generator)


@_overridable
def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Draws uniformly, with the variance `gain² / fan`."""
    return _uniform_with_std(tensor, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    return normal_(tensor, 0.0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


def trunc_normal_(
    tensor: Tensor,
    mean: float = 0.0,
    std: float = 1.0,
    a: float = -2.0,
    b: float = 2.0,
    generator: Generator | None = None,
) -> Tensor:
    """Draws from the part of a normal distribution that lies between `a` and `b`."""
    # `erf` of a normal number is uniform, so `erfinv` of a uniform number is normal.
    scale = std * math.sqrt(2)
    low = math.erf((a - mean) / scale)
    high = math.erf((b - mean) / scale)
    with torch.no_grad():
        tensor.uniform_(low, high, generator=generator).erfinv_()
        return tensor.mul_(scale).add_(mean).clamp_(a, b)


def orthogonal_(tensor: Tensor, gain: float = 1, generator: Generator | None = None) -> Tensor:
    """Makes the rows orthonormal or, if there are too many, the columns. A row may be a filter."""
    if tensor.dim() < 2:
        raise ValueError(
            f"orthogonal_: the sizes are {list(tensor.shape)}.\nExpected at least 2 dimensions."
        )
    if tensor.numel() == 0:
        return tensor
    with torch.no_grad():
        matrix = tensor.new_empty(tensor.flatten(1).shape).normal_(generator=generator)
        is_wide = matrix.size(0) < matrix.size(1)
        q, r = torch.linalg.qr(matrix.t() if is_wide else matrix)
        # With the signs that make R's diagonal positive, every such matrix is equally likely.
        q = q * r.diagonal().sign() * gain
        return tensor.copy_((q.t() if is_wide else q).reshape(tensor.shape))


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    """It is private in PyTorch too, but many layers that people write call it."""
    fans = _fans(tensor)
    return fans["fan_in"], fans["fan_out"]


def _fans(weight: Tensor) -> dict[str, int]:
    """How many inputs each output reads, and how many outputs each input reaches."""
    if weight.dim() < 2:
        raise ValueError(
            f"a tensor of sizes {list(weight.shape)} has no fan in or fan out.\n"
            "Expected at least 2 dimensions; give a bias `zeros_` or `uniform_`."
        )
    outputs, inputs, *window = weight.shape
    return {"fan_in": inputs * math.prod(window), "fan_out": outputs * math.prod(window)}


def _xavier_std(weight: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / max(sum(_fans(weight).values()), 1))


def _kaiming_std(weight: Tensor, slope: float, mode: str, nonlinearity: str) -> float:
    fan = _fans(weight).get(mode.lower())
    if fan is None:
        raise ValueError(f"the mode is {mode!r}.\nExpected 'fan_in' or 'fan_out'.")
    return calculate_gain(nonlinearity, slope) / math.sqrt(max(fan, 1))


def _uniform_with_std(tensor: Tensor, std: float, generator: Generator | None) -> Tensor:
    bound = math.sqrt(3) * std
    return uniform_(tensor, -bound, bound, generator)


def _reset_affine(weight: Tensor, bias: Tensor | None) -> None:
    """The default of `Linear` and `Conv2d`. Both bounds come to `1 / sqrt(fan_in)`."""
    kaiming_uniform_(weight, a=math.sqrt(5))
    if bias is not None:
        fan_in = _fans(weight)["fan_in"]
        bound = 1 / math.sqrt(fan_in) if fan_in else 0.0
        uniform_(bias, -bound, bound)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
