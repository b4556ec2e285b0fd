"""Any operator's samples at the edges of each dtype, made from its first written sample."""

from collections.abc import Iterator
from dataclasses import replace

import torch

from .declarations import Operator
from .edge_pools import ODD_GIANTS
from .inputs import DTYPES, Input, pool
from .outcome import ERRORS, Sample, build, run
from .samples import calls_of
from .variations import OPTIONS, bind, changed, fits, from_pool, in_dtype

FLOATS = ["f32", "f16", "f64", "bf16", "c64"]
INTEGERS = ["i64", "i32", "u8"]
# Each of these pools has one magnitude, so that no element of a sum swamps the others.
MAGNITUDES = ["huge", "small", "subnormal", "largest"]
# Plain numbers that the elements' dtype cannot hold.
NUMBERS: dict[str, list[float]] = {"f16": [70000.0, 1e-8], "f32": [1e-40], "i64": [*ODD_GIANTS]}
# How many other settings of an operator's options are tried.
MOST_SETTINGS = 8


def edge_samples_of(operator: Operator) -> Iterator[Sample]:
    """Yields nothing for an in-place or `out` variant, which runs its entry's kernel."""
    written = [sample for call in calls_of(operator) if (sample := bind(operator, call))]
    if operator.variant or not written:
        return
    if (operator.name, operator.overload) == ("view", "dtype"):
        return  # It reads bytes, so `float64` is no reference for it.
    first = written[0]
    for dtype in FLOATS + INTEGERS:
        sample = in_dtype(operator, first, dtype)
        if not succeeds(operator, sample):
            continue
        if not build(first)[1]:
            yield from with_scaled_numbers(operator, sample, dtype)
        elif is_pointwise(operator):
            yield from pointwise(operator, sample, dtype)
        else:
            yield from combining(operator, sample, dtype)
    for sample in other_settings(operator, first, written):
        if is_pointwise(operator):
            yield as_vectors(sample, "f32", ["edges"], 13)
            yield as_vectors(sample, "f32", ["powers"], 7)
        else:
            yield from (filled(sample, "f32", [name, "plain"]) for name in ("huge", "zeros"))


def is_pointwise(operator: Operator) -> bool:
    """Returns whether each element of the result depends on one element of each operand."""
    overload = getattr(
        getattr(torch.ops.aten, operator.name, None), operator.overload or "default", None
    )
    return operator.family == "elementwise" or torch.Tag.pointwise in getattr(overload, "tags", ())


def pointwise(operator: Operator, sample: Sample, dtype: str) -> Iterator[Sample]:
    operands = [x for x in inputs_of(sample) if x.dtype == dtype]
    if len(operands) > 1:
        yield as_vectors(sample, dtype, ["left", "right", "edges"])
    else:
        yield as_vectors(sample, dtype, ["edges"])
    if dtype in ("f32", "f64", "f16", "i64"):
        yield as_vectors(sample, dtype, ["powers"])
    scalars = [argument.name for argument in operator.arguments if argument.type == "Scalar"]
    for name in [*operator.numbers, *scalars]:
        for number in NUMBERS.get(dtype, []):
            yield as_vectors(sample | {name: number}, dtype, ["edges"], 9)


def combining(operator: Operator, sample: Sample, dtype: str) -> Iterator[Sample]:
    if only_selects(operator, sample):
        if dtype in ("f32", "f16", "f64", "i64"):
            yield filled(sample, dtype, ["edges"])
        names = ["zeros", "ties"] if dtype == "f32" else []
    elif dtype in INTEGERS:
        names = ["edges", "largest"]
    else:
        # Only the first operand, since the order of a sum decides where infinities meet.
        magnitudes = MAGNITUDES if dtype in ("f32", "f16") else MAGNITUDES[:2]
        yield from (filled(sample, dtype, [name, "plain"]) for name in magnitudes)
        names = ["powers", "zeros", "ties"] if dtype == "f32" else []
    yield from (filled(sample, dtype, [name]) for name in names)


