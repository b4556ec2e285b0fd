"""Generated calls of an operator: the recordings' samples with new elements, and random shapes."""

import os
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from operators.declarations import Operator
from operators.inputs import DTYPES, Input, pool, row_major
from operators.outcome import Sample
from operators.samples import calls_of
from operators.variations import bind, changed, samples_of

#: Another value gives other elements, shapes and spellings.
SEED = os.environ.get("MINITORCH_TEST_SEED", "0")
RANDOM_CALLS = 12


def generate(operator: Operator) -> Iterator[Sample]:
    random = Random(f"{SEED} {operator.schema}")
    samples = list(samples_of(operator))
    if (
        operator.family in ("elementwise", "reduce", "pointwise", "norms")
        and operator.variant != "out"
    ):
        first = next(sample for call in calls_of(operator) if (sample := bind(operator, call)))
        samples += (reshaped(operator, first, random) for _ in range(RANDOM_CALLS))
    for sample in samples:
        yield changed(sample, lambda x: refilled(x, random))


def refilled(x: Input, random: Random) -> Input:
    """Shuffles ordinary elements, and uses all the digits of wide floats. Edge cases stay."""
    if x.values or x.pool not in ("plain", "positive", "smooth"):
        return x
    values = pool(x.pool, x.dtype).tolist()
    random.shuffle(values)
    if x.dtype in ("f32", "f64", "c64", "c128"):
        values = [value + random.uniform(-0.05, 0.05) for value in values * 4]
    return replace(x, values=tuple(values))


def reshaped(operator: Operator, sample: Sample, random: Random) -> Sample:
    """Gives the tensors random sizes that broadcast, a random dtype, and random layouts."""
    sizes = [random.choice([1, 2, 3, 5]) for _ in range(random.randint(1, 3))]
    dtype = random.choice([name for name in DTYPES if name[0] != "c"] + ["f32", "f64"] * 3)
    is_first = True

    def change(x: Input) -> Input:
        nonlocal is_first
        own = (
            sizes if is_first else [random.choice([1, n, n]) for n in sizes][random.randrange(2) :]
        )
        is_first = False
        order = random.sample(range(len(own)), len(own))
        steps = row_major(tuple(own[dim] + random.randrange(2) for dim in order))
        strides = tuple(steps[order.index(dim)] for dim in range(len(own)))
        return Input(
            tuple(own), dtype if x.dtype == "f32" else x.dtype, strides, random.randrange(3)
        )

    sample = changed(sample, change)
    if argument := operator.argument("dim"):
        dims = random.sample(range(len(sizes)), random.randint(1, len(sizes)))
        dims = [dim - random.choice([0, len(sizes)]) for dim in dims]
        sample["dim"] = dims if argument.type == "int[]" else dims[0]
    if operator.argument("keepdim"):
        sample["keepdim"] = random.random() < 0.5
    return sample
