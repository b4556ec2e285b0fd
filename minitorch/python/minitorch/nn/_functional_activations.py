"""Activation functions. `functional` exports these."""

from __future__ import annotations

import warnings

import minitorch as torch
from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import DType, aten


@_overridable
def threshold(input: Tensor, threshold: float, value: float, inplace: bool = False) -> Tensor:
    return (aten.threshold_ if inplace else aten.threshold)(input, threshold, value)


@_overridable
def threshold_(input: Tensor, threshold: float, value: float) -> Tensor:
    return aten.threshold_(input, threshold, value)


@_overridable
def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    if min_val > max_val:
        raise ValueError(
            f"hardtanh: the bounds are {min_val} and {max_val}.\nExpected the lower one first."
        )
    return (aten.hardtanh_ if inplace else aten.hardtanh)(input, min_val, max_val)


@_overridable
def hardtanh_(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    return aten.hardtanh_(input, min_val, max_val)


@_overridable
def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.relu6_ if inplace else aten.relu6)(input)


@_overridable
def hardsigmoid(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.hardsigmoid_ if inplace else aten.hardsigmoid)(input)


@_overridable
def hardswish(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.hardswish_ if inplace else aten.hardswish)(input)


@_overridable
def mish(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.mish_ if inplace else aten.mish)(input)


@_overridable
def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    return (aten.leaky_relu_ if inplace else aten.leaky_relu)(input, negative_slope)


@_overridable
def leaky_relu_(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return aten.leaky_relu_(input, negative_slope)


@_overridable
def rrelu(
    input: Tensor,
    lower: float = 1 / 8,
    upper: float = 1 / 3,
    training: bool = False,
    inplace: bool = False,
) -> Tensor:
    return (aten.rrelu_ if inplace else aten.rrelu)(input, lower, upper, training)


@_overridable
def rrelu_(
    input: Tensor, lower: float = 1 / 8, upper: float = 1 / 3, training: bool = False
) -> Tensor:
    return aten.rrelu_(input, lower, upper, training)


@_overridable
def prelu(input: Tensor, weight: Tensor) -> Tensor:
    return aten.prelu(input, weight)


@_overridable
def hardshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    return aten.hardshrink(input, lambd)


@_overridable
def softshrink(input: Tensor, lambd: float = 0.5) -> Tensor:
    return aten.softshrink(input, lambd)


@_overridable
def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return (aten.elu_ if inplace else aten.elu)(input, alpha)


@_overridable
def elu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    return aten.elu_(input, alpha)


@_overridable
def selu(input: Tensor, inplace: bool = False) -> Tensor:
    return (aten.selu_ if inplace else aten.selu)(input)


@_overridable
def selu_(input: Tensor) -> Tensor:
    return aten.selu_(input)


@_overridable
def celu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    return (aten.celu_ if inplace else aten.celu)(input, alpha)


@_overridable
def celu_(input: Tensor, alpha: float = 1.0) -> Tensor:
    return aten.celu_(input, alpha)


@_overridable
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    return aten.softplus(input, beta, threshold)


@_overridable
def logsigmoid(input: Tensor) -> Tensor:
    return aten.log_sigmoid(input)


@_overridable
def glu(input: Tensor, dim: int = -1) -> Tensor:
    return aten.glu(input, dim)


@_overridable
def softsign(input: Tensor) -> Tensor:
    return input / (1 + input.abs())


@_overridable
def tanhshrink(input: Tensor) -> Tensor:
    return input - input.tanh()


@_overridable
def softmin(
    input: Tensor, dim: int | None = None, _stacklevel: int = 3, dtype: DType = None
) -> Tensor:
    return aten.softmax(-input, _softmax_dim(input, dim), dtype)


def _softmax_dim(input: Tensor, dim: int | None) -> int:
    """Without a `dim`, PyTorch takes the channels, and guesses from the rank where they are."""
    if dim is None:
        return 0 if input.dim() in (0, 1, 3) else 1
    return dim


@_overridable
def gumbel_softmax(
    logits: Tensor, tau: float = 1, hard: bool = False, eps: float = 1e-10, dim: int = -1
) -> Tensor:
    """Draws a class in a way that has a gradient. The lower `tau`, the nearer it is to one-hot.

    With `hard` it is exactly one-hot, and has the gradient of the soft sample.
    """
    if eps != 1e-10:
        warnings.warn("gumbel_softmax: `eps` has no effect, as in PyTorch.", stacklevel=2)
    waiting_times = logits.new_empty(logits.shape).exponential_()
    soft = ((logits - waiting_times.log()) / tau).softmax(dim)
    if not hard:
        return soft
    one_hot = torch.zeros_like(soft).scatter_(dim, soft.argmax(dim, keepdim=True), 1.0)
    return one_hot + (soft - soft.detach())
