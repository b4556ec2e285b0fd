"""Data sets, and ways to combine them."""

import bisect
import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

from ..._C import Tensor
from ...ops import aten
from ...random import Generator
from ._utils.fetch import read_items

Item_co = TypeVar("Item_co", covariant=True)


class Dataset(Generic[Item_co]):
    """Subclass it with `__getitem__` and `__len__`, and `__getitems__` to read a batch at once."""

    def __getitem__(self, index: Any) -> Item_co:
        raise NotImplementedError(f"{type(self).__name__} must define `__getitem__`.")

    def __add__(self, other: "Dataset[Item_co]") -> "Dataset[Item_co]":
        return ConcatDataset([self, other])


class IterableDataset(Dataset[Item_co], Iterable[Item_co]):
    """Subclass it with `__iter__`. Each worker iterates over all of it: see `get_worker_info`."""

    def __add__(self, other: Dataset[Item_co]) -> Dataset[Item_co]:
        return ChainDataset([self, other])


class ConcatDataset(Dataset[Item_co]):
    """Has the items of several data sets, one set after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)
        if not self.datasets or any(isinstance(it, IterableDataset) for it in self.datasets):
            # The type is PyTorch's.
            raise AssertionError(
                "ConcatDataset: expected one or more data sets that take an index.\n"
                "Use `ChainDataset` for iterable ones."
            )
        self.cumulative_sizes = list(itertools.accumulate(map(len, self.datasets)))

    def __getitem__(self, index: int) -> Item_co:
        if index < -len(self):
            raise ValueError(f"the index is {index}, and there are only {len(self)} items.")
        place = index + len(self) if index < 0 else index
        which = bisect.bisect_right(self.cumulative_sizes, place)
        start = self.cumulative_sizes[which - 1] if which else 0
        item: Item_co = self.datasets[which][place - start]
        return item

    def __len__(self) -> int:
        return self.cumulative_sizes[-1]


class ChainDataset(IterableDataset[Item_co]):
    """Yields the items of several iterable data sets, one set after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = datasets

    def _checked(self) -> Iterator[Any]:
        for dataset in self.datasets:
            if not isinstance(dataset, IterableDataset):
                raise AssertionError(  # noqa: TRY004 (the type is PyTorch's)
                    f"ChainDataset: got a {type(dataset).__name__}.\nExpected an IterableDataset."
                )
            yield dataset

    def __iter__(self) -> Iterator[Item_co]:
        return itertools.chain.from_iterable(self._checked())

    def __len__(self) -> int:
        return sum(map(len, self._checked()))


class StackDataset(Dataset[Any]):
    """Each item is a tuple or a dict, with one item of every data set."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        lengths = [len(it) for it in (*args, *kwargs.values())]
        if bool(args) == bool(kwargs) or len(set(lengths)) > 1:
            raise ValueError(
                f"StackDataset: got data sets of {lengths} items.\n"
                "Expected as many in each, and all of them by position or all by name."
            )
        self.datasets: Any = args or kwargs
        self._length = lengths[0]

    def __getitem__(self, index: Any) -> Any:
        if isinstance(self.datasets, dict):
            return {name: dataset[index] for name, dataset in self.datasets.items()}
        return tuple(dataset[index] for dataset in self.datasets)

    def __len__(self) -> int:
        return self._length


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Each item is one row of every tensor."""

    def __init__(self, *tensors: Tensor) -> None:
        if len(set(lengths := [len(x) for x in tensors])) > 1:
            # The type is PyTorch's.
            raise AssertionError(f"the tensors have {lengths} rows.\nExpected as many in each.")
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple(x[index] for x in self.tensors)

    def __len__(self) -> int:
        return len(self.tensors[0])


class Subset(Dataset[Item_co]):
    def __init__(self, dataset: Dataset[Item_co], indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Item_co:
        if isinstance(index, list):
            return self.dataset[[self.indices[place] for place in index]]
        return self.dataset[self.indices[index]]

    def __getitems__(self, indices: list[int]) -> Any:
        if type(self).__getitem__ is not Subset.__getitem__:
            return [self[index] for index in indices]
        return read_items(self.dataset, [self.indices[index] for index in indices])

    def __len__(self) -> int:
        return len(self.indices)


def random_split(
    dataset: Any, lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[Any]]:
    """Deals the items out. `lengths` are counts, or fractions that add up to 1."""
    total = len(dataset)
    are_fractions = math.isclose(sum(lengths), 1) and sum(lengths) <= 1
    counts = [math.floor(n * total) if are_fractions else int(n) for n in lengths]
    for spare in range(total - sum(counts) if are_fractions else 0):
        counts[spare % len(counts)] += 1
    if sum(counts) != total or min(counts) < 0:
        raise ValueError(f"random_split: got {lengths}.\nExpected them to add up to {total}, or 1.")
    order = aten.randperm(total, generator=generator)
    return [Subset(dataset, part.tolist()) for part in order.split_with_sizes(counts)]
