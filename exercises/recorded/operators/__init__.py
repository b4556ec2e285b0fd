"""Records what PyTorch does with every operator that minitorch declares.

`README.md` beside this file describes the recordings, and `tests/operators/` replays them.
"""

from collections.abc import Callable, Iterable, Iterator

import torch

from . import declarations, edge_pools, inputs, notation
from .declarations import Operator
from .edge_outcome import edge_outcome
from .edge_samples import edge_samples_of
from .outcome import Sample, outcome
from .variations import samples_of

FORMAT = "format 1"
INPUTS = "inputs"


def names() -> list[str]:
    return [INPUTS, *declarations.families()]


# Which calls go to oneDNN depends on the CPU, and its kernels differ from PyTorch's own at the edges.
@torch.backends.mkldnn.flags(enabled=False, allow_tf32=None, fp32_precision=None)
def record(name: str) -> dict[str, str]:
    """Returns the files, by name, of one family of operators, or of the inputs that all share."""
    if name == INPUTS:
        files = {name: pool_lines()}
    else:
        files = {
            name: family_lines(name, samples_of, outcome),
            f"edges/{name}": family_lines(name, edge_samples_of, edge_outcome),
        }
    return {file: "\n".join([FORMAT, *lines]) + "\n" for file, lines in files.items()}


def pool_lines() -> Iterator[str]:
    for pool in inputs.POOLS:
        for name in inputs.DTYPES:
            yield f"{pool} {name} {notation.values(inputs.pool(pool, name))}"
    for name, dtype in inputs.DTYPES.items():
        for pool, numbers in edge_pools.pools(dtype).items():
            yield f"{pool} {name} {notation.exact_values(numbers)}"


def family_lines(
    family: str,
    make_samples: Callable[[Operator], Iterable[Sample]],
    describe: Callable[[Operator, Sample], str],
) -> Iterator[str]:
    for operator in declarations.read(family):
        calls = {notation.arguments(sample): sample for sample in make_samples(operator)}
        if calls or make_samples is samples_of:
            yield from ("", operator.schema)
        yield from notation.with_dittos(
            f"{text} -> {describe(operator, sample)}" for text, sample in calls.items()
        )
