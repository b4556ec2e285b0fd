"""The numbers at the edges of each dtype, worked out from its limits."""

import itertools
import math
from collections.abc import Mapping, Sequence

import torch

Pools = Mapping[str, Sequence[complex]]

POWERS = [8, 2, 8192, 4, 32768, 1, 10, 3, 1000, 0.5, 100, 9, 0.125, 27, 13, 16, 1024, 5, 25]
# Whole numbers that neither `float32` nor `float64` holds.
ODD_GIANTS = [2**24 + 1, 2**53 + 1]
# In quarters, distinct and of both signs. A pool scales them by a power of two, so sums are exact.
SPREAD = [n / 4 for n in (6, -3, 10, 1, -9, 2, 7, -2, 11, -6, 3, -10, 5, 9, -1, -7, 4)]
# Imaginary parts, as fractions of the real ones.
PHASES = [-0.75, 0.5, 0.125, -0.25, 0.625]


def float_pools(dtype: torch.dtype) -> Pools:
    info = torch.finfo(dtype)
    largest, normal, subnormal = info.max, info.tiny, info.tiny * info.eps
    # The square of the first overflows, and that of the second rounds to 0.
    huge = 2.0 ** (math.frexp(largest)[1] // 2 + 2)
    small = 2.0 ** (math.frexp(subnormal)[1] // 2 - 2)
    # From here on, no number has a fraction.
    whole = 1 / info.eps
    left = [-0.0, 1, -3, largest, -huge, small, -normal, 3 * subnormal]
    right = [0, 2, -3, -largest, huge, small, 3 * subnormal]
    # In the tails of a function PyTorch may lose digits, which only a wider dtype can show.
    tails = [] if dtype == torch.float64 else [-6, 20]
    return {
        "edges": [
            *(largest, -subnormal, 0, -huge, normal, -0.0, 1, -largest, subnormal, huge, -small),
            *(small, -normal, -1, 0.5, -0.5, 2.5, -1.5, 1 + info.eps, 1 - info.eps / 2),
            *(whole + 1, 0.5 - whole, 0.001, *tails, math.log(largest) - 2, math.log(normal) - 2),
        ],
        # Together these two make every pair.
        "left": [number for number in left for _ in right],
        "right": right,
        "largest": [largest * (0.75 + number / 16) for number in SPREAD],
        "huge": [huge * number for number in SPREAD],
        "small": [small * number for number in SPREAD],
        "subnormal": [normal / 2 * number for number in SPREAD],
        "powers": POWERS,
        "zeros": [0, -0.0, -0.0],
    }


def integer_pools(dtype: torch.dtype) -> Pools:
    info = torch.iinfo(dtype)
    giants = [number for number in ODD_GIANTS if number < info.max] or [info.max // 2 + 2]
    giant = giants[-1]
    # The square of this overflows.
    huge = math.isqrt(info.max) + 2
    # No divisor is 0, which would spoil the whole call, or -1, which can kill PyTorch.
    right = [1, -3, info.max, info.min or 128, giant - 1, giants[0]]
    left = [0, -3, info.max, info.min or 128, giant, huge]
    return {
        "edges": [giant - 1, giant, info.max, giants[0], -giant, info.min or 128, 1, huge, -2],
        "left": [number for number in left for _ in right],
        "right": right,
        "largest": [info.max - int(4 * number + 10) for number in SPREAD],
        "powers": [number for number in POWERS if 1 <= number <= info.max],
        "zeros": [0],
    }


def complex_pools(dtype: torch.dtype) -> Pools:
    """Gives each number an imaginary part of its own magnitude, so that neither part is lost."""
    pools = float_pools(dtype.to_real())
    return {
        name: [
            complex(x.real, ratio * x.real) for x, ratio in zip(numbers, itertools.cycle(PHASES))
        ]
        for name, numbers in pools.items()
    }


def pools(dtype: torch.dtype) -> dict[str, torch.Tensor]:
    """Returns the pools by name. `bool` has no edges, and integers have fewer than floats."""
    if dtype == torch.bool:
        return {}
    if dtype.is_complex:
        make, wide = complex_pools, torch.complex128
    elif dtype.is_floating_point:
        make, wide = float_pools, torch.float64
    else:
        make, wide = integer_pools, torch.int64
    return {name: torch.tensor(xs, dtype=wide).to(dtype) for name, xs in make(dtype).items()}
