"""The Kullback-Leibler divergence, for the pairs of distributions that have a formula."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import minitorch as torch
from minitorch import Tensor

from ._categorical import Categorical, OneHotCategorical
from ._continuous import Cauchy, Exponential, Laplace, Normal, Uniform
from ._discrete import Bernoulli, Binomial, Geometric, Poisson
from ._distribution import Distribution, Independent
from ._gamma import Beta, Dirichlet, Gamma, log_beta, mean_log
from ._transformed import EULER_GAMMA, Gumbel, HalfNormal, LogNormal, TransformedDistribution
from .utils import _sum_rightmost

__all__ = ["kl_divergence", "register_kl"]

Formula = TypeVar("Formula", bound=Callable[[Any, Any], Tensor])

_FORMULAS: dict[tuple[type, type], Callable[[Any, Any], Tensor]] = {}


def register_kl(type_p: type, type_q: type) -> Callable[[Formula], Formula]:
    """Returns a decorator that gives `kl_divergence` a formula for two classes."""

    def register(formula: Formula) -> Formula:
        _FORMULAS[type_p, type_q] = formula
        return formula

    return register


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """Returns the mean of `p.log_prob(x) - q.log_prob(x)` over the samples `x` of `p`."""
    for type_p in type(p).__mro__:
        for type_q in type(q).__mro__:
            if formula := _FORMULAS.get((type_p, type_q)):
                return formula(p, q)
    raise _no_formula(p, q)


def _no_formula(p: Distribution, q: Distribution) -> NotImplementedError:
    return NotImplementedError(
        f"kl_divergence: minitorch has no formula for this {type(p).__name__} and "
        f"{type(q).__name__}.\nAdd one with `register_kl`, or estimate it from samples."
    )


def _term(p: Tensor, q: Tensor, log_ratio: Tensor) -> Tensor:
    """Returns an outcome's part of the divergence, even if `p` or `q` rules the outcome out."""
    return torch.where(p == 0, 0, torch.where(q == 0, math.inf, p * log_ratio))


@register_kl(Bernoulli, Bernoulli)
def _bernoulli(p: Bernoulli, q: Bernoulli) -> Tensor:
    one, zero = p.probs.new_ones(()), p.probs.new_zeros(())
    success = _term(p.probs, q.probs, p.log_prob(one) - q.log_prob(one))
    return success + _term(1 - p.probs, 1 - q.probs, p.log_prob(zero) - q.log_prob(zero))


@register_kl(Binomial, Binomial)
def _binomial(p: Binomial, q: Binomial) -> Tensor:
    if (p.total_count < q.total_count).any():
        raise _no_formula(p, q)
    one_trial = _bernoulli(Bernoulli(logits=p.logits), Bernoulli(logits=q.logits))
    return torch.where(p.total_count > q.total_count, math.inf, p.total_count * one_trial)


@register_kl(Categorical, Categorical)
@register_kl(OneHotCategorical, OneHotCategorical)
def _categorical(p: Categorical, q: Categorical) -> Tensor:
    is_impossible = (p.probs == 0) | (q.probs == 0)
    return _term(p.probs, q.probs, torch.where(is_impossible, 0, p.logits - q.logits)).sum(-1)


@register_kl(Geometric, Geometric)
def _geometric(p: Geometric, q: Geometric) -> Tensor:
    return -p.entropy() - q.probs.log() - p.mean * (-q.probs).log1p()


@register_kl(Poisson, Poisson)
def _poisson(p: Poisson, q: Poisson) -> Tensor:
    return p.rate.xlogy(p.rate / q.rate) + q.rate - p.rate


@register_kl(Normal, Normal)
@register_kl(Laplace, Normal)
@register_kl(Uniform, Normal)
@register_kl(Exponential, Normal)
@register_kl(Gamma, Normal)
@register_kl(Beta, Normal)
@register_kl(Gumbel, Normal)
def _to_normal(p: Distribution, q: Normal) -> Tensor:
    # A normal `log_prob` is a parabola, so its mean needs only the mean and variance of `p`.
    mean_square = (p.variance + (p.mean - q.loc).square()) / q.variance
    return q.entropy() - p.entropy() + (mean_square - 1) / 2


@register_kl(HalfNormal, HalfNormal)
@register_kl(LogNormal, LogNormal)
def _of_normals(p: LogNormal, q: LogNormal) -> Tensor:
    return _to_normal(p.base_dist, q.base_dist)


@register_kl(Uniform, Uniform)
def _uniform(p: Uniform, q: Uniform) -> Tensor:
    is_covered = (q.low <= p.low) & (p.high <= q.high)
    return torch.where(is_covered, q.entropy() - p.entropy(), math.inf)


@register_kl(Exponential, Exponential)
def _exponential(p: Exponential, q: Exponential) -> Tensor:
    ratio = q.rate / p.rate
    return ratio - 1 - ratio.log()


@register_kl(Laplace, Laplace)
def _laplace(p: Laplace, q: Laplace) -> Tensor:
    distance = (p.loc - q.loc).abs()
    mean_distance = distance + p.scale * (-distance / p.scale).exp()
    return mean_distance / q.scale - 1 + (q.scale / p.scale).log()


@register_kl(Cauchy, Cauchy)
def _cauchy(p: Cauchy, q: Cauchy) -> Tensor:
    square = (p.loc - q.loc).square() + (p.scale - q.scale).square()
    return (square / (4 * p.scale * q.scale)).log1p()


@register_kl(Gumbel, Gumbel)
def _gumbel(p: Gumbel, q: Gumbel) -> Tensor:
    ratio = p.scale / q.scale
    shift = (p.loc - q.loc) / q.scale
    mean_exponential = ((1 + ratio).lgamma() - shift).exp()
    return shift + EULER_GAMMA * (ratio - 1) + mean_exponential - 1 - ratio.log()


@register_kl(Gamma, Gamma)
def _gamma(p: Gamma, q: Gamma) -> Tensor:
    mean_of_log = p.concentration.digamma() - p.rate.log()
    log_total = q.concentration.lgamma() - q.concentration * q.rate.log()
    return log_total + q.rate * p.mean - (q.concentration - 1) * mean_of_log - p.entropy()


@register_kl(Dirichlet, Dirichlet)
def _dirichlet(p: Dirichlet, q: Dirichlet) -> Tensor:
    powers = (p.concentration - q.concentration) * mean_log(p.concentration)
    return powers.sum(-1) + log_beta(q.concentration) - log_beta(p.concentration)


@register_kl(Beta, Beta)
def _beta(p: Beta, q: Beta) -> Tensor:
    return _dirichlet(p._dirichlet, q._dirichlet)


@register_kl(Independent, Independent)
def _independent(p: Independent, q: Independent) -> Tensor:
    if p.reinterpreted_batch_ndims != q.reinterpreted_batch_ndims:
        raise _no_formula(p, q)
    return _sum_rightmost(kl_divergence(p.base_dist, q.base_dist), p.reinterpreted_batch_ndims)


@register_kl(TransformedDistribution, TransformedDistribution)
def _transformed(p: TransformedDistribution, q: TransformedDistribution) -> Tensor:
    # An invertible function changes both densities by the same factor.
    if p.transforms != q.transforms or p.event_shape != q.event_shape:
        raise _no_formula(p, q)
    return kl_divergence(p.base_dist, q.base_dist)
