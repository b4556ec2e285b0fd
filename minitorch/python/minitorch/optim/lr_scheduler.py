"""Schedules that change an optimizer's learning rate. Call `step()` after the optimizer's own."""

from __future__ import annotations

import math
import types
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from minitorch import Tensor, _missing

from ._optimizer import Optimizer

__all__ = ["CosineAnnealingLR", "ExponentialLR", "LRScheduler", "LambdaLR", "MultiStepLR", "StepLR"]


class LRScheduler:
    """The base class. A subclass sets its options, calls `__init__`, and writes `get_lr`.

    As in PyTorch, most work from the current rate, so that several can share an optimizer.
    """

    _is_initial = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        name = type(self).__name__
        if not isinstance(optimizer, Optimizer):
            raise TypeError(f"{name}: got a {type(optimizer).__name__}.\nExpected an Optimizer.")
        for group in optimizer.param_groups:
            if last_epoch == -1:
                group.setdefault("initial_lr", _copied(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(f"{name}: to resume, load the optimizer's state: it has initial_lr")
        self.optimizer, self.last_epoch = optimizer, last_epoch
        self.base_lrs = [_copied(group["initial_lr"]) for group in optimizer.param_groups]
        self._initial_step()

    def _initial_step(self) -> None:
        self._step_count = 0
        self._is_initial = True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[float]:
        """Returns each group's rate for step number `last_epoch`."""
        raise NotImplementedError(f"{type(self).__name__} has no `get_lr`.\nDefine that method.")

    def step(self) -> None:
        self._step_count += 1
        self.last_epoch += 1
        groups = self.optimizer.param_groups
        for group, rate in zip(groups, self.get_lr(), strict=True):
            if isinstance(group["lr"], Tensor):
                group["lr"].fill_(float(rate))
            else:
                group["lr"] = rate
        self._last_lr = [_copied(group["lr"]) for group in groups]

    def get_last_lr(self) -> list[float]:
        return self._last_lr

    def state_dict(self) -> dict[str, Any]:
        """Returns the options and the progress. The optimizer stays out."""
        return {key: it for key, it in vars(self).items() if key != "optimizer"}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        vars(self).update(state_dict)

    def _scaled(self, factor: float) -> list[float]:
        return [group["lr"] * factor for group in self.optimizer.param_groups]


class LambdaLR(LRScheduler):
    """The first rate times `lr_lambda(step)`. A list gives each group a function of its own."""

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        count = len(optimizer.param_groups)
        self.lr_lambdas = [lr_lambda] * count if callable(lr_lambda) else [*lr_lambda]
        if len(self.lr_lambdas) != count:
            raise ValueError(
                f"LambdaLR: got {len(self.lr_lambdas)} functions.\nExpected {count}, one a group."
            )
        super().__init__(optimizer, last_epoch)

    def state_dict(self) -> dict[str, Any]:
        """Of a callable object the attributes are saved, and of a plain function nothing."""
        attributes = [
            None if isinstance(it, types.FunctionType) else dict(getattr(it, "__dict__", {}))
            for it in self.lr_lambdas
        ]
        return super().state_dict() | {"lr_lambdas": attributes}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().load_state_dict({**state_dict, "lr_lambdas": self.lr_lambdas})
        for place, attributes in enumerate(state_dict.get("lr_lambdas", ())):
            if attributes:
                vars(self.lr_lambdas[place]).update(attributes)

    def get_lr(self) -> list[float]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [base * factor(self.last_epoch) for base, factor in pairs]


class StepLR(LRScheduler):
    """Multiplies the rate by `gamma` at every `step_size` steps."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = _period("StepLR", "step_size", step_size), gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        is_due = self.last_epoch > 0 and self.last_epoch % self.step_size == 0
        return self._scaled(self.gamma if is_due else 1)


class MultiStepLR(LRScheduler):
    """Multiplies the rate by `gamma` at each of the steps in `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = [*milestones], gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return self._scaled(self.gamma ** self.milestones.count(self.last_epoch))


class ExponentialLR(LRScheduler):
    """Multiplies the rate by `gamma` at every step."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return self._scaled(1 if self._is_initial else self.gamma)


class CosineAnnealingLR(LRScheduler):
    """Follows half a cosine from the first rate down to `eta_min`, in `T_max` steps."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = _period("CosineAnnealingLR", "T_max", T_max), eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        if self._is_initial:
            return self._scaled(1)
        now, before = (self._height(self.last_epoch - back) for back in (0, 1))
        pairs = zip(self._scaled(1), self.base_lrs, strict=True)
        # No factor leads up from the very bottom, so there the first rate gives the scale.
        if (self.last_epoch - 1) % (2 * self.T_max) == self.T_max:
            return [rate + (base - self.eta_min) * now for rate, base in pairs]
        return [self.eta_min + (rate - self.eta_min) * now / before for rate, _ in pairs]

    def _height(self, step: int) -> float:
        return (1 + math.cos(math.pi * step / self.T_max)) / 2


def _copied(rate: Any) -> Any:
    """A rate may be a tensor, which `step` writes to."""
    return rate.clone() if isinstance(rate, Tensor) else rate


def _period(scheduler: str, name: str, steps: int) -> int:
    if not steps > 0:
        raise ValueError(f"{scheduler}: {name} is {steps}.\nExpected at least one step.")
    return steps


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _missing.attribute(__name__, name)
