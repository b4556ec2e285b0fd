"""Invertible functions, through which a `TransformedDistribution` passes its samples."""

import copy
import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import minitorch as torch
from minitorch import Size, Tensor

from .. import _missing
from . import constraints
from .utils import _softplus, _sum_rightmost

__all__ = [
    "AffineTransform",
    "ComposeTransform",
    "ExpTransform",
    "PowerTransform",
    "SigmoidTransform",
    "SoftplusTransform",
    "TanhTransform",
    "Transform",
    "identity_transform",
]


class Transform:
    """A subclass defines `_call`, `_inverse` and `log_abs_det_jacobian`.

    With a `cache_size` of 1 it remembers its last pair of values. The inverse of a sample is then
    exact, even where the function is too flat to be inverted.
    """

    bijective = False
    domain: constraints.Constraint
    codomain: constraints.Constraint
    #: 1 if the function rises, and -1 if it falls.
    sign: Any
    #: The attributes in which two equal transforms agree. Without them, it equals only itself.
    _defined_by: tuple[str, ...] | None = None

    def __init__(self, cache_size: int = 0) -> None:
        if cache_size not in (0, 1):
            raise ValueError(f"`cache_size` is {cache_size}.\nExpected 0 or 1.")
        self._cache_size = cache_size
        self._last: tuple[Tensor, Tensor] | None = None

    @property
    def event_dim(self) -> int:
        return self.domain.event_dim

    @property
    def inv(self) -> "Transform":
        return _Inverse(self)

    def with_cache(self, cache_size: int = 1) -> "Transform":
        changed = copy.copy(self)
        Transform.__init__(changed, cache_size)
        return changed

    def __call__(self, x: Tensor) -> Tensor:
        if self._last and self._last[0] is x:
            return self._last[1]
        return self._remember(x, self._call(x))[1]

    def _inv_call(self, y: Tensor) -> Tensor:
        if self._last and self._last[1] is y:
            return self._last[0]
        return self._remember(self._inverse(y), y)[0]

    def _remember(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        if self._cache_size:
            self._last = x, y
        return x, y

    def _call(self, x: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `_call`.")

    def _inverse(self, y: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `_inverse`.")

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        """Returns the logarithm of the factor by which a small volume at `x` grows, at `y`."""
        raise NotImplementedError(f"{type(self).__name__} does not define `log_abs_det_jacobian`.")

    def forward_shape(self, shape: Size) -> Size:
        return shape

    def __eq__(self, other: object) -> bool:
        if self._defined_by is None or type(self) is not type(other):
            return self is other
        return all(_is_same(getattr(self, it), getattr(other, it)) for it in self._defined_by)

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _is_same(first: Any, second: Any) -> bool:
    is_equal = first == second
    return bool(is_equal.all() if isinstance(is_equal, Tensor) else is_equal)


class _Inverse(Transform):
    _defined_by = ("_transform",)

    def __init__(self, transform: Transform) -> None:
        super().__init__()
        self._transform = transform
        self.bijective = transform.bijective
        self.domain = transform.codomain
        self.codomain = transform.domain

    @property
    def inv(self) -> Transform:
        return self._transform

    @property
    def sign(self) -> Any:
        return self._transform.sign

    def _call(self, x: Tensor) -> Tensor:
        return self._transform._inv_call(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return self._transform(y)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -self._transform.log_abs_det_jacobian(y, x)

    def forward_shape(self, shape: Size) -> Size:
        return self._transform.forward_shape(shape)


class ComposeTransform(Transform):
    """Applies its `parts` in order."""

    _defined_by = ("parts",)

    def __init__(self, parts: Sequence[Transform], cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.parts = list(parts)
        self.bijective = all(part.bijective for part in parts)
        event_dim = max((part.event_dim for part in parts), default=0)
        self.domain = _with_event_dim(parts[0].domain if parts else constraints.real, event_dim)
        last = parts[-1].codomain if parts else constraints.real
        self.codomain = _with_event_dim(last, event_dim)

    @property
    def sign(self) -> Any:
        return math.prod(part.sign for part in self.parts)

    def _call(self, x: Tensor) -> Tensor:
        for part in self.parts:
            x = part(x)
        return x

    def _inverse(self, y: Tensor) -> Tensor:
        for part in reversed(self.parts):
            y = part.inv(y)
        return y

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        total = _sum_rightmost(torch.zeros_like(x), self.event_dim)
        for count, part in enumerate(self.parts, 1):
            after = y if count == len(self.parts) else part(x)
            growth = part.log_abs_det_jacobian(x, after)
            total = total + _sum_rightmost(growth, self.event_dim - part.event_dim)
            x = after
        return total

    def forward_shape(self, shape: Size) -> Size:
        for part in self.parts:
            shape = part.forward_shape(shape)
        return shape


def _with_event_dim(constraint: constraints.Constraint, event_dim: int) -> constraints.Constraint:
    more = event_dim - constraint.event_dim
    return constraints.independent(constraint, more) if more > 0 else constraint


identity_transform = ComposeTransform([])


class _Rising(Transform):
    """A rising function of each real number, which has no parameters."""

    bijective = True
    sign = 1
    domain = constraints.real
    _defined_by = ()


class ExpTransform(_Rising):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return x.exp()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return x


class SoftplusTransform(_Rising):
    codomain = constraints.positive

    def _call(self, x: Tensor) -> Tensor:
        return _softplus(x)

    def _inverse(self, y: Tensor) -> Tensor:
        return y + (-(-y).expm1()).log()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -_softplus(-x)


class SigmoidTransform(_Rising):
    codomain = constraints.unit_interval

    def _call(self, x: Tensor) -> Tensor:
        return self._inside(x.sigmoid())

    def _inverse(self, y: Tensor) -> Tensor:
        return self._inside(y).logit()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return -_softplus(x) - _softplus(-x)

    @staticmethod
    def _inside(y: Tensor) -> Tensor:
        limits = torch.finfo(y.dtype)
        return y.clamp(limits.tiny, 1 - limits.eps)


class TanhTransform(_Rising):
    codomain = constraints.interval(-1.0, 1.0)

    def _call(self, x: Tensor) -> Tensor:
        return x.tanh()

    def _inverse(self, y: Tensor) -> Tensor:
        return y.atanh()

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        # The derivative is `1 / cosh(x) ** 2`. From `y` it would round to 0 for a large `x`.
        return 2 * (math.log(2) - x.logaddexp(-x))


class PowerTransform(Transform):
    bijective = True
    domain = codomain = constraints.positive
    _defined_by = ("exponent",)

    def __init__(self, exponent: Tensor | float, cache_size: int = 0) -> None:
        super().__init__(cache_size)
        self.exponent = torch.as_tensor(exponent)
        self.sign = self.exponent.sign()

    def _call(self, x: Tensor) -> Tensor:
        return x.pow(self.exponent)

    def _inverse(self, y: Tensor) -> Tensor:
        return y.pow(1 / self.exponent)

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        return (self.exponent * y / x).abs().log()

    def forward_shape(self, shape: Size) -> Size:
        return torch.broadcast_shapes(shape, self.exponent.shape)


class AffineTransform(Transform):
    """Computes `loc + scale * x`, and takes the last `event_dim` dimensions as one event."""

    bijective = True
    _defined_by = ("loc", "scale", "event_dim")

    def __init__(
        self, loc: Tensor | float, scale: Tensor | float, event_dim: int = 0, cache_size: int = 0
    ) -> None:
        super().__init__(cache_size)
        self.loc = loc
        self.scale = scale
        self.domain = self.codomain = _with_event_dim(constraints.real, event_dim)

    @property
    def sign(self) -> Any:
        return torch.as_tensor(self.scale).sign()

    def _call(self, x: Tensor) -> Tensor:
        return self.loc + self.scale * x

    def _inverse(self, y: Tensor) -> Tensor:
        return (y - self.loc) / self.scale

    def log_abs_det_jacobian(self, x: Tensor, y: Tensor) -> Tensor:
        scale = self.scale if isinstance(self.scale, Tensor) else x.new_full((), self.scale)
        return _sum_rightmost(scale.abs().log().expand(self.forward_shape(x.shape)), self.event_dim)

    def forward_shape(self, shape: Size) -> Size:
        sizes = [getattr(it, "shape", ()) for it in (self.loc, self.scale)]
        return torch.broadcast_shapes(shape, *sizes)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