def with_scaled_numbers(operator: Operator, sample: Sample, dtype: str) -> Iterator[Sample]:
    """Scales all of a factory's numbers alike, which keeps the length of a range."""
    names = [argument.name for argument in operator.arguments if argument.type == "Scalar"]
    if names == ["end"]:
        return  # With no step to scale, the range would grow.
    factors: list[float]
    if dtype in INTEGERS:
        factors = [giant for giant in ODD_GIANTS if giant < torch.iinfo(DTYPES[dtype]).max / 8]
    else:
        info = torch.finfo(DTYPES[dtype])
        factors = [info.max / 8, info.tiny / 4, 1 / info.eps + 1]
    for factor in factors if names else []:
        numbers = {name: sample[name] for name in names}
        yield sample | {
            name: x * factor for name, x in numbers.items() if isinstance(x, int | float)
        }


def other_settings(operator: Operator, first: Sample, written: list[Sample]) -> list[Sample]:
    """Returns samples that differ from the first in an option, which may choose another kernel."""
    if not inputs_of(first):
        return []
    candidates = [
        first | {argument.name: value}
        for argument in operator.arguments
        for value in OPTIONS.get(argument.name, [])
        if argument.type in ("str", "Scalar") and fits(operator, argument, value)
    ]
    # Integers and lists of them are left out: they choose shapes, and not arithmetic.
    options = [a.name for a in operator.arguments if a.type in ("str", "Scalar", "float")]
    options += operator.numbers

    def setting(sample: Sample) -> str:
        return repr([sample[name] for name in options if not isinstance(sample[name], Input)])

    found = {setting(first): first}
    for sample in candidates + written:
        is_float32 = inputs_of(sample)[:1] and any(x.dtype == "f32" for x in inputs_of(sample))
        if is_float32 and setting(sample) not in found and succeeds(operator, sample):
            found[setting(sample)] = sample
    return list(found.values())[1 : 1 + MOST_SETTINGS]


def succeeds(operator: Operator, sample: Sample) -> bool:
    """Returns whether PyTorch computes a result, without drawing random numbers."""
    generator_before = torch.get_rng_state()
    try:
        results = run(operator, build(sample)[0])
    except ERRORS:
        return False
    if any(result.dtype not in DTYPES.values() for result in results):
        return False
    return "empty" not in operator.name and torch.equal(generator_before, torch.get_rng_state())


def only_selects(operator: Operator, sample: Sample) -> bool:
    """Returns whether the operator computes nothing, as a view or `max` does, to judge by a call."""
    arguments, tensors = build(from_pool(sample, "smooth"))
    given = {0, 1, *(element for x in tensors for element in x.flatten().tolist())}
    try:
        results = run(operator, arguments)
    except ERRORS:
        return False
    kept = [result for result in results if result.dtype == tensors[0].dtype]
    return all(given.issuperset(result.flatten().tolist()) for result in kept)


def inputs_of(sample: Sample) -> list[Input]:
    values = (value if isinstance(value, list) else [value] for value in sample.values())
    return [x for items in values for x in items if isinstance(x, Input)]


def filled(sample: Sample, dtype: str, pools: list[str]) -> Sample:
    """Fills the tensors of `dtype` from one pool each. The last pool serves all that remain."""
    remaining = iter(pools)

    def fill(x: Input) -> Input:
        if x.dtype != dtype or x.values:
            return x
        name = next(remaining, pools[-1])
        # An operand such as a variance or a weight was given its own pool for a reason.
        return x if name == "plain" else replace(x, pool=name)

    return changed(sample, fill)


def as_vectors(sample: Sample, dtype: str, pools: list[str], length: int | None = None) -> Sample:
    """Makes every tensor a vector, by default as long as the first pool."""
    sizes = (length or len(pool(pools[0], dtype)),)
    vectors = changed(sample, lambda x: Input(sizes, x.dtype, pool=x.pool))
    return filled(vectors, dtype, pools)
