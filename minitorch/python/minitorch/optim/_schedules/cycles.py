"""Schedules in which the rate follows a wave."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from ..optimizer import Group, Optimizer
from .base import LRScheduler, attributes_of

#: One number for every group, or one for each.
Numbers: TypeAlias = float | Sequence[float]


def _along_cosine(start: float, end: float, share: float) -> float:
    return end + (start - end) * (1 + math.cos(math.pi * share)) / 2


def _along_line(start: float, end: float, share: float) -> float:
    return start + (end - start) * share


class CosineAnnealingLR(LRScheduler):
    """Follows half a cosine from the first rate down to `eta_min`, in `T_max` steps."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self._require("T_max", T_max, T_max > 0, "at least one step")
        self.T_max, self.eta_min = T_max, eta_min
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

    def _get_closed_form_lr(self) -> list[float]:
        return [
            _along_cosine(it, self.eta_min, self.last_epoch / self.T_max) for it in self.base_lrs
        ]

    def _height(self, step: int) -> float:
        return _along_cosine(1, 0, step / self.T_max)


class CosineAnnealingWarmRestarts(LRScheduler):
    """Follows half a cosine down, and jumps back up (Loshchilov and Hutter, 2017).

    The first descent takes `T_0` steps, and each takes `T_mult` times as long as the one before.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        T_0: int,
        T_mult: int = 1,
        eta_min: float = 0.0,
        last_epoch: int = -1,
    ) -> None:
        for name, value in [("T_0", T_0), ("T_mult", T_mult)]:
            self._require(name, value, isinstance(value, int) and value > 0, "a positive integer")
        self.T_0, self.T_mult, self.eta_min = T_0, T_mult, eta_min
        #: The length of this descent, and how far into it the schedule is.
        self.T_i = T_0
        self.T_cur: float = last_epoch
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return [_along_cosine(it, self.eta_min, self.T_cur / self.T_i) for it in self.base_lrs]

    def step(self, epoch: float | None = None) -> None:
        """`epoch` may have a fraction, so that the rate can change with every batch."""
        if epoch is None:
            self.last_epoch += 1
            self.T_cur += 1
        else:
            self._require("epoch", epoch, epoch >= 0, "0 or more")
            self.last_epoch = math.floor(epoch)
            self.T_cur, self.T_i = epoch, self.T_0
        while self.T_cur >= self.T_i:
            self.T_cur -= self.T_i
            self.T_i *= self.T_mult
        self._set_rates(self.get_lr())


class _WithMomentum(LRScheduler):
    """A schedule that may also lower the momentum while it raises the rate."""

    def _begin_momentum(self, lowest: Numbers, highest: Numbers, last_epoch: int) -> None:
        defaults = self.optimizer.defaults
        if "momentum" not in defaults and "betas" not in defaults:
            raise ValueError(
                f"{self._name}: {type(self.optimizer).__name__} has no momentum.\n"
                "Pass `cycle_momentum=False`."
            )
        self.base_momentums = self._for_each_group("values of base_momentum", lowest)
        self.max_momentums = self._for_each_group("values of max_momentum", highest)
        for place, group in enumerate(self.optimizer.param_groups if last_epoch == -1 else []):
            group["base_momentum"] = self.base_momentums[place]
            group["max_momentum"] = self.max_momentums[place]

    @staticmethod
    def _set_momentum(group: Group, momentum: float) -> None:
        if "betas" in group:
            group["betas"] = (momentum, *group["betas"][1:])
        else:
            group["momentum"] = momentum


class CyclicLR(_WithMomentum):
    """Goes up from `base_lr` to `max_lr` and down again, in straight lines (Smith, 2017).

    `mode` or `scale_fn` says how the height of these triangles changes with time.
    """

    def __init__(
        self,
        optimizer: Optimizer,
        base_lr: Numbers,
        max_lr: Numbers,
        step_size_up: int = 2000,
        step_size_down: int | None = None,
        mode: str = "triangular",
        gamma: float = 1.0,
        scale_fn: Callable[[float], float] | None = None,
        scale_mode: str = "cycle",
        cycle_momentum: bool = True,
        base_momentum: Numbers = 0.8,
        max_momentum: Numbers = 0.9,
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        modes = ("triangular", "triangular2", "exp_range")
        self._require("mode", mode, mode in modes or scale_fn is not None, f"one of {modes}")
        self.mode, self.gamma = mode, gamma
        self._scale_fn_custom, self.scale_mode = scale_fn, scale_mode
        self.total_size = step_size_up + (
            step_size_up if step_size_down is None else step_size_down
        )
        self.step_ratio = step_size_up / self.total_size
        self.max_lrs = self._for_each_group("values of max_lr", max_lr)
        lowest = self._for_each_group("values of base_lr", base_lr)
        if last_epoch == -1:
            self._set_rates(lowest)
        self.cycle_momentum = cycle_momentum
        if cycle_momentum:
            self._begin_momentum(base_momentum, max_momentum, last_epoch)
        super().__init__(optimizer, last_epoch)
        self.base_lrs = lowest

    def _peak(self, cycle: int) -> float:
        if self._scale_fn_custom is not None:
            return self._scale_fn_custom(
                cycle + 1 if self.scale_mode == "cycle" else self.last_epoch
            )
        if self.mode == "exp_range":
            return self.gamma**self.last_epoch
        return 0.5**cycle if self.mode == "triangular2" else 1

    def get_lr(self) -> list[float]:
        cycle, share = divmod(self.last_epoch / self.total_size, 1)
        is_rising = share <= self.step_ratio
        height = share / self.step_ratio if is_rising else (1 - share) / (1 - self.step_ratio)
        height *= self._peak(int(cycle))
        for place, group in enumerate(self.optimizer.param_groups if self.cycle_momentum else []):
            ends = self.max_momentums[place], self.base_momentums[place]
            self._set_momentum(group, _along_line(*ends, height))
        pairs = zip(self.base_lrs, self.max_lrs, strict=True)
        return [_along_line(lowest, highest, height) for lowest, highest in pairs]

    def state_dict(self) -> dict[str, Any]:
        return super().state_dict() | {"_scale_fn_custom": attributes_of(self._scale_fn_custom)}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        super().load_state_dict({**state_dict, "_scale_fn_custom": self._scale_fn_custom})
        if attributes := state_dict.get("_scale_fn_custom"):
            vars(self._scale_fn_custom).update(attributes)


class OneCycleLR(_WithMomentum):
    """Rises to `max_lr` once, and falls far below where it began (Smith and Topin, 2019)."""

    def __init__(
        self,
        optimizer: Optimizer,
        max_lr: Numbers,
        total_steps: int | None = None,
        epochs: int | None = None,
        steps_per_epoch: int | None = None,
        pct_start: float = 0.3,
        anneal_strategy: str = "cos",
        cycle_momentum: bool = True,
        base_momentum: Numbers = 0.85,
        max_momentum: Numbers = 0.95,
        div_factor: float = 25.0,
        final_div_factor: float = 1e4,
        three_phase: bool = False,
        last_epoch: int = -1,
    ) -> None:
        self._attach(optimizer)
        counts: dict[str, Any] = {"total_steps": total_steps}
        if total_steps is None and epochs is not None:
            counts = {"epochs": epochs, "steps_per_epoch": steps_per_epoch}
        for name, count in counts.items():
            self._require(name, count, isinstance(count, int) and count > 0, "a positive integer")
        self._require("pct_start", pct_start, 0 <= pct_start <= 1, "a number from 0 to 1")
        is_known = anneal_strategy in ("cos", "linear")
        self._require("anneal_strategy", anneal_strategy, is_known, "'cos' or 'linear'")
        self.total_steps, self._anneal_func_type = math.prod(counts.values()), anneal_strategy

        # The steps at which the curve turns, with the keys of a group's rate and momentum there.
        top = pct_start * self.total_steps - 1
        self._turns = [(0.0, "initial_lr", "max_momentum"), (top, "max_lr", "base_momentum")]
        if three_phase:
            self._turns.append((2 * top, "initial_lr", "max_momentum"))
        self._turns.append((self.total_steps - 1, "min_lr", "max_momentum"))

        highest = self._for_each_group("values of max_lr", max_lr)
        for place, group in enumerate(optimizer.param_groups if last_epoch == -1 else []):
            first = highest[place] / div_factor
            group.update(initial_lr=first, max_lr=highest[place], min_lr=first / final_div_factor)
        self.cycle_momentum = cycle_momentum
        if cycle_momentum:
            self._begin_momentum(base_momentum, max_momentum, last_epoch)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        step = self.last_epoch
        self._require("the step", step, step <= self.total_steps, f"at most {self.total_steps}")
        phase = sum(turn < step for turn, _, _ in self._turns[1:-1])
        start, start_rate, start_momentum = self._turns[phase]
        end, end_rate, end_momentum = self._turns[phase + 1]
        share = (step - start) / (end - start)
        along = _along_cosine if self._anneal_func_type == "cos" else _along_line
        groups = self.optimizer.param_groups
        for group in groups if self.cycle_momentum else []:
            self._set_momentum(group, along(group[start_momentum], group[end_momentum], share))
        return [along(group[start_rate], group[end_rate], share) for group in groups]
