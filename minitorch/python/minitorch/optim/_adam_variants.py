"""Optimizers that keep Adam's running averages, and use them in other ways."""

from __future__ import annotations

import math

import minitorch as torch
from minitorch import Tensor

from .optimizer import Group, Optimizer, Params, State, checked, decayed, host_number


def _update_averages(state: State, grad: Tensor, beta1: float, beta2: float) -> None:
    state["exp_avg"].lerp_(grad, 1 - beta1)
    state["exp_avg_sq"].mul_(beta2).addcmul_(grad, grad, value=1 - beta2)


class Adamax(Optimizer):
    """Adam that divides by the largest recent gradient (Kingma and Ba, 2015)."""

    def __init__(
        self,
        params: Params,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        defaults = checked(
            "Adamax",
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "exp_avg", "exp_inf")
        beta1, beta2 = map(float, group["betas"])
        grad = decayed(grad, parameter, group)
        mean = state["exp_avg"].lerp_(grad, 1 - beta1)
        largest = state["exp_inf"]
        torch.maximum(largest * beta2, grad.abs() + group["eps"], out=largest)
        rate = float(group["lr"]) / (1 - beta1 ** float(state["step"]))
        parameter.addcdiv_(mean, largest, value=-rate)


class NAdam(Optimizer):
    """Adam with Nesterov's momentum, which looks one step ahead (Dozat, 2016)."""

    def __init__(
        self,
        params: Params,
        lr: float = 2e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum_decay: float = 4e-3,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = checked(
            "NAdam",
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            momentum_decay=momentum_decay,
            decoupled_weight_decay=decoupled_weight_decay,
            foreach=foreach,
            maximize=maximize,
            capturable=capturable,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "exp_avg", "exp_avg_sq")
        step, lr = float(state["step"]), float(group["lr"])
        beta1, beta2 = map(float, group["betas"])
        grad = decayed(grad, parameter, group)
        _update_averages(state, grad, beta1, beta2)

        def momentum_at(step: float) -> float:
            return beta1 * (1 - math.pow(0.96, step * group["momentum_decay"]) / 2)

        now, ahead = momentum_at(step), momentum_at(step + 1)
        product = float(state.setdefault("mu_product", host_number(1)).mul_(now))
        direction = grad * ((1 - now) / (1 - product))
        direction.add_(state["exp_avg"], alpha=ahead / (1 - product * ahead))
        divisor = (state["exp_avg_sq"] / (1 - beta2**step)).sqrt_().add_(group["eps"])
        parameter.addcdiv_(direction, divisor, value=-lr)


class RAdam(Optimizer):
    """Adam that trusts the average of squares only once it has enough terms (Liu et al., 2020)."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        defaults = checked(
            "RAdam",
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            decoupled_weight_decay=decoupled_weight_decay,
            foreach=foreach,
            maximize=maximize,
            capturable=capturable,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "exp_avg", "exp_avg_sq")
        step = float(state["step"])
        beta1, beta2 = map(float, group["betas"])
        _update_averages(state, decayed(grad, parameter, group), beta1, beta2)

        rate = float(group["lr"]) / (1 - beta1**step)
        # The length of the plain moving average that the average of squares resembles.
        limit = (1 + beta2) / (1 - beta2)
        length = limit - 2 * step * beta2**step / (1 - beta2**step)
        if length <= 5:
            parameter.add_(state["exp_avg"], alpha=-rate)
            return

        def precision(terms: float) -> float:
            return (terms - 4) * (terms - 2) / terms

        rate *= math.sqrt((1 - beta2**step) * precision(length) / precision(limit))
        divisor = state["exp_avg_sq"].sqrt().add_(group["eps"])
        parameter.addcdiv_(state["exp_avg"], divisor, value=-rate)
