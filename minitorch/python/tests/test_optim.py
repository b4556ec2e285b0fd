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
    "ASGD(params, 0.1, lambd=0.1, t0=2)",
    "Adadelta(params, rho=0.5, maximize=True)",
    "Adagrad(params, 0.1, lr_decay=0.2, initial_accumulator_value=0.5)",
    "Adamax(params, 0.1, (0.7, 0.6))",
    "NAdam(params, 0.1, momentum_decay=0.5, decoupled_weight_decay=True)",
    "RAdam(params, 0.1, (0.7, 0.9))",
    "RMSprop(params, alpha=0.7, momentum=0.5, centered=True)",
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
        state = {key: dict(sorted(it.items())) for key, it in sorted(saved["state"].items())}
        return losses, weights, [it.grad for it in weights], state, groups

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
        "[MultiplicativeLR(o, lambda step: 1 / (1 + step % 3))]",
        "[ConstantLR(o, 0.2, 7)]",
        "[LinearLR(o, 0.5, 0, 7)]",
        "[PolynomialLR(o, 7, 2.5)]",
        "[CosineAnnealingWarmRestarts(o, 2, 2, 0.01)]",
        "[CyclicLR(o, 0.01, [0.2, 0.3], 1, 2, 'triangular2')]",
        "[CyclicLR(o, 0.01, 0.2, 2, mode='exp_range', gamma=0.9, cycle_momentum=False)]",
        "[CyclicLR(o, 0.01, 0.2, 2, scale_fn=lambda cycle: 1 / cycle)]",
        "[OneCycleLR(o, [0.5, 0.2], 10)]",
        "[OneCycleLR(o, 0.5, None, 3, 4, anneal_strategy='linear', three_phase=True)]",
        "[SequentialLR(o, [LinearLR(o, 0.1, 1, 3), CosineAnnealingLR(o, 4), StepLR(o, 2)], [3, 7])]",
        "[SequentialLR(o, [ConstantLR(o), CosineAnnealingWarmRestarts(o, 3)], [2])]",
        "[ChainedScheduler([ConstantLR(o, 0.5, 6), ExponentialLR(o, 0.9)])]",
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
                rates += [[float(it["momentum"]) for it in optimizer.param_groups]]
            saved = [part.state_dict() for part in parts]
        return torch.tensor(rates, dtype=torch.float64)

    agree(program, tolerance=1e-14)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "schedule",
    [
        "StepLR(o, 3, 0.5)",
        "MultiStepLR(o, [7, 2, 7], 0.3)",
        "ConstantLR(o)",
        "LinearLR(o)",
        "ExponentialLR(o, 0.9)",
        "PolynomialLR(o, 8, 2)",
        "CosineAnnealingLR(o, 6, 0.01)",
        "CosineAnnealingWarmRestarts(o, 2, 3)",
        # These take the numbers as a metric.
        "ReduceLROnPlateau(o, patience=1, cooldown=1, min_lr=[0.005, 0])",
        "ReduceLROnPlateau(o, 'max', 0.5, 0, threshold=3, threshold_mode='abs')",
    ],
)
def test_schedule_that_is_given_a_number(schedule: str) -> None:
    def program(torch: Any) -> Any:
        _, optimizer = start(torch, "SGD(params, lr=0.1)")
        scheduler = eval(schedule, {**vars(torch.optim.lr_scheduler), "o": optimizer})
        rates = []
        for number in [4, 2, 7, 9, 3, 3, 12, 5, 8, 0]:
            scheduler.step(number)
            rates.append(scheduler.get_last_lr())
        return torch.tensor(rates, dtype=torch.float64)

    agree(program, tolerance=1e-14)


@pytest.mark.parametrize(
    "options",
    [
        {"lr": 0.2, "max_iter": 4},
        {"history_size": 2, "max_iter": 6, "line_search_fn": "strong_wolfe"},
        {"lr": 30, "max_iter": 5, "max_eval": 40, "line_search_fn": "strong_wolfe"},
        {"lr": 0.001, "max_iter": 5, "line_search_fn": "strong_wolfe"},
    ],
)
def test_lbfgs_visits_the_same_points(options: dict[str, Any]) -> None:
    def program(torch: Any) -> Any:
        x = torch.randn(5, dtype=torch.float64, requires_grad=True)
        optimizer = torch.optim.LBFGS([x], **options)
        visited = []

        def rosenbrock() -> Any:
            visited.append(x.detach().clone())
            optimizer.zero_grad()
            loss = (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()
            loss.backward()
            return loss

        return [optimizer.step(rosenbrock) for _ in range(3)], visited, x

    agree(program, tolerance=1e-7)


def test_hooks() -> None:
    def program(torch: Any) -> Any:
        weights, optimizer = start(torch, "Adam(params)")
        events: list[Any] = []
        handle = optimizer.register_step_pre_hook(lambda _, args, __: events.append(len(args)))
        optimizer.register_step_post_hook(lambda *_: events.append(weights[1].clone()))
        optimizer.register_state_dict_pre_hook(lambda _: events.append("saving"))
        optimizer.register_state_dict_post_hook(lambda _, saved: saved | {"note": 1})
        optimizer.register_load_state_dict_pre_hook(lambda _, it: events.append(it.pop("note")))
        optimizer.register_load_state_dict_post_hook(lambda _: events.append("second"))
        optimizer.register_load_state_dict_post_hook(lambda _: events.append("first"), prepend=True)
        train(weights, optimizer, 1)
        handle.remove()
        optimizer.load_state_dict(optimizer.state_dict())
        train(weights, optimizer, 1)
        return events

    agree(program)


def test_loss_scaling_skips_the_steps_that_overflow() -> None:
    def program(torch: Any) -> Any:
        weight = torch.randn(4, requires_grad=True)
        optimizer = torch.optim.SGD([weight], 0.1)
        scaler = torch.amp.GradScaler("cpu", 2.0**17, 3.0, 0.3, growth_interval=2)
        history = []
        for step in range(12):
            optimizer.zero_grad()
            scaler.scale(weight.half().square().float().sum()).backward()
            if step % 2:
                scaler.unscale_(optimizer)
            scaler.step(optimizer)
            scaler.update()
            history.append((weight.clone(), scaler.state_dict()))
        return history

    agree(program, tolerance=1e-3)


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
