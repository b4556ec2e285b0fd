"""Distributions that choose among categories."""

# ruff: noqa: RUF012 (nothing writes to `arg_constraints`)

import math

import minitorch as torch
from minitorch import Size, Tensor

from . import constraints
from ._discrete import Binomial
from ._distribution import Distribution, Shape
from .utils import _only_one, lazy_property, probs_to_logits

__all__ = [
    "Categorical",
    "MixtureSameFamily",
    "Multinomial",
    "OneHotCategorical",
    "OneHotCategoricalStraightThrough",
]


class Choice(Distribution):
    """Has a category for each place of the last dimension. `probs` and `logits` are normalised."""

    arg_constraints = {"probs": constraints.simplex, "logits": constraints.real_vector}
    #: Whether an event has a number for each category, and is not just an index.
    _has_vectors = True

    def __init__(
        self,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        name, given = _only_one(probs, logits)
        if given.dim() == 0:
            raise ValueError(
                f"{type(self).__name__}: `{name}` is 0-d.\nExpected at least a vector."
            )
        if name == "probs":
            self.probs = given / given.sum(-1, keepdim=True)
        else:
            self.logits = given - given.logsumexp(-1, keepdim=True)
        self._num_events = given.size(-1)
        event_shape = given.shape[-1:] if self._has_vectors else ()
        super().__init__(given.shape[:-1], event_shape, validate_args)

    @lazy_property
    def probs(self) -> Tensor:
        return self.logits.softmax(-1)

    @lazy_property
    def logits(self) -> Tensor:
        return probs_to_logits(self.probs)

    @property
    def param_shape(self) -> Size:
        return Size((*self.batch_shape, self._num_events))

    def entropy(self) -> Tensor:
        # A category that is ruled out adds 0, and not `0 * -inf`.
        finite = self.logits.clamp(min=torch.finfo(self.logits.dtype).min)
        return -(self.probs * finite).sum(-1)

    def _draw_indices(self, sample_shape: Shape) -> Tensor:
        rows = self.probs.detach().reshape(-1, self._num_events)
        drawn = rows.multinomial(math.prod(sample_shape), replacement=True)
        return drawn.t().reshape((*sample_shape, *self.batch_shape))

    def _log_prob_of(self, indices: Tensor) -> Tensor:
        sizes = torch.broadcast_shapes(indices.shape, self.batch_shape)
        logits = self.logits.expand((*sizes, self._num_events))
        return logits.gather(-1, indices.long().expand(sizes).unsqueeze(-1)).squeeze(-1)

    def _all_indices(self) -> Tensor:
        return torch.arange(self._num_events, device=self.probs.device)


class Categorical(Choice):
    has_enumerate_support = True
    _has_vectors = False

    @property
    def support(self) -> constraints.Constraint:
        return constraints.integer_interval(0, self._num_events - 1)

    @property
    def mean(self) -> Tensor:
        return self.probs.new_full(self.batch_shape, math.nan)

    @property
    def mode(self) -> Tensor:
        return self.probs.argmax(-1)

    @property
    def variance(self) -> Tensor:
        return self.mean

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._draw_indices(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return self._log_prob_of(value)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(self._all_indices(), expand)


class OneHotCategorical(Choice):
    support = constraints.one_hot
    has_enumerate_support = True

    @property
    def mean(self) -> Tensor:
        return self.probs

    @property
    def mode(self) -> Tensor:
        return self._one_hot(self.probs.argmax(-1))

    @property
    def variance(self) -> Tensor:
        return self.probs * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self._one_hot(self._draw_indices(sample_shape))

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        return self._log_prob_of(value.max(-1).indices)

    def enumerate_support(self, expand: bool = True) -> Tensor:
        return self._enumerated(self._one_hot(self._all_indices()), expand)

    def _one_hot(self, indices: Tensor) -> Tensor:
        return (indices.unsqueeze(-1) == self._all_indices()).to(self.probs.dtype)


class OneHotCategoricalStraightThrough(OneHotCategorical):
    """Its samples pass their gradient on to `probs`, as if they were those."""

    has_rsample = True

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.sample(sample_shape) + (self.probs - self.probs.detach())


class Multinomial(Choice):
    """How often each category is chosen in `total_count` draws."""

    def __init__(
        self,
        total_count: int = 1,
        probs: Tensor | None = None,
        logits: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if not isinstance(total_count, int):
            raise NotImplementedError("Multinomial: `total_count` must be one `int` for the batch.")
        self.total_count = total_count
        self.support = constraints.multinomial(total_count)
        super().__init__(probs, logits, validate_args)

    @property
    def mean(self) -> Tensor:
        return self.total_count * self.probs

    @property
    def variance(self) -> Tensor:
        return self.mean * (1 - self.probs)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        draws = self._draw_indices((self.total_count, *sample_shape))
        draws = draws.permute(*range(1, draws.dim()), 0)
        counts = draws.new_zeros(self._extended_shape(sample_shape))
        return counts.scatter_add_(-1, draws, torch.ones_like(draws)).to(self.probs.dtype)

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        orders = (value.sum(-1) + 1).lgamma() - (value + 1).lgamma().sum(-1)
        is_ruled_out = (value == 0) & self.logits.isinf()
        return orders + (value * torch.where(is_ruled_out, 0, self.logits)).sum(-1)

    def entropy(self) -> Tensor:
        # The entropy of the draws in order, less that of their order. Each count is binomial.
        counts = Binomial(self.total_count, self.probs, validate_args=False)
        values = counts.enumerate_support(expand=False)
        repeats = (counts.log_prob(values).exp() * (values + 1).lgamma()).sum((0, -1))
        orders = math.lgamma(self.total_count + 1) - repeats
        return self.total_count * super().entropy() - orders


class MixtureSameFamily(Distribution):
    """Chooses one of the components, which lie along the last dimension of their batch."""

    def __init__(
        self,
        mixture_distribution: Categorical,
        component_distribution: Distribution,
        validate_args: bool | None = None,
    ) -> None:
        mixture, components = mixture_distribution, component_distribution
        if not isinstance(mixture, Categorical) or not isinstance(components, Distribution):
            raise ValueError("MixtureSameFamily: expected a Categorical, and then a Distribution.")  # noqa: TRY004
        sizes = components.batch_shape
        pairs = zip(reversed(mixture.param_shape), reversed(sizes), strict=False)
        if sizes[-1:] != mixture.param_shape[-1:] or any(a != b and a > 1 < b for a, b in pairs):
            raise ValueError(
                f"MixtureSameFamily: the weights have sizes {list(mixture.param_shape)}, and the "
                f"components {list(sizes)}.\nExpected one weight for each component."
            )
        self.mixture_distribution = mixture
        self.component_distribution = components
        super().__init__(sizes[:-1], components.event_shape, validate_args)

    @property
    def mean(self) -> Tensor:
        return self._weighted(self.component_distribution.mean)

    @property
    def variance(self) -> Tensor:
        components = self.component_distribution
        distances = components.mean - self.mean.unsqueeze(self._dim)
        return self._weighted(components.variance + distances.square())

    def expand(self, batch_shape: Shape) -> "MixtureSameFamily":
        mixture = self.mixture_distribution.expand(batch_shape)
        components = self.component_distribution.expand(mixture.param_shape)
        return MixtureSameFamily(mixture, components, self._validate_args)

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        mixture = self.mixture_distribution.expand(self.batch_shape)
        chosen = mixture.sample(sample_shape)
        values = self.component_distribution.sample(sample_shape)
        index = chosen.reshape((*chosen.shape, 1, *[1] * len(self.event_shape)))
        index = index.expand((*chosen.shape, 1, *self.event_shape))
        return values.gather(self._dim, index).squeeze(self._dim)

    def log_prob(self, value: Tensor) -> Tensor:
        self._validate_sample(value)
        log_probs = self.component_distribution.log_prob(value.unsqueeze(self._dim))
        return (log_probs + self.mixture_distribution.logits.log_softmax(-1)).logsumexp(-1)

    def cdf(self, value: Tensor) -> Tensor:
        below = self.component_distribution.cdf(value.unsqueeze(self._dim))
        return (below * self.mixture_distribution.probs).sum(-1)

    @property
    def _dim(self) -> int:
        """The dimension of a sample of the components along which they lie."""
        return -1 - len(self.event_shape)

    def _weighted(self, values: Tensor) -> Tensor:
        probs = self.mixture_distribution.probs
        return (values * probs.reshape((*probs.shape, *[1] * len(self.event_shape)))).sum(self._dim)
