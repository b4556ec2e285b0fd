"""From an operator's few written samples to all of them: other dtypes, layouts and elements."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import torch

from .declarations import Argument, Operator
from .inputs import DTYPE_NAMES, DTYPES, Input
from .outcome import ERRORS, Sample, build, run
from .samples import Call, calls_of

# Each is tried alone on the first sample of every operator that has an argument of that name.
OPTIONS: dict[str, list[object]] = {
    "alpha": [3, -0.5, 0, True],
    "beta": [2, 0],
    "keepdim": [True],
    "dtype": [torch.float64, torch.int32, torch.float16, torch.bool, torch.complex64],
    "memory_format": [torch.contiguous_format, torch.preserve_format, torch.channels_last],
    "approximate": ["tanh", "wrong"],
    "correction": [0, 2, 0.5, 100],
    "unbiased": [False],
    "reduction": ["sum", "none"],
}
PYTHON_TYPES: dict[str, type | tuple[type, ...]] = {
    "Tensor": Input,
    "Scalar": (int, float, complex),
    "int": int,
    "float": (int, float),
    "bool": bool,
    "str": str,
    "ScalarType": torch.dtype,
    "Device": torch.device,
    "MemoryFormat": torch.memory_format,
}


def samples_of(operator: Operator) -> Iterator[Sample]:
    """Yields an operator's samples. The simulator runs only the first few, so those are awkward."""
    written = [sample for call in calls_of(operator) if (sample := bind(operator, call))]
    if not written:
        return
    if operator.variant == "out":
        yield from with_outputs(operator, written[0])
        return
    first = written[0]
    yield changed(first, Input.with_gaps)
    yield first
    yield changed(first, Input.transposed)
    yield changed(first, Input.transposed, only_first=True)
    yield changed(first, Input.expanded, only_first=True)
    yield from_pool(in_dtype(operator, first, "f64"), "smooth")
    if operator.variant == "inplace":
        yield from (in_dtype(operator, first, dtype) for dtype in ("bool", "i32", "f16"))
        yield from written[1:10]
        return

    yield from (in_dtype(operator, first, dtype) for dtype in DTYPES)
    for pool in ("ties", "special", "large"):
        yield from_pool(first, pool)
    yield from_pool(in_dtype(operator, first, "i32"), "ties")
    for name, options in OPTIONS.items():
        if argument := operator.argument(name):
            yield from (first | {name: x} for x in options if fits(operator, argument, x))
    yield from written[1:]
    images = (s for s in written if changed(s, Input.channels_last) != s)
    if image := next(images, None):
        yield changed(image, Input.channels_last)


def bind(operator: Operator, call: Call) -> Sample | None:
    """Returns a value for every argument, or nothing if the call is for another overload."""
    names = [argument.name for argument in operator.arguments]
    given = dict(zip(names, call.positional, strict=False)) | call.named
    if len(given) < len(call.positional) + len(call.named) or given.keys() - set(names):
        return None
    sample: Sample = {}
    for argument in operator.arguments:
        if argument.name in given:
            if not fits(operator, argument, given[argument.name]):
                return None
            sample[argument.name] = given[argument.name]
        elif argument.type == "Device":
            sample[argument.name] = torch.device("cpu")
        elif argument.default is not None or argument.optional:
            sample[argument.name] = argument.default_value()
        else:
            return None
    return sample


def fits(operator: Operator, argument: Argument, value: object) -> bool:
    if value is None:
        return argument.optional
    if argument.type.endswith("[]"):
        item_type = PYTHON_TYPES[argument.type.removesuffix("[]")]
        return isinstance(value, list) and all(isinstance(item, item_type) for item in value)
    if argument.name in operator.numbers and isinstance(value, PYTHON_TYPES["Scalar"]):
        return True
    return isinstance(value, PYTHON_TYPES[argument.type])


def changed(sample: Sample, change: Callable[[Input], Input], only_first: bool = False) -> Sample:
    seen = 0

    def visit(value: object) -> object:
        nonlocal seen
        if isinstance(value, Input):
            seen += 1
            return value if only_first and seen > 1 else change(value)
        return list(map(visit, value)) if isinstance(value, list) else value

    return {name: visit(value) for name, value in sample.items()}


def in_dtype(operator: Operator, sample: Sample, dtype: str) -> Sample:
    """Replaces `float32`, which leaves indices and masks alone. A factory is asked for `dtype`."""
    if operator.argument("dtype") and not build(sample)[1]:
        return sample | {"dtype": DTYPES[dtype]}
    return changed(sample, lambda x: replace(x, dtype=dtype) if x.dtype == "f32" else x)


def from_pool(sample: Sample, pool: str) -> Sample:
    return changed(sample, lambda x: replace(x, pool=pool))


def with_outputs(operator: Operator, sample: Sample) -> Iterator[Sample]:
    """Adds an `out` that suits the result: as it is, in other layouts, and of other dtypes."""
    for inputs in (sample, in_dtype(operator, sample, "i32")):
        try:
            results = run(replace(operator, variant=""), build(inputs)[0])
        except ERRORS:
            continue
        first, *others = (Input(tuple(x.shape), DTYPE_NAMES[x.dtype]) for x in results)
        outs = [first.with_gaps(), first.transposed()] if inputs is sample else [first]
        # PyTorch's other operators do not refuse an expanded `out`, and leave any value in it.
        if inputs is sample and operator.family in ("elementwise", "pointwise"):
            outs.append(first.expanded())
        outs += [replace(first, dtype=dtype) for dtype in ("f64", "i64")]
        names = ["values", "indices"] if others else ["out"]
        yield from (inputs | dict(zip(names, [out, *others], strict=True)) for out in outs)
    if operator.family == "reduce" and isinstance(sample["self"], Input):
        yield from in_a_wider_output(operator, sample)


def in_a_wider_output(operator: Operator, sample: Sample) -> Iterator[Sample]:
    """These elements cancel in `float32`, so the result shows in which dtype it was computed."""
    inputs = sample | {"self": Input((2, 3), values=(1e8, 1, -1e8))}
    results = run(replace(operator, variant=""), build(inputs)[0])
    if len(results) == 1:
        yield inputs | {"out": Input(tuple(results[0].shape), "f64")}
