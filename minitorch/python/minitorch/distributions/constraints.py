"""The sets in which a distribution's parameters and values must lie."""

import math
from typing import TYPE_CHECKING

from .. import _missing
from .._C import Tensor

Bound = Tensor | float


class Constraint:
    is_discrete = False
    #: How many of the last dimensions make up one member.
    event_dim = 0

    def check(self, value: Tensor) -> Tensor:
        """Says for each event in `value` whether it is in the set."""
        raise NotImplementedError(f"{type(self).__name__} does not define `check`.")

    def __repr__(self) -> str:
        return type(self).__name__.lstrip("_")


class interval(Constraint):
    """The numbers between two bounds, which are included."""

    brackets = "[]"

    def __init__(self, lower_bound: Bound, upper_bound: Bound) -> None:
        self.lower_bound = lower_bound
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        above = value.ge if self.brackets[0] == "[" else value.gt
        below = value.le if self.brackets[1] == "]" else value.lt
        inside = above(self.lower_bound) & below(self.upper_bound)
        return inside & (value % 1 == 0) if self.is_discrete else inside

    def __repr__(self) -> str:
        kind = "integers" if self.is_discrete else "numbers"
        opening, closing = self.brackets[0], self.brackets[1]
        return f"the {kind} in {opening}{self.lower_bound}, {self.upper_bound}{closing}"


class half_open_interval(interval):
    brackets = "[)"


class integer_interval(interval):
    is_discrete = True


class greater_than_eq(interval):
    def __init__(self, lower_bound: Bound) -> None:
        super().__init__(lower_bound, math.inf)


class greater_than(greater_than_eq):
    brackets = "(]"


class less_than(half_open_interval):
    def __init__(self, upper_bound: Bound) -> None:
        super().__init__(-math.inf, upper_bound)


class independent(Constraint):
    """Takes some more of the last dimensions as one event, all of whose parts must pass."""

    def __init__(self, base_constraint: Constraint, reinterpreted_batch_ndims: int) -> None:
        self.base_constraint = base_constraint
        self.reinterpreted_batch_ndims = reinterpreted_batch_ndims
        self.is_discrete = base_constraint.is_discrete
        self.event_dim = base_constraint.event_dim + reinterpreted_batch_ndims

    def check(self, value: Tensor) -> Tensor:
        dims = tuple(range(-self.reinterpreted_batch_ndims, 0))
        return self.base_constraint.check(value).all(dims)

    def __repr__(self) -> str:
        return f"events of {self.base_constraint}"


class _Simplex(Constraint):
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & ((value.sum(-1) - 1).abs() < 1e-6)

    def __repr__(self) -> str:
        return "vectors of numbers from 0 on that add up to 1"


class _OneHot(Constraint):
    is_discrete = True
    event_dim = 1

    def check(self, value: Tensor) -> Tensor:
        return boolean.check(value).all(-1) & (value.sum(-1) == 1)

    def __repr__(self) -> str:
        return "vectors of zeros with a single 1"


class multinomial(Constraint):
    is_discrete = True
    event_dim = 1

    def __init__(self, upper_bound: int) -> None:
        self.upper_bound = upper_bound

    def check(self, value: Tensor) -> Tensor:
        return (value >= 0).all(-1) & (value.sum(-1) <= self.upper_bound)

    def __repr__(self) -> str:
        return f"vectors of counts that add up to at most {self.upper_bound}"


real = interval(-math.inf, math.inf)
real_vector = independent(real, 1)
positive = greater_than(0.0)
nonnegative = greater_than_eq(0.0)
unit_interval = interval(0.0, 1.0)
boolean = integer_interval(0, 1)
nonnegative_integer = integer_interval(0, math.inf)
positive_integer = integer_interval(1, math.inf)
simplex = _Simplex()
one_hot = _OneHot()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
