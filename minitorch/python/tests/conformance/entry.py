"""What the three databases have in common."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .comparison import Case

#: In each dtype but the first, this many samples are chosen from among the first `POOL`.
CHOSEN, POOL = 5, 60


@dataclass
class Entry:
    """One `OpInfo`, `ModuleInfo` or `OptimizerInfo`."""

    #: `operators`, `modules` or `optimizers`.
    kind: str
    name: str
    is_offered: bool
    #: Takes the device on which PyTorch is to make the samples.
    cases: Callable[[str], Iterator[Case]]


def a_few(samples: Iterable[Any]) -> list[Any]:
    pool = list(islice(samples, POOL))
    if len(pool) <= CHOSEN:
        return pool
    return [pool[number * (len(pool) - 1) // (CHOSEN - 1)] for number in range(CHOSEN)]
