"""The cases of each `OptimizerInfo`: some steps with each set of options, and with its schedules."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch.testing._internal.common_optimizers import OptimizerErrorEnum, optim_db

import minitorch

from .comparison import Case, show
from .entry import Entry
from .translation import Translator, find

STEPS = 7


def entries() -> Iterator[Entry]:
    for info in optim_db:
        name = f"optim.{info.name}"
        yield Entry("optimizers", name, find(minitorch, name) is not None, partial(cases, info))


def cases(info: Any, device: str) -> Iterator[Case]:
    for dtype in (torch.float32, torch.float64):
        start = [torch.randn(sizes, dtype=dtype, device=device) for sizes in [(3, 4), (1, 4)]]
        for sample in info.optim_inputs_func(device=device, dtype=dtype):
            yield case(info, sample.kwargs, partial(train, info, start, sample.kwargs, []))
    for schedules in info.scheduler_inputs:
        yield case(info, {"schedules": schedules}, partial(train, info, start, {}, schedules))
    if info.optim_error_inputs_func:
        for wrong in info.optim_error_inputs_func(device=device, dtype=torch.float32):
            run = partial(fail, info, start, wrong)
            yield case(info, wrong.optimizer_error_input.kwargs, run, wrong.error_type)


def case(info: Any, options: dict[str, Any], run: Any, error: Any = None) -> Case:
    return Case(lambda: info.name + show(**options), run, error)


def train(
    info: Any, start: Any, options: dict[str, Any], schedules: Any, translate: Translator
) -> dict[str, Any]:
    weight, bias = (x.requires_grad_() for x in translate(start))
    optimizer = translate(info.optim_cls)([weight, bias], **translate(options))
    schedulers = [make(optimizer) for make in translate(schedules)]

    def closure() -> Any:
        optimizer.zero_grad()
        loss = ((weight + bias - 1) ** 2).mean() + (weight * weight).sum() / 8
        loss.backward()
        return loss

    losses = []
    for _ in range(STEPS):
        losses.append(optimizer.step(closure))
        for scheduler in schedulers:
            is_watching = type(scheduler).__name__ == "ReduceLROnPlateau"
            scheduler.step(*[losses[-1].item()] * is_watching)
    saved = optimizer.state_dict()
    groups = saved["param_groups"]
    found = {"the losses": losses, "the parameters": [weight, bias], "the groups": groups}
    # What L-BFGS remembers once it has converged is rounding error.
    if not info.step_requires_closure:
        # A count of steps may be on either device, so each part is compared on the host.
        for number, state in saved["state"].items():
            found[f"state {number}"] = {name: part.cpu() for name, part in state.items()}
    return found


def fail(info: Any, start: Any, wrong: Any, translate: Translator) -> dict[str, Any]:
    sample = wrong.optimizer_error_input
    parameters = translate(start if sample.params is None else sample.params)
    optimizer = translate(info.optim_cls)(parameters, **translate(sample.kwargs))
    if wrong.error_on == OptimizerErrorEnum.STEP_ERROR:
        for original, parameter in zip(sample.params or [], parameters, strict=False):
            parameter.grad = translate(original.grad)
        optimizer.step()
    return {}
