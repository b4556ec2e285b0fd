"""Losses that compare with a value or a distribution. `functional` exports these."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import aten
from ._reduction import applied, checked, chosen, get_enum


def _warn_of_broadcast(where: str, input: Tensor, target: Tensor) -> None:
    if input.shape != target.shape:
        warnings.warn(
            f"{where}: the target's sizes {list(target.shape)} differ from the input's "
            f"{list(input.shape)}. They are broadcast, which is seldom what is meant.",
            stacklevel=3,
        )


def _check_sizes(where: str, name: str, argument: Tensor, input: Tensor) -> None:
    if argument.shape != input.shape:
        raise ValueError(
            f"{where}: the {name} has sizes {list(argument.shape)}.\n"
            f"Expected those of the input, {list(input.shape)}."
        )


def _weighted(losses: Tensor, weight: Tensor, reduction: str) -> Tensor:
    if reduction == "mean":
        return (losses * weight).sum() / weight.sum()
    return applied(losses * weight, reduction)


@_overridable
def mse_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The squared error. With a `weight`, a mean divides by the sum of the weights."""
    reduction = chosen(size_average, reduce, reduction)
    _warn_of_broadcast("mse_loss", input, target)
    if weight is None:
        return aten.mse_loss(input, target, checked(reduction))
    _check_sizes("mse_loss", "weight", weight, input)
    return _weighted(aten.mse_loss(input, target, "none"), weight, reduction)


@_overridable
def l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    weight: Tensor | None = None,
) -> Tensor:
    """The absolute error. With a `weight`, a mean divides by the sum of the weights."""
    reduction = chosen(size_average, reduce, reduction)
    _warn_of_broadcast("l1_loss", input, target)
    if weight is None:
        return aten.l1_loss(input, target, get_enum(reduction))
    _check_sizes("l1_loss", "weight", weight, input)
    return _weighted(aten.l1_loss(input, target, get_enum("none")), weight, reduction)


@_overridable
def smooth_l1_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    beta: float = 1.0,
) -> Tensor:
    """The absolute error, with a parabola in place of its corner up to an error of `beta`."""
    reduction = chosen(size_average, reduce, reduction)
    _warn_of_broadcast("smooth_l1_loss", input, target)
    return aten.smooth_l1_loss(input, target, get_enum(reduction), beta)


@_overridable
def huber_loss(
    input: Tensor,
    target: Tensor,
    reduction: str = "mean",
    delta: float = 1.0,
    weight: Tensor | None = None,
) -> Tensor:
    """`smooth_l1_loss` times its `beta`, which is `delta` here. A mean divides by the count."""
    _warn_of_broadcast("huber_loss", input, target)
    if weight is None:
        return aten.huber_loss(input, target, get_enum(reduction), delta)
    _check_sizes("huber_loss", "weight", weight, input)
    return applied(aten.huber_loss(input, target, get_enum("none"), delta) * weight, reduction)


@_overridable
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """Minus the log-probability that the softmax of the scores gives to the target."""
    reduction = checked(chosen(size_average, reduce, reduction))
    return aten.cross_entropy_loss(input, target, weight, reduction, ignore_index, label_smoothing)


@_overridable
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    ignore_index: int = -100,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Like `cross_entropy`, for an input that holds log-probabilities already."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.nll_loss_nd(input, target, weight, get_enum(reduction), ignore_index)


@_overridable
def binary_cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The cross-entropy of two outcomes, given the probability of the outcome 1."""
    reduction = chosen(size_average, reduce, reduction)
    _check_sizes("binary_cross_entropy", "target", target, input)
    return aten.binary_cross_entropy(input, target, weight, get_enum(reduction))


@_overridable
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """The `binary_cross_entropy` of `sigmoid(input)`, which stays accurate for large scores."""
    reduction = chosen(size_average, reduce, reduction)
    _check_sizes("binary_cross_entropy_with_logits", "target", target, input)
    return aten.binary_cross_entropy_with_logits(
        input, target, weight, pos_weight, get_enum(reduction)
    )


@_overridable
def kl_div(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
    log_target: bool = False,
) -> Tensor:
    """The Kullback-Leibler divergence of log-probabilities. `"batchmean"` averages its examples."""
    reduction = chosen(size_average, reduce, reduction)
    if reduction == "batchmean":
        total = aten.kl_div(input, target, get_enum("sum"), log_target=log_target)
        return total / input.size(0) if input.dim() else total
    if reduction == "mean":
        warnings.warn(
            "kl_div: 'mean' divides by the number of classes too. For the divergence of an "
            "average example, pass reduction='batchmean'.",
            stacklevel=2,
        )
    return aten.kl_div(input, target, get_enum(reduction), log_target=log_target)


@_overridable
def poisson_nll_loss(
    input: Tensor,
    target: Tensor,
    log_input: bool = True,
    full: bool = False,
    size_average: bool | None = None,
    eps: float = 1e-8,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The loss of a count, given the rate of a Poisson distribution or its logarithm."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.poisson_nll_loss(input, target, log_input, full, eps, get_enum(reduction))


@_overridable
def gaussian_nll_loss(
    input: Tensor,
    target: Tensor,
    var: Tensor | float,
    full: bool = False,
    eps: float = 1e-6,
    reduction: str = "mean",
) -> Tensor:
    """The loss of a value, given the mean and the variance of a normal distribution."""
    if not isinstance(var, Tensor):
        var = input.new_full(input.shape, var)
    if (var < 0).any():
        raise ValueError("gaussian_nll_loss: a variance is negative.\nExpected 0 or more.")
    if input.dim() and var.shape == input.shape[:-1]:
        var = var.unsqueeze(-1)
    shared = [own for own, size in zip(var.shape, input.shape, strict=False) if own != size]
    if var.dim() != input.dim() or shared not in ([], [1]):
        raise ValueError(
            f"gaussian_nll_loss: the variance has sizes {list(var.shape)}.\n"
            f"Expected the input's {list(input.shape)}, with at most one size replaced by 1."
        )
    # A variance that is raised to `eps` keeps its gradient, so that it can recover.
    var = var + (eps - var.detach()).clamp_min(0)
    constant = math.log(math.tau) if full else 0.0
    return applied(((input - target).square() / var + var.log() + constant) / 2, reduction)


@_overridable
def ctc_loss(
    log_probs: Tensor,
    targets: Tensor,
    input_lengths: Tensor | Sequence[int],
    target_lengths: Tensor | Sequence[int],
    blank: int = 0,
    reduction: str = "mean",
    zero_infinity: bool = False,
) -> Tensor:
    """The loss of a sequence of labels whose alignment with the input's steps is unknown."""
    return aten.ctc_loss(
        log_probs, targets, input_lengths, target_lengths, blank, get_enum(reduction), zero_infinity
    )
