"""Distributions of counts."""

# ruff: noqa: RUF012 (nothing writes to `arg_constraints`)

import minitorch as torch
from minitorch import Size, Tensor

from . import constraints
from ._distribution import Distribution, Shape
from .utils import _only_one, _softplus, lazy_property, probs_to_logits

__all__ = ["Bernoulli", "Binomial", "Geometric", "Poisson"]


class Trials(Distribution):
    """Trials that succeed or fail. Of `probs` and `logits`, one is computed from the other."""

    arg_constraints = {"probs": constraints.unit_interval, "logits": constraints.real}

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        self._start(validate_args, **dict([_only_one(probs, logits)]))

    @lazy_property
    def probs(self) -> Tensor:
        return self.logits.sigmoid()

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs, is_binary=True)

    @property
    def param_shape(self) -> Size:
        return self.batch_shape

    def _log_sequence(self, successes: Tensor, failures: Tensor) -> Tensor:
        """Returns the logarithm of the probability of these outcomes, in one particular order."""
        return -successes * _softplus(-self.logits) - failures * _softplus(self.logits)


class Bernoulli(Trials):
    support = constraints.boolean
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        is_likely = (self.probs > 0.5).to(self.probs.dtype)
        return is_likely.masked_fill(self.probs == 0.5, float("nan"))

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.probs.detach().expand(self._extended_shape(sample_shape)).bernoulli()

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return self._log_sequence(value, 1 - value)

    def entropy(self) -> Tensor:
        return -self._log_sequence(self.probs, 1 - self.probs)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(self.probs.new_tensor([0, 1]), expand)


class Binomial(Trials):
    """The number of successes in `total_count` trials."""

    arg_constraints = {"total_count": constraints.nonnegative_integer, **Trials.arg_constraints}
    has_enumerate_support = True
    total_count: Tensor

    def __init__(
        self,
        total_count: Tensor | int = 1,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, chance = _only_one(probs, logits)
        self._start(validate_args, **{name: chance}, total_count=total_count)
        self.total_count = self.total_count.type_as(getattr(self, name))

    @property
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self.total_count)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def mode(self) -> Tensor:
        return (self.mean + self.probs).floor().minimum(self.total_count)

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        counts = self.total_count.detach().expand(self._extended_shape(sample_shape))
        return torch.binomial(counts, self.probs.detach())

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        failures = self.total_count - value
        orders = (self.total_count + 1).lgamma() - (value + 1).lgamma() - (failures + 1).lgamma()
        return orders + self._log_sequence(value, failures)

    def entropy(self) -> Tensor:
        log_probs = self.log_prob(self.enumerate_support(expand=False))
        return -(log_probs.exp() * log_probs).sum(0)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        counts = self.total_count
        if counts.min() != counts.max():
            raise NotImplementedError(
                "Binomial: cannot list the values, since `total_count` varies in the batch."
            )
        values = torch.arange(int(counts.max()) + 1, dtype=counts.dtype, device=counts.device)
        return self._enumerated(values, expand)


class Geometric(Trials):
    """The number of failures before the first success."""

    support = constraints.nonnegative_integer

    def __init__(
        self,
        probs: Tensor | float | None = None,
        logits: Tensor | float | None = None,
        validate_args: bool | None = None,
    ) -> None:
        super().__init__(probs, logits, validate_args)
        if self._validate_args and probs is not None:
            self._require("`probs`", self.probs, constraints.positive)

    @property
    def mean(self) -> Tensor:
        return self.probs.reciprocal() - 1

    @property
    def mode(self) -> Tensor:
        return torch.zeros_like(self.probs)

    @property
    def variance(self) -> Tensor:
        return self.mean / self.probs

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        probs = self.probs.detach()
        uniform = probs.new_empty(self._extended_shape(sample_shape))
        uniform.uniform_(torch.finfo(probs.dtype).tiny, 1)
        return (uniform.log() / (-probs).log1p()).floor()

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        # No failures have a probability of 1, even if a single one is impossible.
        of_failure = torch.where((value == 0) & (self.probs == 1), 0, -self.probs).log1p()
        return value * of_failure + self.probs.log()

    def entropy(self) -> Tensor:
        return -self._log_sequence(self.probs, 1 - self.probs) / self.probs


class Poisson(Distribution):
    arg_constraints = {"rate": constraints.nonnegative}
    support = constraints.nonnegative_integer
    rate: Tensor

    def __init__(self, rate: Tensor | float, validate_args: bool | None = None) -> None:
        self._start(validate_args, rate=rate)

    @property
    def mean(self) -> Tensor:
        return self.rate

    @property
    def mode(self) -> Tensor:
        return self.rate.floor()

    @property
    def variance(self) -> Tensor:
        return self.rate

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return torch.poisson(self.rate.detach().expand(self._extended_shape(sample_shape)))

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return value.xlogy(self.rate) - self.rate - (value + 1).lgamma()
