"""Input tensors, described briefly enough that a recording need not hold their elements."""

import itertools
import math
from dataclasses import dataclass, replace
from functools import cache

import torch

from . import edge_pools

DTYPES = {
    "bool": torch.bool,
    "u8": torch.uint8,
    "i8": torch.int8,
    "i16": torch.int16,
    "i32": torch.int32,
    "i64": torch.int64,
    "f16": torch.float16,
    "bf16": torch.bfloat16,
    "f32": torch.float32,
    "f64": torch.float64,
    "c64": torch.complex64,
    "c128": torch.complex128,
}
DTYPE_NAMES = {dtype: name for name, dtype in DTYPES.items()}

# Distinct and never zero. Floats are a quarter of these, which every dtype holds exactly.
PLAIN = [6, -3, 10, 1, -9, 2, 7, -2, 11, -6, 3, -10, 5, 9, -1, -7, 4, 12, -5, 8, -11, -4, -8]
POOLS: dict[str, list[float]] = {
    "plain": [n / 4 for n in PLAIN],
    "positive": [(n + 12) / 8 for n in PLAIN],
    "smooth": [(n + 12.3) / 10 for n in PLAIN],
    "ties": [0, 2, 2, -1, 0, 2, -1],
    "special": [1, math.inf, -2.5, 0, math.nan, -math.inf, 0.5],
    "large": [90, -110, 700, -20, 1000, 15, -800],
    "tiny": [3e-7, -1e-8, 5e-9, 2e-8, -7e-7],
}
# How much further into its pool each tensor of a call starts than the one before.
ROTATION = 5
# What the storage holds between the elements.
GAP = 77


@cache
def pool(name: str, dtype_name: str) -> torch.Tensor:
    """Returns the elements from which tensors of a pool and a dtype are filled."""
    dtype = DTYPES[dtype_name]
    if name not in POOLS:
        return edge_pools.pools(dtype)[name]
    numbers = torch.tensor(POOLS[name], dtype=torch.float64)
    if dtype.is_complex:
        return torch.complex(numbers, numbers.roll(2)).to(dtype)
    if dtype.is_floating_point:
        return numbers.to(dtype)
    if dtype == torch.bool:
        return numbers > 0
    if name == "special":
        # Without -1: dividing the smallest integer by it kills PyTorch.
        low, high = torch.iinfo(dtype).min, torch.iinfo(dtype).max
        return torch.tensor([1, high, -2, 3, low or 128, high - 1, 2]).to(dtype)
    return (numbers * {"plain": 4, "positive": 8, "smooth": 10}.get(name, 1)).long().to(dtype)


@dataclass(frozen=True)
class Input:
    sizes: tuple[int, ...]
    dtype: str = "f32"
    strides: tuple[int, ...] | None = None
    offset: int = 0
    pool: str = "plain"
    # Elements in place of the pool's, as an index needs.
    values: tuple[float, ...] | None = None

    def transposed(self) -> "Input":
        return replace(self, strides=row_major(self.sizes[::-1])[::-1])

    def with_gaps(self) -> "Input":
        wider = row_major(tuple(size + 1 for size in self.sizes))
        return replace(self, strides=tuple(2 * stride for stride in wider), offset=3)

    def expanded(self) -> "Input":
        return replace(self, strides=(0, *row_major(self.sizes)[1:])[: len(self.sizes)])

    def channels_last(self) -> "Input":
        if len(self.sizes) != 4:
            return self
        _, c, h, w = self.sizes
        return replace(self, strides=(h * w * c, 1, w * c, c))

    def build(self, ordinal: int) -> torch.Tensor:
        """Makes the tensor. Its elements do not depend on its layout, unless that overlaps."""
        dtype = DTYPES[self.dtype]
        strides = self.strides or row_major(self.sizes)
        steps = list(zip(self.sizes, strides, strict=True))
        reach = sum(max(n - 1, 0) * stride for n, stride in steps)
        storage: list[complex] = [GAP] * (self.offset + reach + 1)
        source = self.values or pool(self.pool, self.dtype).tolist()
        start = 0 if self.values else ordinal * ROTATION
        walks = ([i * stride for i in range(n)] for n, stride in steps)
        for i, distances in enumerate(itertools.product(*walks)):
            storage[self.offset + sum(distances)] = source[(start + i) % len(source)]
        flat = torch.tensor(storage, dtype=dtype)
        return flat.as_strided(self.sizes, strides, self.offset).detach()


def row_major(sizes: tuple[int, ...]) -> tuple[int, ...]:
    return tuple(math.prod(max(n, 1) for n in sizes[dim + 1 :]) for dim in range(len(sizes)))


def t(*sizes: int, dtype: str = "f32", pool: str = "plain") -> Input:
    """Describes a contiguous tensor."""
    return Input(sizes, dtype, pool=pool)


def index(values: object, dtype: str = "i64") -> Input:
    """Describes a tensor by its elements, given as nested lists."""
    tensor = torch.tensor(values)
    return Input(tuple(tensor.shape), dtype, values=tuple(tensor.flatten().tolist()) or None)
