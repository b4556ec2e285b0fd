"""The cases of each `ModuleInfo`. One seed must give both libraries the same parameters."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch.testing._internal.common_modules import module_db

import minitorch

from .comparison import Case, gradients, show
from .entry import Entry, a_few
from .translation import Translator, find


def entries() -> Iterator[Entry]:
    for info in module_db:
        is_offered = find(minitorch, info.name) is not None
        yield Entry("modules", info.name, is_offered, partial(cases, info))


def cases(info: Any, device: str) -> Iterator[Case]:
    for training in [True, False] if info.train_and_eval_differ else [True]:
        options = {"device": device, "requires_grad": True, "training": training}
        for dtype in (torch.float32, torch.float64):
            samples = info.module_inputs_func(info, dtype=dtype, **options)
            for sample in samples if dtype == torch.float32 else a_few(samples):
                yield case(info, sample, device, dtype, training)
        if info.module_error_inputs_func:
            for wrong in info.module_error_inputs_func(info, dtype=torch.float32, **options):
                sample = wrong.module_error_input
                yield case(info, sample, device, torch.float32, training, wrong.error_type)


def case(
    info: Any, sample: Any, device: str, dtype: torch.dtype, training: bool, error: Any = None
) -> Case:
    made, given = sample.constructor_input, sample.forward_input

    def describe() -> str:
        text = info.name + show(*made.args, **made.kwargs) + ("" if training else ".eval()")
        return text + (show(*given.args, **given.kwargs) if given else "")

    def run(translate: Translator) -> dict[str, Any]:
        module = find(translate.library, info.name)(*translate(made.args), **translate(made.kwargs))
        module.to(translate(device), translate(dtype)).train(training)
        if given is None:
            return {}
        args, kwargs = translate(given.args), translate(given.kwargs)
        # cuDNN's recurrent layers have no backward pass in evaluation, and PyTorch's own kernels do.
        with torch.backends.cudnn.flags(enabled=training, allow_tf32=False):
            result = module(*args, **kwargs)
        inputs = {"argument": args, **kwargs, **dict(module.named_parameters())}
        found = {"the state's": module.state_dict(), "the result": result}
        return found | gradients(translate, result, inputs)

    return Case(describe, run, error)
