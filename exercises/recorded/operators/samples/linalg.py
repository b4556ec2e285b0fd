"""Samples for products of matrices."""

from ..inputs import t
from .call import Call

# [n, k] by [k, m].
PRODUCTS = [(2, 3, 2), (1, 1, 1), (1, 3, 2), (3, 2, 1), (2, 0, 3), (0, 2, 3), (2, 19, 3)]
MATRICES = [
    *((t(n, k), t(k, m)) for n, k, m in PRODUCTS),
    (t(2, 3), t(2, 3)),
    (t(2, 3), t(3, 2, dtype="f64")),
    (t(3), t(3, 2)),
    (t(), t()),
]
BATCHES = [
    *((t(2, n, k), t(2, k, m)) for n, k, m in PRODUCTS[:-1]),
    (t(0, 2, 3), t(0, 3, 2)),
    (t(1, 2, 3), t(2, 3, 2)),
    (t(2, 2, 3), t(3, 3, 2)),
    (t(2, 2, 3), t(2, 2, 3)),
    (t(2, 2, 3), t(3, 2)),
]
MIXED_RANKS = [
    (t(3), t(3)),
    (t(3), t(2)),
    (t(2, 3), t(3)),
    (t(2, 2, 3), t(3)),
    (t(3), t(2, 3, 2)),
    (t(2, 3), t(2, 3, 2)),
    (t(2, 1, 2, 3), t(2, 3, 1)),
]

CALLS = {
    "mm": [Call(*pair) for pair in MATRICES],
    "bmm": [Call(*pair) for pair in BATCHES],
    "matmul": [Call(*pair) for pair in MATRICES + BATCHES + MIXED_RANKS],
    "addmm": [
        *(Call(x, t(2, 3), t(3, 2)) for x in (t(2, 2), t(2), t(2, 1), t(), t(3), t(1, 2, 2))),
        *(Call(t(1), *pair) for pair in MATRICES),
        # With `beta` at 0, a NaN in `self` is not passed on.
        Call(t(2, 3, pool="special"), t(2, 1), t(1, 3), beta=0),
    ],
}
