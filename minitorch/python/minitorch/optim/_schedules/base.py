"""What every schedule has."""

from __future__ import annotations

import types
from collections.abc import Mapping
from typing import Any

from minitorch import Tensor

from ..optimizer import Optimizer


class LRScheduler:
    """The base class. A subclass sets its options, calls `__init__`, and writes `get_lr`.

    As in PyTorch, most work from the current rate, so that several can share an optimizer.
    """

    _is_initial = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        self._attach(optimizer)
        for group in optimizer.param_groups:
            if last_epoch == -1:
                group.setdefault("initial_lr", _copied(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(f"{self._name}: to resume, load a state that has initial_lr")
        self.last_epoch = last_epoch
        self.base_lrs = [_copied(group["initial_lr"]) for group in optimizer.param_groups]
        self._initial_step()

    @property
    def _name(self) -> str:
        return type(self).__name__

    def _attach(self, optimizer: Optimizer) -> None:
        if not isinstance(optimizer, Optimizer):
            kind = type(optimizer).__name__
            raise TypeError(f"{self._name}: got a {kind}.\nExpected an Optimizer.")
        self.optimizer = optimizer

    def _require(self, name: str, value: object, holds: bool, expected: str) -> None:
        if not holds:
            raise ValueError(f"{self._name}: {name} is {value!r}.\nExpected {expected}.")

    def _for_each_group(self, name: str, value: Any) -> list[Any]:
        count = len(self.optimizer.param_groups)
        values = value if isinstance(value, list | tuple) else [value] * count
        if len(values) != count:
            raise ValueError(
                f"{self._name}: got {len(values)} {name}.\nExpected {count}, one a group."
            )
        return [_copied(it) for it in values]

    def _initial_step(self) -> None:
        self._step_count = 0
        self._is_initial = True
        self.step()
        self._is_initial = False

    def get_lr(self) -> list[float]:
        """Returns each group's rate for step number `last_epoch`."""
        raise NotImplementedError(f"{type(self).__name__} has no `get_lr`.\nDefine that method.")

    def step(self, epoch: int | None = None) -> None:
        """Moves on by one step, or jumps to step number `epoch`."""
        self._step_count += 1
        if epoch is None:
            self.last_epoch += 1
            self._set_rates(self.get_lr())
        else:
            self._jump_to(epoch)

    def _jump_to(self, epoch: int) -> None:
        self.last_epoch = epoch
        self._set_rates(self._get_closed_form_lr())

    def _get_closed_form_lr(self) -> list[float]:
        """Like `get_lr`, but it works from the first rates, whatever has happened since."""
        return self.get_lr()

    def _set_rates(self, rates: list[float]) -> None:
        groups = self.optimizer.param_groups
        for group, rate in zip(groups, rates, strict=True):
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

    def _first_scaled(self, factor: float) -> list[float]:
        return [base * factor for base in self.base_lrs]


def _copied(rate: Any) -> Any:
    """A rate may be a tensor, which `step` writes to."""
    return rate.clone() if isinstance(rate, Tensor) else rate


def attributes_of(function: object) -> dict[str, Any] | None:
    """Of a callable object the attributes are saved, and of a plain function nothing."""
    if function is None or isinstance(function, types.FunctionType):
        return None
    return dict(getattr(function, "__dict__", {}))
