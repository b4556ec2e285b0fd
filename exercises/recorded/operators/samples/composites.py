"""Samples for the long tail: the families that `ops/composites` implements."""

import math
from collections.abc import Iterator

import torch

from ..declarations import Operator
from ..inputs import DTYPES, Input, index, t
from . import elementwise, reduce
from .call import Call
from .copies import ALONE, SHAPES
from .create import MANY, SIZES
from .indexing import PICKS, SORTS
from .views import CALLS as VIEWS

X = t(2, 3)
CUBE = t(2, 3, 2)
NEW = [*(Call(X, size) for size in SIZES), Call(t(2, dtype="i8"), [3])]
ALIKE = [(X, t(3, 2)), (X, t(6)), (X, t(4)), (t(), t(1, 1)), (t(2, 0), t(0)), (X, t(2, 1, 3))]
TRUTHS = [Call(x) for x in (t(2, 3, pool="ties"), t(), t(0, 2), t(5, dtype="bool"), t(2, 1, 2))]
# Every bit of these survives a recording, which rounds most numbers.
EXACT = index([[1.5, 0.75, 2, 0], [4, 0.25, 3, 8]], "f32")
ORDERS = [2, 1, 0, 3, 1.5, 0.5, -1, math.inf, -math.inf]


def elements(*values: float, dtype: str = "f32") -> Input:
    """Describes a vector by its elements, which never pass through `float32`."""
    return Input((len(values),), dtype, values=values)


COMPARED = [
    Call(X, X, rtol=0.5, atol=1.0),
    *(Call(x, y) for x, y in [(X, t(3)), (X, t(2)), (t(), t()), (t(2, 0), t(0))]),
    Call(X, t(2, 3, dtype="f64")),
    *(Call(X, X, **{name: -1.0}) for name in ("rtol", "atol")),
    *(
        Call(t(7, 1, pool="special"), t(7, pool="special"), rtol, atol)
        for rtol, atol in [(0.0, 0.0), (1e-5, 1e-8), (2.0, 0.0), (0.0, math.inf)]
    ),
    *(Call(elements(1, math.nan), elements(1, math.nan), equal_nan=it) for it in (False, True)),
    Call(elements(1, 100, 1e-9), elements(1.000001, 100.0005, 0)),
    # The two integers round to one `float32`.
    *(
        Call(elements(2**24 + 1, dtype="i64"), elements(2**24, dtype="i64"), 0.0, atol)
        for atol in (0.0, 0.5)
    ),
    Call(elements(0, 255, dtype="u8"), elements(255, 254, dtype="u8"), 0.0, 1.0),
]
BOUNDED = [
    # Below, on and above each bound; then bounds that meet, and bounds that cross.
    (elements(0, 1, 2, 3, 4), elements(1), elements(3)),
    (elements(0, 1, 2), elements(1), elements(1)),
    (elements(0, 1, 2, 3, 4), elements(3), elements(1)),
    (t(7, 1, pool="special"), t(7, pool="special"), t(7, pool="special")),
    (t(3, dtype="i8"), t(dtype="f64"), t(3, dtype="f16")),
    (t(3, dtype="u8"), t(dtype="i64"), t(3, dtype="i8")),
]

