"""Schedules that are made of others."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..optimizer import Optimizer
from .base import LRScheduler
from .plateau import ReduceLROnPlateau


class _Combined(LRScheduler):
    def _hold(self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None) -> None:
        self._require("schedulers", schedulers, len(schedulers) > 0, "at least one")
        self._attach(optimizer or schedulers[0].optimizer)
        for scheduler in schedulers:
            name = type(scheduler).__name__
            if not hasattr(scheduler, "optimizer"):
                raise TypeError(f"{self._name}: got a {name}.\nExpected schedulers.")
            if isinstance(scheduler, ReduceLROnPlateau):
                raise ValueError(f"{self._name}: {name} needs a metric.\nStep it by itself.")  # noqa: TRY004
            if scheduler.optimizer is not self.optimizer:
                raise ValueError(f"{self._name}: {name} has another optimizer.\nGive all the same.")
        self._schedulers = schedulers

    def _innermost(self) -> Iterator[LRScheduler]:
        for scheduler in self._schedulers:
            yield from scheduler._innermost() if isinstance(scheduler, _Combined) else [scheduler]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_schedulers": [it.state_dict() for it in self._schedulers]}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().load_state_dict({**state_dict, "_schedulers": self._schedulers})
        for scheduler, saved in zip(self._schedulers, state_dict["_schedulers"], strict=True):
            scheduler.load_state_dict(saved)


class ChainedScheduler(_Combined):
    """Steps all its schedulers each time, so that their factors multiply."""

    def __init__(
        self, schedulers: Sequence[LRScheduler], optimizer: Optimizer | None = None
    ) -> None:
        self._hold(schedulers, optimizer)
        self._set_rates(self._scaled(1))

    def step(self) -> None:  # type: ignore[override]
        for scheduler in self._schedulers:
            scheduler.step()
        self._set_rates(self._scaled(1))


class SequentialLR(_Combined):
    """Steps one scheduler at a time. At each of the `milestones`, the next starts from its step 0."""

    def __init__(
        self,
        optimizer: Optimizer,
        schedulers: Sequence[LRScheduler],
        milestones: Sequence[int],
        last_epoch: int = -1,
    ) -> None:
        self._hold(schedulers, optimizer)
        count = len(schedulers) - 1
        self._require("milestones", milestones, len(milestones) == count, f"{count} of them")
        self._milestones, self.last_epoch = milestones, last_epoch + 1
        # Each scheduler took a step when it was made, and only the first should have.
        self._set_rates([group["initial_lr"] for group in optimizer.param_groups])
        for scheduler in self._innermost():
            scheduler.last_epoch -= 1
        schedulers[0]._initial_step()
        self._last_lr = schedulers[0].get_last_lr()

    def step(self) -> None:  # type: ignore[override]
        self.last_epoch += 1
        current = self._schedulers[sum(it <= self.last_epoch for it in self._milestones)]
        if self.last_epoch in self._milestones:
            current._jump_to(0)
        else:
            current.step()
        self._last_lr = current.get_last_lr()
