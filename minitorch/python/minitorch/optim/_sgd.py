"""Stochastic gradient descent, and its averaged form."""

from __future__ import annotations

from minitorch import Tensor

from .optimizer import Group, Optimizer, Params, checked, decayed, host_number


class SGD(Optimizer):
    """Moves each parameter by `-lr` times its gradient, or a running sum of its gradients."""

    def __init__(
        self,
        params: Params,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum == 0 or dampening != 0):
            raise ValueError(
                f"SGD: got nesterov with momentum {momentum} and dampening {dampening}.\n"
                "Expected some momentum, and no dampening."
            )
        defaults = checked(
            "SGD",
            lr=lr,
            momentum=momentum,
            dampening=dampening,
            weight_decay=weight_decay,
            nesterov=nesterov,
            maximize=maximize,
            foreach=foreach,
            differentiable=differentiable,
            fused=fused,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        grad = decayed(grad, parameter, group)
        if momentum := group["momentum"]:
            state = self.state[parameter]
            if (velocity := state.get("momentum_buffer")) is None:
                velocity = state["momentum_buffer"] = grad.clone()
            else:
                velocity.mul_(momentum).add_(grad, alpha=1 - group["dampening"])
            grad = grad.add(velocity, alpha=momentum) if group["nesterov"] else velocity
        parameter.add_(grad, alpha=-float(group["lr"]))


class ASGD(Optimizer):
    """Averaged SGD (Polyak and Juditsky, 1992).

    The step size `eta` shrinks with time. The state's `ax` is the mean of the parameter's values
    since step `t0`, in which the next value will have the weight `mu`.
    """

    def __init__(
        self,
        params: Params,
        lr: float = 1e-2,
        lambd: float = 1e-4,
        alpha: float = 0.75,
        t0: float = 1e6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        defaults = checked(
            "ASGD",
            lr=lr,
            lambd=lambd,
            alpha=alpha,
            t0=t0,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )
        super().__init__(params, defaults)

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        state = self._count_step(parameter, "ax")
        step, lr = float(state["step"]), float(group["lr"])
        eta, mu = float(state.get("eta", lr)), float(state.get("mu", 1))
        grad = decayed(grad, parameter, group)
        parameter.mul_(1 - group["lambd"] * eta).add_(grad, alpha=-eta)
        state["ax"].lerp_(parameter, mu)
        state["eta"] = host_number(lr / (1 + group["lambd"] * lr * step) ** group["alpha"])
        state["mu"] = host_number(1 / max(1, step - group["t0"]))
