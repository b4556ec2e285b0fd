"""Samples for the operators that make a tensor."""

import torch

from ..inputs import t
from .call import Call
from .copies import FORMATS, SHAPES

SIZES = [[2, 3], [], [1], [2, 0], [-1], [1, 2, 2, 2]]
SIZED = [Call(size) for size in SIZES]
LIKE = [*(Call(x) for x in SHAPES), *FORMATS]
# Enough elements to tell one distribution from another.
MANY = [64, 64]
INF = float("inf")

CALLS = {
    "empty": [*SIZED, Call([1, 2, 2, 2], memory_format=torch.channels_last)],
    "empty_strided": [Call([2, 3], [1, 2]), Call([], []), Call([2], [1, 1]), Call([2], [-1])],
    "zeros": SIZED,
    "ones": SIZED,
    "full": [
        *(Call(size, 2.5) for size in SIZES),
        *(Call([2], value) for value in (3, True, INF, 1 + 2j)),
        Call([2], 300, dtype=torch.int8),
    ],
    "empty_like": LIKE,
    "zeros_like": LIKE,
    "ones_like": LIKE,
    "full_like": [*(Call(x, 2.5) for x in SHAPES), Call(t(2, dtype="i8"), 300)],
    "arange": [
        Call(1, 8, 2),
        *(Call(*bounds) for bounds in [(5, 0, -2), (0, 1, 0.3), (0.5, 3), (2, 2), (4,), (2.5,)]),
        *(Call(*bounds) for bounds in [(0, 3, 0), (3, 0, 1), (0, INF, 1), (-1,), (0,)]),
        *(
            Call(*bounds, dtype=dtype)
            for bounds in [(0, 2.5, 1), (0, 5, 1.5), (2.7, -1, -1.2), (0.9, 0.95, 1)]
            for dtype in (torch.int32, torch.int64)
        ),
        Call(0, 2, 0.5, dtype=torch.int32),
    ],
    "linspace": [
        Call(1, 8, 5),
        *(Call(3, -2.5, steps) for steps in (0, 1, 2, 7, -1)),
    ],
    "eye": [
        Call(2, 3),
        *(Call(*sizes) for sizes in [(3,), (3, 2), (0,), (1,), (0, 2), (-1,), (2, -1)]),
    ],
    "rand": [Call(MANY), *SIZED],
    "randn": [Call(MANY), *SIZED],
    "rand_like": [Call(t(*MANY)), *LIKE],
    "randn_like": [Call(t(*MANY)), *LIKE],
    "randint": [
        Call(low=0, high=2, size=MANY),
        Call(low=-3, high=7, size=MANY),
        Call(high=10, size=MANY),
        *(Call(low=1, high=5, size=size) for size in SIZES),
        Call(low=3, high=3, size=[2]),
    ],
    "randperm": [Call(5), Call(2000), Call(0), Call(1), Call(-1)],
    "uniform_": [Call(t(2, 3)), Call(t(*MANY), -2, 3), Call(t()), Call(t(0)), Call(t(2), 3, 1)],
    "normal_": [Call(t(2, 3)), Call(t(*MANY), -2, 3), Call(t()), Call(t(0)), Call(t(2), 0, -1)],
    "bernoulli_": [Call(t(2, 3), 0.5), Call(t(*MANY), 0.3), Call(t(0), 0.5), Call(t(2), 1.5)],
    "random_": [Call(t(2, 3), 0, 2), Call(t(*MANY), -3, 7), Call(t(0), 0, 2), Call(t(2), 3, 3)],
}
