"""The orders in which a `DataLoader` visits a data set."""

import itertools
from collections.abc import Iterable, Iterator, Sequence, Sized
from typing import Generic, TypeVar

from ..._C import Tensor, float64
from ..._create import as_tensor
from ...ops import aten
from ...random import Generator

Index_co = TypeVar("Index_co", covariant=True)

# How many indices PyTorch draws at a time, with replacement.
_DRAW = 32


class Sampler(Generic[Index_co]):
    """Subclass it with `__iter__`, and with `__len__` for the loader to have a length."""

    def __iter__(self) -> Iterator[Index_co]:
        raise NotImplementedError(f"{type(self).__name__} must define `__iter__`.")


class SequentialSampler(Sampler[int]):
    """Yields 0, 1, 2 and so on."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self.data_source)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Yields the indices in a new order each time."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        self.data_source = data_source
        self.replacement = replacement
        self._num_samples = num_samples
        self.generator = generator
        if self.num_samples < 1:
            raise ValueError(
                f"there are {self.num_samples} samples to shuffle.\nExpected 1 or more."
            )

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        count = len(self.data_source)
        generator = self.generator or Generator().manual_seed(draw_seed(None))
        at_a_time = _DRAW if self.replacement else count
        whole, rest = divmod(self.num_samples, at_a_time)
        # As in PyTorch, the last permutation is drawn even if none of it is taken.
        for size in itertools.chain(itertools.repeat(at_a_time, whole), [rest]):
            if self.replacement:
                yield from aten.randint(0, count, (size,), generator=generator).tolist()
            else:
                yield from aten.randperm(count, generator=generator).tolist()[:size]

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """Yields the given indices in a new order each time."""

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices = indices
        self.generator = generator

    def __iter__(self) -> Iterator[int]:
        for place in aten.randperm(len(self.indices), generator=self.generator).tolist():
            yield self.indices[place]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Draws each index with a probability in proportion to its weight."""

    def __init__(
        self,
        weights: Sequence[float] | Tensor,
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        if type(num_samples) is not int or num_samples < 1:
            raise ValueError(f"num_samples is {num_samples!r}.\nExpected 1 or more.")
        if not isinstance(replacement, bool):
            raise ValueError(f"replacement is {replacement!r}.\nExpected True or False.")  # noqa: TRY004
        self.weights = as_tensor(weights, dtype=float64)
        if self.weights.dim() != 1:
            raise ValueError(
                f"the weights have sizes {list(self.weights.shape)}.\nExpected one dimension."
            )
        self.num_samples = num_samples
        self.replacement = replacement
        self.generator = generator

    def __iter__(self) -> Iterator[int]:
        yield from aten.multinomial(
            self.weights, self.num_samples, self.replacement, generator=self.generator
        ).tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[int]]):
    """Yields the indices of another sampler in lists of `batch_size`."""

    def __init__(self, sampler: Iterable[int], batch_size: int, drop_last: bool) -> None:
        if not isinstance(batch_size, int) or isinstance(batch_size, bool) or batch_size < 1:
            raise ValueError(f"batch_size is {batch_size!r}.\nExpected 1 or more.")
        self.sampler = sampler
        self.batch_size = batch_size
        self.drop_last = drop_last

    def __iter__(self) -> Iterator[list[int]]:
        indices = iter(self.sampler)
        while batch := list(itertools.islice(indices, self.batch_size)):
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def __len__(self) -> int:
        whole, rest = divmod(len(self.sampler), self.batch_size)  # type: ignore[arg-type]
        return whole + (rest > 0 and not self.drop_last)


def draw_seed(generator: Generator | None) -> int:
    """Draws 63 random bits, as PyTorch does. The range is shifted, since 2**63 is no `int64`."""
    return int(aten.randint(-(2**62), 2**62, (), generator=generator)) + 2**62
