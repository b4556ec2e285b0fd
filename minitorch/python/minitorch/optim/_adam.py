"""Adam (Kingma and Ba, 2015) and AdamW (Loshchilov and Hutter, 2019)."""

from __future__ import annotations

import math
from typing import Any

import minitorch as torch
from minitorch import Tensor
from minitorch.nn._common import aten

from .optimizer import Group, Optimizer, Params, State, checked, decayed


class Adam(Optimizer):
    """Gives each element its own step size, from running averages of its gradient and the square.

    With `fused`, a parameter's step is one operator, which a GPU runs as one kernel. That is the
    default except in half precision, where it would round less often than PyTorch's default does.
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
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        are_tensors = [isinstance(it, Tensor) for it in betas]
        if any(are_tensors) != all(are_tensors):
            raise ValueError(
                f"{self._name}: betas is {betas}.\nExpected two numbers or two tensors."
            )
        if foreach and not capturable and (any(are_tensors) or isinstance(lr, Tensor)):
            raise ValueError(
                f"{self._name}: `lr` or `betas` is a tensor, which `foreach` cannot take.\n"
                "Pass plain numbers, or leave `foreach` out."
            )
        defaults = checked(
            self._name,
            lr=lr,
            betas=tuple(it.reshape(()) if isinstance(it, Tensor) else it for it in betas),
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            foreach=foreach,
            maximize=maximize,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        averages = ["exp_avg", "exp_avg_sq"] + ["max_exp_avg_sq"] * group["amsgrad"]
        state = self._count_step(parameter, *averages)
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
        beta1, beta2 = map(float, group["betas"])

        grad = decayed(grad, parameter, group)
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
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params,
            lr,
            betas,
            eps,
            weight_decay,
            amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=True,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        # A state that `Adam` saved would switch this off.
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True
