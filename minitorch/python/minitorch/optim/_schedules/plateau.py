"""A schedule that watches how training goes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import SupportsFloat

from ..optimizer import Optimizer
from .base import LRScheduler


class ReduceLROnPlateau(LRScheduler):
    """Multiplies the rate by `factor` when a metric has not improved for over `patience` steps."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float | Sequence[float] = 0,
        eps: float = 1e-8,
    ) -> None:
        self._attach(optimizer)
        self._require("factor", factor, factor < 1, "less than 1")
        self._require("mode", mode, mode in ("min", "max"), "'min' or 'max'")
        is_known = threshold_mode in ("rel", "abs")
        self._require("threshold_mode", threshold_mode, is_known, "'rel' or 'abs'")
        self.mode, self.factor, self.eps = mode, factor, eps
        self.threshold, self.threshold_mode = threshold, threshold_mode
        self.patience, self.cooldown = patience, cooldown
        self.min_lrs = self._for_each_group("values of min_lr", min_lr)
        self.default_min_lr = None if isinstance(min_lr, list | tuple) else min_lr

        self.best = math.inf if mode == "min" else -math.inf
        self.last_epoch = self.num_bad_epochs = self.cooldown_counter = 0
        self._set_rates(self._scaled(1))

    @property
    def in_cooldown(self) -> bool:
        return self.cooldown_counter > 0

    def step(self, metrics: SupportsFloat, epoch: int | None = None) -> None:  # type: ignore[override]
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        has_improved = self._is_better(float(metrics))
        if has_improved:
            self.best = float(metrics)
        self.num_bad_epochs = 0 if has_improved or self.in_cooldown else self.num_bad_epochs + 1
        self.cooldown_counter = max(self.cooldown_counter - 1, 0)

        rates = self._scaled(1)
        if self.num_bad_epochs > self.patience:
            self.num_bad_epochs, self.cooldown_counter = 0, self.cooldown
            # The optimizer may have more groups by now.
            if len(self.min_lrs) != len(rates):
                given = self.min_lrs if self.default_min_lr is None else self.default_min_lr
                self.min_lrs = self._for_each_group("values of min_lr", given)
            for place, rate in enumerate(map(float, rates)):
                lower = max(rate * self.factor, self.min_lrs[place])
                rates[place] = lower if rate - lower > self.eps else rate
        self._set_rates(rates)

    def _is_better(self, metric: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        goal = self.best * (1 + margin) if self.threshold_mode == "rel" else self.best + margin
        return metric < goal if self.mode == "min" else metric > goal