CALLS = {
    "new_empty": NEW,
    "new_zeros": NEW,
    "new_ones": NEW,
    "new_full": [
        *(Call(X, size, 2.5) for size in SIZES),
        *(Call(t(2, dtype="i8"), [2], value) for value in (2.5, 300, True)),
    ],
    "normal.float_float": [Call(-2.0, 3.0, size) for size in (MANY, *SIZES)]
    + [Call(0.0, -1.0, [2])],
    "view_as": [Call(*pair) for pair in ALIKE],
    "reshape_as": [Call(*pair) for pair in ALIKE],
    "expand_as": [Call(t(2, 1), other) for other in (X, t(2, 2, 1), t(3), t(2, 0), t())],
    "type_as": [Call(t(2, 3, pool="positive"), t(1, dtype=name)) for name in ("f64", "f32", "i16")],
    "broadcast_to": VIEWS["expand"],
    "broadcast_tensors": [
        Call(tensors)
        for tensors in ([t(2, 1), t(3)], [X], [], [t(), t(2, dtype="i8"), t(0, 1)], [X, t(2)])
    ],
    "unflatten": [
        *(Call(t(2, 6), 1, sizes) for sizes in ([2, 3], [-1, 2], [6], [4, -1], [-1, -1], [5], [])),
        *(Call(t(2, 6), dim, [1, 2]) for dim in (-2, 2)),
        Call(t(0, 6), 1, [2, -1]),
        Call(t(), 0, [1]),
    ],
    "swapaxes": VIEWS["transpose"],
    "mT": [*ALONE, Call(t(3))],
    "numpy_T": [*ALONE, Call(t(3))],
    "view.dtype": [
        *(Call(EXACT, DTYPES[name]) for name in ("i32", "f32", "u8", "i16", "i64", "c64")),
        *(Call(x, torch.int64) for x in (X, t(), t(0, 2), Input((2,), offset=1))),
        *(Call(x, torch.uint8) for x in (t(), t(3, 1), X.transposed())),
    ],
    "repeat": [
        *(Call(X, counts) for counts in ([2, 2], [1, 1], [2, 1, 2], [0, 2], [2], [-1, 1])),
        Call(X.transposed(), [1, 1]),
        *(Call(t(), counts) for counts in ([], [3])),
        Call(t(2, 0), [2, 2]),
    ],
    "round.decimals": [
        *(Call(t(2, 3, pool="smooth"), decimals=n) for n in (1, 0, 3, 50, -50)),
        *(Call(t(7, pool=pool), decimals=n) for pool in ("large", "special") for n in (-2, 2)),
        Call(elements(0.125, 0.375, -0.625, 2.675), decimals=2),
        Call(elements(150, 250, -350), decimals=-2),
        # A hundred times these is too large for `float16`.
        Call(elements(700.5, 1000, 0.125, dtype="f16"), decimals=2),
        *(Call(t(3, dtype="i32"), decimals=n) for n in (0, 1, -1)),
    ],
    "isclose": COMPARED,
    "allclose": [Call(X, X, rtol=0.5, atol=9.0), *COMPARED],
    "equal": [
        Call(index([[1, 2], [3, 4]], "f32"), index([[1, 2], [3, 4]], "f32")),
        *(Call(x, y) for x, y in [(X, X), (X, t(3)), (t(2, 0), t(2, 0)), (t(2, 0), t(0))]),
        Call(elements(1, 2), elements(1, 2, dtype="i64")),
        Call(elements(1, 1), elements(1)),
        *(Call(elements(x), elements(y)) for x, y in [(math.nan, math.nan), (0.0, -0.0)]),
        Call(elements(2**53 + 1, dtype="i64"), elements(2**53, dtype="i64")),
    ],
    "is_floating_point": ALONE,
    "is_complex": ALONE,
    "zero_": ALONE,
    "fill_.Tensor": [
        *(Call(x, t()) for x in SHAPES),
        *(Call(X, value) for value in (t(1), t(dtype="i64"), t(dtype="f64"))),
        Call(t(2, dtype="i32"), t()),
    ],
    "masked_fill.Tensor": [
        *(Call(X, t(*sizes, dtype="bool"), t()) for sizes in [(2, 3), (3,), (), (2,), (2, 1, 1)]),
        *(Call(X, t(3, dtype="bool"), value) for value in (t(1), t(dtype="f64"))),
        Call(X, t(3), t()),
        Call(t(3, dtype="i32"), t(3, dtype="bool"), t()),
    ],
    "scatter.value": [
        *(Call(x, dim, places, 2.5) for x, dim, places in PICKS),
        *(Call(t(3, dtype="i8"), 0, index([1]), value) for value in (300, True)),
    ],
    "nonzero_numpy": TRUTHS,
    "where.": TRUTHS,
    "sort.stable": [Call(*it.positional, stable=True, **it.named) for it in SORTS],
    "argsort.stable": [Call(*it.positional, stable=True, **it.named) for it in SORTS],
    "dot": [
        *(Call(t(n), t(n)) for n in (3, 1, 0, 19)),
        *(Call(t(3), other) for other in (t(2), t(3, 1), t(), t(3, dtype="f64"))),
    ],
    "mv": [
        *(Call(t(n, k), t(k)) for n, k in [(2, 3), (1, 1), (2, 0), (0, 2), (3, 19)]),
        *(Call(X, other) for other in (t(2), t(3, 1), t(3, dtype="f64"))),
        Call(t(3), t(3)),
    ],
    "outer": [Call(t(2), other) for other in (t(3), t(0), t(), X, t(3, dtype="i32"))],
}


def pointwise(operator: Operator) -> Iterator[Call]:
    yield from elementwise.calls(operator)
    if operator.name.startswith("clamp") and operator.overload == "Tensor":
        for x, low, high in BOUNDED:
            yield from (Call(x, min=low, max=high), Call(x, min=low), Call(x, max=high))
        yield Call(X)


def norms(operator: Operator) -> Iterator[Call]:
    yield from reduce.calls(operator)
    if not operator.argument("ord"):
        return
    inputs = [
        t(2, 3),
        t(2, 4, pool="ties"),
        t(2, 1, pool="large"),
        t(7, 2, pool="special"),
        t(2, 0),
        t(0, 2),
        t(2, 2, dtype="c128"),
        Input((2, 2), values=(0, 0, 0, -3)),
    ]
    yield from (Call(x, order, [1]) for x in inputs for order in ORDERS)
    # The squares of these are too large, or too small, for `float16`.
    for order in (2, 3):
        yield Call(elements(300, 400, dtype="f16"), order)
        yield Call(Input((100,), "f16", values=(1e-4,)), order)
    yield Call(elements(1e30))
