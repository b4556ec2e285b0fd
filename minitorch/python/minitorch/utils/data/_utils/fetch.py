"""Making one batch from a data set. A *task* says which."""

import itertools
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

Collate = Callable[[Any], Any]


class Exhausted:
    """What an iterable data set gives in place of a batch once it has no more."""


def read_items(dataset: Any, indices: list[int]) -> Any:
    """A data set that has `__getitems__` reads a whole batch in one call."""
    if read_batch := getattr(dataset, "__getitems__", None):
        return read_batch(indices)
    return [dataset[index] for index in indices]


class IndexFetcher(NamedTuple):
    """A task is a list of indices or, without batches, one index."""

    dataset: Any
    collate: Collate
    has_batches: bool

    def __call__(self, task: Any) -> Any:
        items = read_items(self.dataset, task) if self.has_batches else self.dataset[task]
        return self.collate(items)


class StreamFetcher:
    """For an iterable data set, a task is the epoch's number. A new number starts a new pass."""

    def __init__(
        self, dataset: Any, collate: Collate, batch_size: int | None, drop_last: bool
    ) -> None:
        self.dataset = dataset
        self._collate = collate
        self._batch_size = batch_size
        self._drop_last = drop_last
        self._epoch: int | None = None
        self._items: Iterator[Any] | None = None

    def start(self, epoch: int) -> None:
        self._epoch = epoch
        self._items = iter(self.dataset)

    def __call__(self, epoch: int) -> Any:
        if epoch != self._epoch:
            self.start(epoch)
        wanted = self._batch_size or 1
        items = [] if self._items is None else _take(self._items, wanted)
        if len(items) < wanted:
            self._items = None
            if not items or self._drop_last:
                return Exhausted
        return self._collate(items if self._batch_size else items[0])


def _take(items: Iterator[Any], count: int) -> list[Any]:
    # `islice` would call `iter` again, and a data set that is its own iterator might start over.
    return list(map(next, itertools.repeat(items, count)))
