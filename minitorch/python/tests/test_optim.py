"""The optimizers against PyTorch's: parameters and state, step by step."""

from typing import Any

import pytest
import torch as pytorch
from both import agree, both_refuse

import minitorch

OPTIMIZERS = [
    "SGD(params, lr=0.1)",
    "SGD(params, 0.1, momentum=0.9, dampening=0.3, weight_decay=0.2)",
    "SGD(params, 0.05, momentum=0.8, nesterov=True, maximize=True)",
    "Adam(params)",
    "Adam(params, 0.1, (0.7, 0.6), 1e-3, weight_decay=0.3, amsgrad=True)",
    "AdamW(params, lr=0.1)",
    "AdamW(params, 0.1, weight_decay=0.5, amsgrad=True, maximize=True, foreach=False)",
    "Adam(params, 0.1, weight_decay=0.3, amsgrad=True, fused=False)",
    "AdamW(params, 0.1, weight_decay=0.5, maximize=True, fused=True)",
]


def start(torch: Any, optimizer: str) -> tuple[list[Any], Any]:
    """The last parameter is in a group of its own, and the one before it never has a gradient."""
    weights = [torch.nn.Parameter(torch.randn(sizes)) for sizes in [(3, 5), (), (2,), (7,)]]
    params = [{"params": weights[:3]}, {"params": weights[3], "lr": 0.03, "weight_decay": 0.1}]
    return weights, eval(f"torch.optim.{optimizer}", {"torch": torch, "params": params})


def train(weights: list[Any], optimizer: Any, steps: int) -> list[Any]:
    def closure() -> Any:
        # Gradients that are zeroed in place show an optimizer that kept one as its state.
        optimizer.zero_grad(set_to_none=False)
        loss = (weights[0] * weights[1]).sin().sum() + weights[3].tanh().pow(2).sum()
        loss.backward()
        return loss

    return [optimizer.step(closure) for _ in range(steps)]


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_steps_and_state(name: str) -> None:
    def program(torch: Any) -> Any:
        weights, optimizer = start(torch, name)
        losses = train(weights, optimizer, 5)
        optimizer.param_groups[0]["lr"] /= 2
        losses += train(weights, optimizer, 4)
        saved = optimizer.state_dict()
        groups = [(it["params"], it["lr"], it["weight_decay"]) for it in saved["param_groups"]]
        return losses, weights, [it.grad for it in weights], saved["state"], groups

    agree(program)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_resuming_from_pytorch_s_state(name: str) -> None:
    theirs, their_optimizer = start(pytorch, name)
    their_optimizer.param_groups[1]["lr"] = 0.07
    train(theirs, their_optimizer, 3)
    saved = their_optimizer.state_dict()
    saved["state"] = {
        number: {key: minitorch.from_dlpack(it).clone() for key, it in state.items()}
        for number, state in saved["state"].items()
    }
    ours, optimizer = start(minitorch, name)
    for weight, value in zip(ours, theirs, strict=True):
        weight.data = minitorch.tensor(value.tolist())
    optimizer.load_state_dict(saved)

    train(ours, optimizer, 3)
    train(theirs, their_optimizer, 3)
    agree(lambda torch: theirs if torch is pytorch else ours)


def test_an_optimizer_of_one_s_own() -> None:
    def program(torch: Any) -> Any:
        class Sign(torch.optim.Optimizer):  # type: ignore[misc]
            @torch.no_grad()  # type: ignore[untyped-decorator]
            def step(self) -> None:
                for group in self.param_groups:
                    for weight in group["params"]:
                        weight.sub_(weight.grad.sign() * group["lr"])

        weight = torch.randn(5, requires_grad=True)
        optimizer = Sign([weight], {"lr": 0.25})
        weight.pow(2).sum().backward()
        optimizer.step()
        optimizer.zero_grad()
        return weight, weight.grad, repr(optimizer)

    agree(program)


@pytest.mark.parametrize(
    "schedules",
    [
        "[StepLR(o, 3, 0.5)]",
        "[MultiStepLR(o, [7, 2, 7], 0.3)]",
        "[LambdaLR(o, lambda step: min(1, (step + 1) / 4))]",
        "[LambdaLR(o, [lambda step: 0.9**step, lambda step: step % 3])]",
        "[CosineAnnealingLR(o, 3, eta_min=0.004)]",
        "[ExponentialLR(o, 0.8), CosineAnnealingLR(o, 13), StepLR(o, 2)]",
    ],
)
def test_schedule_with_a_restart(schedules: str) -> None:
    def program(torch: Any) -> Any:
        rates: list[list[float]] = []
        saved: list[Any] = []
        for _ in range(2):
            _, optimizer = start(torch, "SGD(params, lr=0.1)")
            schedulers = eval(schedules, {**vars(torch.optim.lr_scheduler), "o": optimizer})
            parts = [optimizer, *schedulers]
            for part, state in zip(parts, saved, strict=False):
                part.load_state_dict(state)
            for _ in range(5):
                for part in parts:
                    part.step()
                rates += [schedulers[-1].get_last_lr(), [it["lr"] for it in optimizer.param_groups]]
            saved = [part.state_dict() for part in parts]
        return torch.tensor(rates, dtype=torch.float64)

    agree(program, tolerance=1e-14)


@pytest.mark.parametrize(
    ("mistake", "word"),
    [
        ("SGD([])", "empty"),
        ("SGD(w)", "list"),
        ("SGD([3])", "int"),
        ("SGD([w * 2])", "leaf"),
        ("SGD([{'params': {w}}])", "set"),
        ("SGD([{'params': w}, {'params': w}])", "more than one group"),
        ("SGD([w], lr=-1)", "lr"),
        ("SGD([w], nesterov=True)", "nesterov"),
        ("Adam([w], betas=(0.9, 1.0))", "betas"),
        ("AdamW([w], eps=-1e-8)", "eps"),
        ("Adam([w], learning_rate=0.1)", "learning_rate"),
        ("lr_scheduler.StepLR([w], 2)", "list"),
        ("lr_scheduler.StepLR(optim.SGD([w]), 2, last_epoch=4)", "initial_lr"),
        ("lr_scheduler.LambdaLR(optim.SGD([w]), [abs, abs])", "2 functions"),
        ("SGD([w]).load_state_dict({'state': {}, 'param_groups': [{'params': [0, 1]}]})", "[2]"),
    ],
)
def test_refusal(mistake: str, word: str) -> None:
    def program(torch: Any) -> None:
        eval(f"optim.{mistake}", {"optim": torch.optim, "w": torch.rand(3, requires_grad=True)})

    both_refuse(program, word)
