"""Samples for views."""

from ..inputs import t
from .call import Call
from .copies import ALONE

X = t(2, 3)
CUBE = t(2, 3, 2)
RESHAPES = [
    *(Call(X, size) for size in ([3, 2], [-1], [1, 2, 1, 3], [4], [-1, -1], [-2, 3], [4, -1], [])),
    *(Call(t(), size) for size in ([], [1, 1], [-1])),
    *(Call(t(2, 0), size) for size in ([0, 5], [-1], [0, -1])),
    Call(CUBE.transposed(), [2, 3, 1, 2]),
    Call(t(1, 2, 2, 2), [2, 4]),
]
ALONG = [
    *(Call(t(2, 1, 3), dim=dim) for dim in (1, 0, -1, -2, 3, -4, 4, -5)),
    *(Call(t(), dim=dim) for dim in (0, -1, 1)),
    Call(t(0, 1), dim=1),
    Call(t(0, 2), dim=0),
]
COMPLEX = [Call(t(2, 3, dtype="c128").transposed()), Call(t(dtype="c64")), Call(t(0, dtype="c64"))]

CALLS = {
    # Only floats, since that is all that `imag` can give it.
    "_neg_view": [Call(t(2, 3, dtype=dtype)) for dtype in ("f64", "c64")],
    "view": RESHAPES,
    "reshape": RESHAPES,
    "flatten": [
        Call(X),
        *(Call(CUBE, *dims) for dims in [(1,), (0, 1), (-2, -1), (1, 1), (2, 1), (0, 3)]),
        *ALONE,
    ],
    "transpose": [
        *(Call(X, *dims) for dims in [(0, 1), (-1, 0), (1, 1), (0, 2), (-3, 0)]),
        Call(t(), 0, -1),
        Call(t(2, 0, 1), 0, 2),
    ],
    "movedim": [
        *(Call(t(2, 3, 4), *dims) for dims in [(0, 2), (2, 0), (-1, 1), (1, -3), (1, 1)]),
        *(Call(X, *dims) for dims in [(2, 0), (0, -3)]),
        *(Call(t(), *dims) for dims in [(0, -1), (0, 1)]),
        Call(t(2, 0, 1), 0, 1),
    ],
    "t": [*ALONE, Call(t(3))],
    "permute": [
        *(Call(X, dims) for dims in ([1, 0], [0, 0], [0], [0, 2], [0, 1, 2])),
        Call(CUBE, [-1, 0, 1]),
        Call(t(), []),
        Call(t(2, 0), [1, 0]),
    ],
    "squeeze": [
        *ALONG,
        *(Call(t(1, 2, 1), dim=dims) for dims in ([0, -1], [1], [], [0, 0], [3])),
        Call(t(1, 2, 1, 3)),
        *ALONE,
    ],
    "unsqueeze": ALONG,
    "unbind": ALONG[1:],
    "expand": [
        *(Call(t(2, 1), size) for size in ([2, 3], [2, -1, 2], [2, 0], [3, 3], [3], [-1, 2, 1])),
        Call(t(), [2]),
        Call(t(), []),
        Call(t(0), [2, 0]),
    ],
    "slice": [
        *(Call(X, 1, *bounds) for bounds in [(1, 3), (None, None, 2), (-2, 9), (2, 1), (-9, -1)]),
        *(Call(X, *rest) for rest in [(-2, 1, None), (2, 0, 1), (0, 0, 1, 0), (0, 0, 1, -1)]),
        Call(t(), 0, 0, 1),
        Call(t(0, 2), 0, 0, 1),
    ],
    "narrow": [
        *(
            Call(X, 1, *span)
            for span in [(1, 2), (-2, 1), (3, 0), (2, 2), (4, 0), (0, -1), (-4, 1)]
        ),
        Call(X, -2, 1, 1),
        Call(X, 2, 0, 1),
        Call(t(), 0, 0, 1),
    ],
    "select": [
        *(Call(X, *place) for place in [(1, 2), (0, -1), (-1, -3), (1, 3), (1, -4), (2, 0)]),
        *(Call(x, 0, 0) for x in (t(3), t(), t(0, 2), t(2, 0))),
    ],
    "split": [
        *(Call(X, size, dim=1) for size in (2, 1, 5, 0, -1, [1, 2], [3, 0], [1, 1])),
        *(Call(x, 1) for x in (X, t(), t(0, 2))),
        Call(X, 1, dim=2),
    ],
    "split_with_sizes": [
        *(Call(X, sizes, dim=-1) for sizes in ([1, 2], [3, 0], [1, 1], [4, -1], [])),
        Call(t(), [1]),
        Call(X, [2], dim=2),
    ],
    "chunk": [
        *(Call(X, chunks, dim=-1) for chunks in (2, 1, 5, 0)),
        *(Call(x, 3) for x in (t(4), t(), t(0, 2))),
        Call(X, 1, dim=2),
    ],
    "diagonal": [
        *(Call(X, offset=offset) for offset in (0, 1, -1, 3, -5)),
        *(Call(CUBE, dim1=a, dim2=b) for a, b in [(-1, 0), (1, 2), (1, -2), (0, 3)]),
        *(Call(x) for x in (t(3), t(), t(0, 2))),
    ],
    "as_strided": [
        Call(X, [2, 2], [0, 1]),
        Call(X, [2, 2], [1, 2], 1),
        Call(X, [3, 2], [1, 1]),
        Call(X, [], [], 5),
        Call(X, [0], [1]),
        *(Call(X, *rest) for rest in [([7], [1]), ([2], [-1]), ([2], [1, 1]), ([2], [1], -1)]),
    ],
    "unfold": [
        *(
            Call(X, 1, *window)
            for window in [(2, 1), (1, 2), (3, 5), (0, 1), (4, 1), (2, 0), (-1, 1)]
        ),
        *(Call(x, dim, 1, 1) for x, dim in [(X, -2), (X, 2), (t(), 0), (t(0, 2), 1)]),
    ],
    "unfold_backward": [Call(t(2, 2, 2), [2, 3], 1, 2, 1), Call(t(2, 2), [5], -1, 2, 3)],
    "detach": ALONE,
    "alias": ALONE,
    "real": [Call(X), *COMPLEX],
    "imag": [Call(X), *COMPLEX],
    "view_as_real": [*COMPLEX, Call(X)],
    "view_as_complex": [Call(x) for x in (t(3, 2), t(2), X, t(), t(0, 2))],
}
