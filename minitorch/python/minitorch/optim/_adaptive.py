"""Optimizers from before Adam that give each element its own step size."""

from __future__ import annotations

import minitorch as torch
from minitorch import Tensor

from .optimizer import Group, Optimizer, Params, checked, decayed, host_number


class Adagrad(Optimizer):
    """Divides by the root of the sum of all the squared gradients (Duchi et al., 2011)."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        defaults = checked(
            "Adagrad",
            lr=lr,
            lr_decay=lr_decay,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
            eps=eps,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            fused=fused,
        )
        super().__init__(params, defaults)

    def add_param_group(self, param_group: Group) -> None:
        super().add_param_group(param_group)
        for parameter in param_group["params"]:
            total = torch.full_like(parameter, self.defaults["initial_accumulator_value"])
            self.state[parameter].update(step=host_number(0), sum=total)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter)
        grad = decayed(grad, parameter, group)
        total = state["sum"].addcmul_(grad, grad)
        rate = float(group["lr"]) / (1 + (float(state["step"]) - 1) * group["lr_decay"])
        parameter.addcdiv_(grad, total.sqrt().add_(group["eps"]), value=-rate)


class RMSprop(Optimizer):
    """Divides by the root of a running average of squared gradients (Tieleman and Hinton, 2012).

    With `centered`, it divides by their standard deviation.
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not alpha >= 0:
            raise ValueError(f"RMSprop: alpha is {alpha}.\nExpected 0 or more.")
        defaults = checked(
            "RMSprop",
            lr=lr,
            alpha=alpha,
            eps=eps,
            weight_decay=weight_decay,
            momentum=momentum,
            centered=centered,
            capturable=capturable,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        alpha, momentum = group["alpha"], group["momentum"]
        optional = ["momentum_buffer"] * (momentum > 0) + ["grad_avg"] * group["centered"]
        state = self._count_step(parameter, "square_avg", *optional)
        grad = decayed(grad, parameter, group)
        spread = state["square_avg"].mul_(alpha).addcmul_(grad, grad, value=1 - alpha)
        if group["centered"]:
            mean = state["grad_avg"].lerp_(grad, 1 - alpha)
            spread = spread - mean * mean
        direction = grad / spread.sqrt().add_(group["eps"])
        if momentum > 0:
            direction = state["momentum_buffer"].mul_(momentum).add_(direction)
        parameter.add_(direction, alpha=-float(group["lr"]))


class Adadelta(Optimizer):
    """RMSprop whose step size is the root mean square of its own recent steps (Zeiler, 2012)."""

    def __init__(
        self,
        params: Params,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 <= rho <= 1:
            raise ValueError(f"Adadelta: rho is {rho}.\nExpected a number from 0 to 1.")
        defaults = checked(
            "Adadelta",
            lr=lr,
            rho=rho,
            eps=eps,
            weight_decay=weight_decay,
            foreach=foreach,
            capturable=capturable,
            maximize=maximize,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "square_avg", "acc_delta")
        rho, eps = group["rho"], group["eps"]
        grad = decayed(grad, parameter, group)
        squares = state["square_avg"].mul_(rho).addcmul_(grad, grad, value=1 - rho)
        delta = (state["acc_delta"] + eps).sqrt_() / (squares + eps).sqrt_() * grad
        state["acc_delta"].mul_(rho).addcmul_(delta, delta, value=1 - rho)
        parameter.add_(delta, alpha=-float(group["lr"]))


class Rprop(Optimizer):
    """Uses only the gradient's sign (Riedmiller and Braun, 1993).

    An element's step grows while that sign stays the same. When it changes, the step shrinks and
    the element rests once.
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-6, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"Rprop: etas is {etas}.\nExpected 0 < etas[0] < 1 < etas[1].")
        defaults = checked(
            "Rprop",
            lr=lr,
            etas=etas,
            step_sizes=step_sizes,
            capturable=capturable,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "prev")
        if "step_size" not in state:
            state["step_size"] = torch.full_like(parameter, float(group["lr"]))
        shrink, grow = group["etas"]
        agreement = grad * state["prev"]
        has_turned = agreement < 0
        factor = torch.ones_like(grad).masked_fill_(agreement > 0, grow)
        factor.masked_fill_(has_turned, shrink)
        sizes = state["step_size"].mul_(factor).clamp_(*group["step_sizes"])
        followed = state["prev"].copy_(grad).masked_fill_(has_turned, 0)
        parameter.addcmul_(followed.sign(), sizes, value=-1)
