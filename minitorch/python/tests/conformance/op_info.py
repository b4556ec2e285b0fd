"""The cases of each `OpInfo`: its samples with their gradients, its variants and its errors."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import torch
from torch.testing._internal.common_methods_invocations import op_db

import minitorch

from .comparison import Case, facts, gradients, is_tensor, leaves, on_the_cpu, show
from .entry import Entry, a_few
from .translation import Translator, find

DTYPES = [torch.float32, torch.float64, torch.int64, torch.bool, torch.bfloat16]
#: The operators that may choose any of several equal elements, and where a sample has their `dim`.
PLACE_OF_DIM = {
    "sort": 0,
    "argsort": 0,
    "msort": 0,
    "median": 0,
    "nanmedian": 0,
    "mode": 0,
    "topk": 1,
    "kthvalue": 1,
}


def entries() -> Iterator[Entry]:
    for info in op_db:
        yield Entry("operators", info.full_name, is_offered(info), partial(cases, info))


def is_offered(info: Any) -> bool:
    if isinstance(info.op, torch._ops.OpOverload | torch._ops.OpOverloadPacket):
        paths = [f"ops.{info.op}"]
    else:
        paths = [info.name, f"Tensor.{info.name}", f"Tensor.{info.name}_"]
    return any(find(torch, path) and find(minitorch, path) is not None for path in paths)


def cases(info: Any, device: str) -> Iterator[Case]:
    # PyTorch tests one entry of `batch_norm` only on a GPU, but its samples run anywhere.
    kind = torch.device(device).type if info.supported_dtypes("cpu") else "cuda"
    dtypes = [dtype for dtype in DTYPES if dtype in info.supported_dtypes(kind)]
    if not dtypes and torch.complex64 in info.supported_dtypes(kind):
        dtypes = [torch.complex64]
    for dtype in dtypes:
        has_gradient = info.supports_autograd and dtype in info.supported_backward_dtypes(kind)
        requires_grad = has_gradient and (dtype.is_floating_point or dtype.is_complex)
        # `info.sample_inputs` inspects the stack for each sample, which is slow.
        samples = info.sample_inputs_func(info, device, dtype, requires_grad)
        samples = list(samples) if dtype == dtypes[0] else a_few(samples)
        if dtype == dtypes[0] and requires_grad:
            # Some options, such as an embedding's `max_norm`, are sampled only without gradients.
            plain = list(info.sample_inputs_func(info, device, dtype, False))
            samples += plain if len(plain) != len(samples) else []
        for sample in samples:
            yield case(info, info.name, sample, partial(call, info, sample))
        if dtype == dtypes[0]:
            for sample in a_few(it for it in samples if not has_ties(info, it)):
                yield from variants(info, sample)
    if info.error_inputs_func:
        for wrong in info.error_inputs_func(info, device):
            sample = wrong.sample_input
            run = partial(call, info, sample)
            yield case(info, info.name, sample, run, error=wrong.error_type)


def case(info: Any, name: str, sample: Any, run: Any, **options: Any) -> Case:
    def describe() -> str:
        return name + show(sample.input, *sample.args, **sample.kwargs)

    has_elements = "empty" not in info.name and not info.name.startswith("resize")
    return Case(describe, run, has_elements=has_elements, **options)


def function_of(info: Any, translate: Translator) -> Any:
    # One function of PyTorch's may have several names, and it is this name that we offer.
    if find(torch, info.name) is info.op and (found := find(translate.library, info.name)):
        return found
    return translate(info.op)


def arguments_of(sample: Any, translate: Translator) -> tuple[Any, dict[str, Any]]:
    return translate([sample.input, *sample.args]), translate(sample.kwargs)


def call(info: Any, sample: Any, translate: Translator) -> dict[str, Any]:
    args, kwargs = arguments_of(sample, translate)
    result = function_of(info, translate)(*args, **kwargs)
    inputs = {"argument": args, **kwargs}
    if has_ties(info, sample):
        return without_ties(info, sample, result)
    found = {"the result": result, "whether it shares memory": shares_memory(result, args[0])}
    # An operator must write to the same arguments in both libraries.
    found |= {f"{place}, afterwards": x for place, x in leaves(inputs) if is_tensor(x)}
    if any(is_tensor(x) and x.requires_grad for _, x in leaves(result)):
        found |= gradients(translate, translate(sample.output_process_fn_grad)(result), inputs)
    return found


def shares_memory(result: Any, operand: Any) -> bool:
    if not all(is_tensor(x) and x.numel() for x in (result, operand)):
        return False
    starts = {x.data_ptr() - x.storage_offset() * x.element_size() for x in (result, operand)}
    return len(starts) == 1


def has_ties(info: Any, sample: Any) -> bool:
    if info.name not in PLACE_OF_DIM or sample.kwargs.get("stable") or not is_tensor(sample.input):
        return False
    return bool(sample.input.unique().numel() < sample.input.numel())


def without_ties(info: Any, sample: Any, result: Any) -> dict[str, Any]:
    """Which of two equal elements is chosen is undefined, so this looks up the ones that were."""
    if is_tensor(result) and info.name != "argsort":
        return {"the result": result}
    values, indices = (None, result) if is_tensor(result) else result
    x, place = on_the_cpu(sample.input), PLACE_OF_DIM[info.name]
    dim = sample.args[place] if len(sample.args) > place else sample.kwargs.get("dim", -1)
    index = on_the_cpu(indices)
    index = index.unsqueeze(dim) if index.dim() < x.dim() else index
    return {
        "the values": values,
        "the indices": facts(indices),
        "the elements at the indices": x.gather(dim, index),
        "the repeats among the indices": (index.sort(dim).values.diff(dim=dim) == 0).sum(),
    }


def variants(info: Any, sample: Any) -> Iterator[Case]:
    """Yields a case for each method, in-place form, alias and `out` that both libraries have."""
    paths = []
    for name in [info.name, *(alias.name for alias in info.aliases)]:
        paths += [name, f"{name}_", f"Tensor.{name}", f"Tensor.{name}_"]
    # Otherwise the sample's arguments may be in another order than these names take.
    if find(torch, info.name) is not info.op:
        return
    for path in paths[1:]:
        is_callable = is_tensor(sample.input) or not path.startswith("Tensor.")
        # The result of such a sample is too large for its input.
        is_callable &= not (sample.broadcasts_input and path.endswith("_"))
        if is_callable and callable(find(torch, path)) and find(minitorch, path) is not None:
            yield case(info, path, sample, partial(call_by_path, path, sample), is_variant=True)
    if info.supports_out:
        run = partial(call_with_out, info, sample)
        yield case(
            info, f"{info.name}, with `out`, ", sample, run, is_variant=True, not_offered=TypeError
        )


def call_by_path(path: str, sample: Any, translate: Translator) -> dict[str, Any]:
    (first, *args), kwargs = arguments_of(sample, translate)
    inputs = {"argument": [first, *args], **kwargs}
    # A leaf that requires grad cannot be overwritten.
    operand = first.clone() if path.endswith("_") and is_tensor(first) else first
    result = find(translate.library, path)(operand, *args, **kwargs)
    found = {"the result": result, "the operand, afterwards": operand}
    return found | (gradients(translate, result, inputs) if path.endswith("_") else {})


def call_with_out(info: Any, sample: Any, translate: Translator) -> dict[str, Any]:
    args, kwargs = arguments_of(sample, translate)
    function = function_of(info, translate)
    with translate.library.no_grad():
        result = function(*args, **kwargs)
        out = result.new_empty(0) if is_tensor(result) else tuple(x.new_empty(0) for x in result)
        return {"the result": function(*args, **kwargs, out=out), "out": out}
