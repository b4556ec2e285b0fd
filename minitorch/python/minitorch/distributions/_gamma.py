"""The gamma distribution, and those that are made of gamma numbers."""

# ruff: noqa: RUF012 (nothing writes to `arg_constraints`)

import math

import minitorch as torch
from minitorch import Tensor

from . import constraints
from ._continuous import LocationScale
from ._distribution import Distribution, Shape

__all__ = ["Beta", "Chi2", "Dirichlet", "Gamma", "StudentT"]


def log_beta(concentration: Tensor) -> Tensor:
    """Returns the logarithm of the beta function of each row."""
    return concentration.lgamma().sum(-1) - concentration.sum(-1).lgamma()


def mean_log(concentration: Tensor) -> Tensor:
    """Returns the mean of the logarithm of each part of a Dirichlet point."""
    return concentration.digamma() - concentration.sum(-1, keepdim=True).digamma()


class Gamma(Distribution):
    arg_constraints = {"concentration": constraints.positive, "rate": constraints.positive}
    support = constraints.nonnegative
    has_rsample = True
    concentration: Tensor
    rate: Tensor

    def __init__(
        self, concentration: Tensor | float, rate: Tensor | float, validate_args: bool | None = None
    ) -> None:
        self._start(validate_args, concentration=concentration, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.rate

    @property
    def mode(self) -> Tensor:
        return (self.concentration - 1).clamp(min=0) / self.rate

    @property
    def variance(self) -> Tensor:
        return self.mean / self.rate

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shapes = self.concentration.expand(self._extended_shape(sample_shape))
        value = torch._standard_gamma(shapes) / self.rate
        # A value of 0 would have no finite `log_prob`. The gradient should not notice this.
        value.detach().clamp_(min=torch.finfo(value.dtype).tiny)
        return value

    def log_prob(self, value: Tensor) -> Tensor:
        value = torch.as_tensor(value, self.rate.dtype, self.rate.device)
        self._validate_sample(value)
        shape = self.concentration
        log_total = shape.lgamma() - shape.xlogy(self.rate)
        return (shape - 1).xlogy(value) - self.rate * value - log_total

    def cdf(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return self.concentration.igamma(self.rate * value)

    def entropy(self) -> Tensor:
        shape = self.concentration
        return shape + shape.lgamma() - (shape - 1) * shape.digamma() - self.rate.log()


class Chi2(Gamma):
    def __init__(self, df: Tensor | float, validate_args: bool | None = None) -> None:
        super().__init__(df / 2, 0.5, validate_args)

    @property
    def df(self) -> Tensor:
        return self.concentration * 2


class Dirichlet(Distribution):
    arg_constraints = {"concentration": constraints.independent(constraints.positive, 1)}
    support = constraints.simplex
    has_rsample = True

    def __init__(self, concentration: Tensor, validate_args: bool | None = None) -> None:
        if concentration.dim() == 0:
            raise ValueError("Dirichlet: `concentration` is 0-d.\nExpected at least a vector.")
        self.concentration = concentration
        super().__init__(concentration.shape[:-1], concentration.shape[-1:], validate_args)

    @property
    def mean(self) -> Tensor:
        return self.concentration / self.concentration.sum(-1, keepdim=True)

    @property
    def mode(self) -> Tensor:
        excess = (self.concentration - 1).clamp(min=0)
        # Where every concentration is below 1, each corner is a mode. PyTorch takes the first.
        is_first = torch.arange(excess.size(-1), device=excess.device) == 0
        has_corners = (self.concentration < 1).all(-1, keepdim=True)
        excess = excess + (has_corners & is_first)
        return excess / excess.sum(-1, keepdim=True)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.mean) / (self.concentration.sum(-1, keepdim=True) + 1)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        sizes = self._extended_shape(sample_shape)
        return torch._sample_dirichlet(self.concentration.expand(sizes))

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return (self.concentration - 1).xlogy(value).sum(-1) - log_beta(self.concentration)

    def entropy(self) -> Tensor:
        powers = (self.concentration - 1) * mean_log(self.concentration)
        return log_beta(self.concentration) - powers.sum(-1)


class Beta(Distribution):
    """The first part of a Dirichlet point that has two."""

    arg_constraints = dict.fromkeys(["concentration1", "concentration0"], constraints.positive)
    support = constraints.unit_interval
    has_rsample = True
    concentration1: Tensor
    concentration0: Tensor

    def __init__(
        self,
        concentration1: Tensor | float,
        concentration0: Tensor | float,
        validate_args: bool | None = None,
    ) -> None:
        self._start(validate_args, concentration1=concentration1, concentration0=concentration0)

    @property
    def _dirichlet(self) -> Dirichlet:
        pairs = torch.stack([self.concentration1, self.concentration0], -1)
        return Dirichlet(pairs, validate_args=False)

    @property
    def mean(self) -> Tensor:
        return self._dirichlet.mean[..., 0]

    @property
    def mode(self) -> Tensor:
        return self._dirichlet.mode[..., 0]

    @property
    def variance(self) -> Tensor:
        return self._dirichlet.variance[..., 0]

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self._dirichlet.rsample(sample_shape)[..., 0]

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return self._dirichlet.log_prob(torch.stack([value, 1 - value], -1))

    def entropy(self) -> Tensor:
        return self._dirichlet.entropy()


class StudentT(LocationScale):
    arg_constraints = {"df": constraints.positive, **LocationScale.arg_constraints}
    df: Tensor

    def __init__(
        self,
        df: Tensor | float,
        loc: Tensor | float = 0.0,
        scale: Tensor | float = 1.0,
        validate_args: bool | None = None,
    ) -> None:
        self._start(validate_args, df=df, loc=loc, scale=scale)

    @property
    def mean(self) -> Tensor:
        return self.loc.masked_fill(self.df <= 1, math.nan)

    @property
    def variance(self) -> Tensor:
        is_heavy = self.df <= 2
        finite = self.scale.square() * self.df / (self.df - 2).masked_fill(is_heavy, 1)
        return finite.masked_fill(is_heavy, math.inf).masked_fill(self.df <= 1, math.nan)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        normal = self._empty(sample_shape).normal_()
        mean_square = Chi2(self.df, validate_args=False).rsample(sample_shape) / self.df
        return self.loc + self.scale * normal * mean_square.rsqrt()

    def log_prob(self, value: Tensor) -> Tensor:
        log_base = (self._standardized(value).square() / self.df).log1p()
        return (self.df + 1) / -2 * log_base - self._log_total()

    def entropy(self) -> Tensor:
        power = (self.df + 1) / 2
        return power * (power.digamma() - (self.df / 2).digamma()) + self._log_total()

    def _log_total(self) -> Tensor:
        """Returns the logarithm of what the density is divided by."""
        gammas = (self.df / 2).lgamma() - ((self.df + 1) / 2).lgamma()
        return gammas + (math.pi * self.df).log() / 2 + self.scale.log()
