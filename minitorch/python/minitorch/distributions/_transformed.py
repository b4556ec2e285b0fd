"""Distributions whose samples are functions of another's."""

# ruff: noqa: RUF012 (nothing writes to `arg_constraints`)

import math
from collections.abc import Sequence
from typing import Any

import minitorch as torch
from minitorch import Tensor

from . import constraints
from ._continuous import LocationScale, Normal
from ._distribution import Distribution, Independent, Shape
from .transforms import ComposeTransform, ExpTransform, Transform, _with_event_dim
from .utils import _sum_rightmost

__all__ = ["Gumbel", "HalfNormal", "LogNormal", "TransformedDistribution"]

EULER_GAMMA = 0.5772156649015329


class TransformedDistribution(Distribution):
    """Passes samples through invertible `transforms`, which keep the number of dimensions.

    Where a transform stretches, the density falls by the same factor. This is the *change of
    variables* formula, on which normalising flows are built.
    """

    def __init__(
        self,
        base_distribution: Distribution,
        transforms: Transform | Sequence[Transform],
        validate_args: bool | None = None,
    ) -> None:
        parts: Any = transforms if isinstance(transforms, list | tuple) else [transforms]
        if not all(isinstance(part, Transform) for part in parts):
            raise ValueError(
                f"`transforms` is {transforms}.\nExpected a Transform or a list of them."
            )
        self.transforms: list[Transform] = list(parts)
        whole = ComposeTransform(self.transforms)
        base = base_distribution
        sizes = whole.forward_shape(base.batch_shape + base.event_shape)
        batch_shape = sizes[: len(sizes) - len(base.event_shape)]
        if batch_shape != base.batch_shape:
            base = base.expand(batch_shape)
        if whole.event_dim > len(base.event_shape):
            base = Independent(base, whole.event_dim - len(base.event_shape))
        self.base_dist = base
        self.has_rsample = base.has_rsample
        self.support = _with_event_dim(whole.codomain, len(base.event_shape))
        if not parts:
            self.support = base.support
        super().__init__(base.batch_shape, base.event_shape, validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with torch.no_grad():
            return ComposeTransform(self.transforms)(self.base_dist.sample(sample_shape))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.rsample(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        log_growth: Tensor | float = 0.0
        for transform in reversed(self.transforms):
            before = transform.inv(value)
            parts = transform.log_abs_det_jacobian(before, value)
            shared_dims = len(self.event_shape) - transform.event_dim
            log_growth = log_growth + _sum_rightmost(parts, shared_dims)
            value = before
        return self.base_dist.log_prob(value) - log_growth

    def cdf(self, value: Tensor) -> Tensor:
        before = ComposeTransform(self.transforms).inv(value)
        return self._mirrored(self.base_dist.cdf(before))

    def icdf(self, value: Tensor) -> Tensor:
        return ComposeTransform(self.transforms)(self.base_dist.icdf(self._mirrored(value)))

    def _mirrored(self, probability: Tensor) -> Tensor:
        """A function that falls turns the lower tail into the upper one."""
        sign = torch.as_tensor(ComposeTransform(self.transforms).sign)
        return torch.where(sign > 0, probability, 1 - probability)


class LogNormal(TransformedDistribution):
    arg_constraints = Normal.arg_constraints
    base_dist: Normal

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, validate_args: bool | None = None
    ) -> None:
        super().__init__(Normal(loc, scale, validate_args), ExpTransform(), validate_args)

    @property
    def loc(self) -> Tensor:
        return self.base_dist.loc

    @property
    def scale(self) -> Tensor:
        return self.base_dist.scale

    @property
    def mean(self) -> Tensor:
        return (self.loc + self.base_dist.variance / 2).exp()

    @property
    def mode(self) -> Tensor:
        return (self.loc - self.base_dist.variance).exp()

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance.expm1() * self.mean.square()

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() + self.loc


class HalfNormal(Distribution):
    """The absolute value of a normal number whose mean is 0."""

    arg_constraints = {"scale": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    scale: Tensor

    def __init__(self, scale: Tensor | float, validate_args: bool | None = None) -> None:
        self._start(validate_args, scale=scale)

    @property
    def base_dist(self) -> Normal:
        return Normal(0.0, self.scale, validate_args=False)

    @property
    def mean(self) -> Tensor:
        return self.scale * math.sqrt(2 / math.pi)

    @property
    def mode(self) -> Tensor:
        return torch.zeros_like(self.scale)

    @property
    def variance(self) -> Tensor:
        return self.scale.square() - self.mean.square()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape).abs()

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return torch.where(value >= 0, self.base_dist.log_prob(value) + math.log(2), -math.inf)

    def cdf(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return (value / self.scale / math.sqrt(2)).erf()

    def icdf(self, value: Tensor) -> Tensor:
        return self.scale * value.erfinv() * math.sqrt(2)

    def entropy(self) -> Tensor:
        return self.base_dist.entropy() - math.log(2)


class Gumbel(LocationScale):
    """The negated logarithm of an exponential number, moved and stretched."""

    @property
    def mean(self) -> Tensor:
        return self.loc + EULER_GAMMA * self.scale

    @property
    def variance(self) -> Tensor:
        return (math.pi * self.scale).square() / 6

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        limits = torch.finfo(self.loc.dtype)
        return self.icdf(self._empty(sample_shape).uniform_() * (1 - limits.eps) + limits.tiny)

    def log_prob(self, value: Tensor) -> Tensor:
        z = self._standardized(value)
        return -z - (-z).exp() - self.scale.log()

    def cdf(self, value: Tensor) -> Tensor:
        return (-(-self._standardized(value)).exp()).exp()

    def icdf(self, value: Tensor) -> Tensor:
        return self.loc - self.scale * (-value.log()).log()

    def entropy(self) -> Tensor:
        return self.scale.log() + (EULER_GAMMA + 1)
