"""What all distributions have in common."""

import copy
from collections.abc import Sequence
from typing import Any, TypeVar

import minitorch as torch
from minitorch import Size, Tensor

from . import constraints
from .utils import _sum_rightmost, broadcast_all

__all__ = ["Distribution", "Independent"]

Shape = Sequence[int]
Self = TypeVar("Self", bound="Distribution")


class Distribution:
    """A batch of distributions of one kind.

    A sample has the sizes `sample_shape + batch_shape + event_shape`. The last of those make up one
    *event*, which has one probability.
    """

    has_rsample = False
    has_enumerate_support = False
    #: For each parameter's name, its constraint. A subclass may make either of these a property.
    arg_constraints: Any = {}  # noqa: RUF012
    support: Any = None
    _validate_args = __debug__

    def __init__(
        self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None
    ) -> None:
        self._batch_shape = Size(batch_shape)
        self._event_shape = Size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            for name, value in self._parameters().items():
                self._require(f"`{name}`", value, self.arg_constraints[name])

    def _start(self, validate_args: bool | None, **parameters: Tensor | float) -> None:
        """Initialises a distribution of single numbers, whose parameters broadcast."""
        tensors = broadcast_all(*parameters.values())
        vars(self).update(zip(parameters, tensors, strict=True))
        Distribution.__init__(self, tensors[0].shape, (), validate_args)

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        """Chooses whether parameters and values are checked. On a GPU each check waits."""
        if value not in (True, False):
            raise ValueError(f"got {value!r}.\nExpected True or False.")
        Distribution._validate_args = value

    @property
    def batch_shape(self) -> Size:
        return self._batch_shape

    @property
    def event_shape(self) -> Size:
        return self._event_shape

    @property
    def mean(self) -> Tensor:
        raise self._lacks("mean")

    @property
    def mode(self) -> Tensor:
        raise self._lacks("mode")

    @property
    def variance(self) -> Tensor:
        raise self._lacks("variance")

    @property
    def stddev(self) -> Tensor:
        return self.variance.sqrt()

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        """Draws values that have no gradient."""
        with torch.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        """Draws values as functions of the parameters, so that gradients reach those."""
        raise self._lacks("rsample")

    def log_prob(self, value: Tensor) -> Tensor:
        """Returns the logarithm of each event's probability, or of its density."""
        raise self._lacks("log_prob")

    def cdf(self, value: Tensor) -> Tensor:
        """Returns the probability of a number that is at most `value`."""
        raise self._lacks("cdf")

    def icdf(self, value: Tensor) -> Tensor:
        """Returns the inverse of `cdf`."""
        raise self._lacks("icdf")

    def entropy(self) -> Tensor:
        raise self._lacks("entropy")

    def perplexity(self) -> Tensor:
        return self.entropy().exp()

    def enumerate_support(self, expand: bool = True) -> Tensor:
        """Lists every value along a new first dimension."""
        raise self._lacks("enumerate_support")

    def expand(self: Self, batch_shape: Shape) -> Self:
        """Returns a larger batch, whose parameters are views of these."""
        expanded = copy.copy(self)
        expanded._batch_shape = Size(batch_shape)
        for name, value in vars(self).items():
            if name in self.arg_constraints:
                setattr(expanded, name, value.expand(self._rebatched(value.shape, batch_shape)))
            elif isinstance(value, Distribution):
                sizes = self._rebatched(value.batch_shape, batch_shape)
                setattr(expanded, name, value.expand(sizes))
        return expanded

    def _rebatched(self, sizes: Size, batch_shape: Shape) -> Size:
        return Size(batch_shape) + sizes[len(self._batch_shape) :]

    def _extended_shape(self, sample_shape: Shape = ()) -> Size:
        return Size(sample_shape) + self._batch_shape + self._event_shape

    def _enumerated(self, values: Tensor, expand: bool) -> Tensor:
        """Gives a list of events the dimensions of the batch."""
        count = len(values)
        values = values.reshape((count, *[1] * len(self._batch_shape), *self._event_shape))
        return values.expand(self._extended_shape((count,))) if expand else values

    def _parameters(self) -> dict[str, Tensor]:
        """Returns the parameters that are stored, without computing any of the others."""
        return {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}

    def _validate_sample(self, value: Tensor) -> None:
        if not self._validate_args:
            return
        name = type(self).__name__
        if not isinstance(value, Tensor):
            raise ValueError(f"{name}: the value is a `{type(value).__name__}`.\nPass a tensor.")  # noqa: TRY004
        expected = self._extended_shape()
        pairs = zip(reversed(value.shape), reversed(expected), strict=False)
        broadcasts = all(1 in pair or pair[0] == pair[1] for pair in pairs)
        if (
            not broadcasts
            or value.shape[value.dim() - len(self._event_shape) :] != self.event_shape
        ):
            raise ValueError(
                f"{name}: the value has sizes {list(value.shape)}.\nExpected it to end in "
                f"{list(self._event_shape)}, and to broadcast with {list(expected)}."
            )
        if self.support is not None:
            self._require("the value", value, self.support)

    def _require(self, what: str, value: Tensor, constraint: constraints.Constraint) -> None:
        if not value.is_meta and not constraint.check(value).all():
            raise ValueError(f"{type(self).__name__}: {what} is {value}.\nExpected {constraint}.")

    def _lacks(self, what: str) -> NotImplementedError:
        return NotImplementedError(f"{type(self).__name__} has no `{what}`.")

    def __repr__(self) -> str:
        parameters = self._parameters().items()
        shown = (f"{name}: {it if it.numel() == 1 else it.shape}" for name, it in parameters)
        return f"{type(self).__name__}({', '.join(shown)})"


class Independent(Distribution):
    """Takes the last dimensions of a batch as one event, whose parts are independent."""

    def __init__(
        self,
        base_distribution: Distribution,
        reinterpreted_batch_ndims: int,
        validate_args: bool | None = None,
    ) -> None:
        base = self.base_dist = base_distribution
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        kept = len(base.batch_shape) - reinterpreted_batch_ndims
        if kept < 0:
            raise ValueError(
                f"Independent: cannot take {reinterpreted_batch_ndims} dimensions from a batch of "
                f"sizes {list(base.batch_shape)}.\nExpected at most {len(base.batch_shape)}."
            )
        self.has_rsample = base.has_rsample
        if base.support is not None:
            self.support = constraints.independent(base.support, reinterpreted_batch_ndims)
        event_shape = base.batch_shape[kept:] + base.event_shape
        super().__init__(base.batch_shape[:kept], event_shape, validate_args)

    @property
    def mean(self) -> Tensor:
        return self.base_dist.mean

    @property
    def mode(self) -> Tensor:
        return self.base_dist.mode

    @property
    def variance(self) -> Tensor:
        return self.base_dist.variance

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.sample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        return self.base_dist.rsample(sample_shape)

    def log_prob(self, value: Tensor) -> Tensor:
        return _sum_rightmost(self.base_dist.log_prob(value), self.reinterpreted_batch_ndims)

    def entropy(self) -> Tensor:
        return _sum_rightmost(self.base_dist.entropy(), self.reinterpreted_batch_ndims)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.base_dist}, {self.reinterpreted_batch_ndims})"
