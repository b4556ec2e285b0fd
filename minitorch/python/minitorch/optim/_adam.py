"""Adam (Kingma and Ba, 2015) and AdamW (Loshchilov and Hutter, 2019)."""

from __future__ import annotations

import math
from typing import Any, TypeAlias

import minitorch as torch
from minitorch import Tensor
from minitorch.nn._common import aten

from ._optimizer import Group, Optimizer, Params, check_not_negative

State: TypeAlias = dict[str, Tensor]


class Adam(Optimizer):
    """Gives each element its own step size, from running averages of its gradient and the square.

    With `fused`, a parameter's step is one operator, which a GPU runs as one kernel. That is the
    default except in half precision, where it would round less often than PyTorch's default does.
    `foreach` only chooses among PyTorch's implementations, and changes nothing here.
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        rates = {"lr": lr, "eps": eps, "weight_decay": weight_decay}
        check_not_negative(self._name, **rates)
        if len(betas) != 2 or not all(0 <= beta < 1 for beta in betas):
            raise ValueError(
                f"{self._name}: betas is {betas}.\n"
                "Expected two numbers from 0 up to, not including, 1."
            )
        options = {
            "betas": betas,
            "amsgrad": amsgrad,
            "maximize": maximize,
            "fused": fused,
            "decoupled_weight_decay": decoupled_weight_decay,
        }
        super().__init__(params, {**rates, **options})

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # As in PyTorch, a saved count of steps may be a plain number.
        for entries in self.state.values():
            if isinstance(entries.get("step"), int | float):
                entries["step"] = torch.tensor(float(entries["step"]))

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        if parameter.is_complex():
            raise NotImplementedError(
                f"{self._name}: minitorch has no rule for a complex parameter.\n"
                "Keep its real and imaginary parts as two parameters."
            )
        state = self.state[parameter]
        if not state:
            averages = ["exp_avg", "exp_avg_sq"] + ["max_exp_avg_sq"] * group["amsgrad"]
            state["step"] = torch.tensor(0.0)
            state.update({name: torch.zeros_like(parameter) for name in averages})
        state["step"].add_(1)
        fused = group.get("fused")
        if fused is None:
            fused = parameter.dtype not in (torch.float16, torch.bfloat16)
        if fused:
            self._fused_step(parameter, grad, state, group)
        else:
            self._unfused_step(parameter, grad, state, group)

    @staticmethod
    def _fused_step(parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        step = aten._fused_adamw_ if group["decoupled_weight_decay"] else aten._fused_adam_
        beta1, beta2 = group["betas"]
        step(
            [parameter],
            [grad],
            [state["exp_avg"]],
            [state["exp_avg_sq"]],
            [state["max_exp_avg_sq"]] if group["amsgrad"] else [],
            [state["step"]],
            lr=float(group["lr"]),
            beta1=float(beta1),
            beta2=float(beta2),
            weight_decay=float(group["weight_decay"]),
            eps=float(group["eps"]),
            amsgrad=bool(group["amsgrad"]),
            # `Optimizer.step` has already negated the gradient.
            maximize=False,
        )

    @staticmethod
    def _unfused_step(parameter: Tensor, grad: Tensor, state: State, group: Group) -> None:
        step = float(state["step"])
        lr = float(group["lr"])
        decay = group["weight_decay"]
        beta1, beta2 = group["betas"]

        if decay and group["decoupled_weight_decay"]:
            parameter.mul_(1 - lr * decay)
        elif decay:
            grad = grad.add(parameter, alpha=decay)
        mean = state["exp_avg"].lerp_(grad, 1 - beta1)
        square = state["exp_avg_sq"].mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
        if group["amsgrad"]:
            square = torch.maximum(state["max_exp_avg_sq"], square, out=state["max_exp_avg_sq"])

        # Both averages start at 0, so each is too small by its factor `1 - beta ** step`.
        divisor = square.sqrt().div_(math.sqrt(1 - beta2**step)).add_(group["eps"])
        parameter.addcdiv_(mean, divisor, value=-lr / (1 - beta1**step))


class AdamW(Adam):
    """Adam whose weight decay shrinks the parameter directly, and stays out of the averages."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
    ) -> None:
        options = (lr, betas, eps, weight_decay, amsgrad)
        super().__init__(
            params, *options, maximize=maximize, fused=fused, decoupled_weight_decay=True
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # A state that `Adam` saved would switch this off.
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True
