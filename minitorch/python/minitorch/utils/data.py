"""Data sets, and batches of them. From one seed, the batches are those that PyTorch makes."""

import functools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from multiprocessing.context import BaseContext
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from .. import _missing
from .._C import Tensor
from ..ops import aten
from ..random import Generator
from ._collate import default_collate as default_collate
from ._collate import default_convert as default_convert
from ._samplers import BatchSampler as BatchSampler
from ._samplers import RandomSampler as RandomSampler
from ._samplers import Sampler as Sampler
from ._samplers import SequentialSampler as SequentialSampler
from ._samplers import draw_seed
from ._workers import Job, Workers, context_for

Item_co = TypeVar("Item_co", covariant=True)


class Dataset(Generic[Item_co]):
    """Subclass it with `__getitem__` and `__len__`, and `__getitems__` to read a batch at once."""

    def __getitem__(self, index: Any) -> Item_co:
        raise NotImplementedError(f"{type(self).__name__} must define `__getitem__`.")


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
        return _items(self.dataset, [self.indices[index] for index in indices])

    def __len__(self) -> int:
        return len(self.indices)


def random_split(
    dataset: Any, lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset[Any]]:
    """Deals the items out. `lengths` are counts, or shares that add up to 1."""
    total = len(dataset)
    are_shares = math.isclose(sum(lengths), 1) and sum(lengths) <= 1
    counts = [math.floor(n * total) if are_shares else int(n) for n in lengths]
    for spare in range(total - sum(counts) if are_shares else 0):
        counts[spare % len(counts)] += 1
    if sum(counts) != total or min(counts) < 0:
        raise ValueError(f"random_split: got {lengths}.\nExpected them to add up to {total}, or 1.")
    order = aten.randperm(total, generator=generator)
    return [Subset(dataset, part.tolist()) for part in order.split_with_sizes(counts)]


class DataLoader(Generic[Item_co]):
    """Yields batches. With `num_workers`, that many processes load them ahead of time.

    The workers start afresh for each epoch, unless they are `persistent_workers`. With
    `batch_size=None` it yields single items. `pin_memory` and `in_order` only allow PyTorch to be
    faster, and change nothing here.
    """

    # The samplers are made from these, so a later change would have no effect.
    _FIXED = (
        "dataset",
        "batch_size",
        "sampler",
        "batch_sampler",
        "drop_last",
        "persistent_workers",
    )

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        timeout: float = 0,
        worker_init_fn: Callable[[int], None] | None = None,
        multiprocessing_context: BaseContext | str | None = None,
        generator: Generator | None = None,
        *,
        prefetch_factor: int | None = None,
        persistent_workers: bool = False,
        in_order: bool = True,
    ) -> None:
        if shuffle and sampler is not None:
            raise ValueError("DataLoader: got both `shuffle` and `sampler`.\nLeave one out.")
        if batch_sampler is not None:
            if batch_size != 1 or shuffle or sampler is not None or drop_last:
                raise ValueError(
                    "DataLoader: a `batch_sampler` decides the batches alone.\n"
                    "Leave out `batch_size`, `shuffle`, `sampler` and `drop_last`."
                )
            batch_size = None
        if batch_size is None and drop_last:
            raise ValueError("DataLoader: `drop_last` needs batches.\nSet `batch_size`.")
        _check_workers(
            num_workers,
            timeout=timeout,
            multiprocessing_context=multiprocessing_context,
            prefetch_factor=prefetch_factor,
            persistent_workers=persistent_workers,
        )

        if shuffle:
            sampler = RandomSampler(dataset, generator=generator)
        elif sampler is None:
            sampler = SequentialSampler(dataset)
        if batch_size is not None:
            batch_sampler = BatchSampler(sampler, batch_size, drop_last)
        if collate_fn is None:
            collate_fn = default_convert if batch_sampler is None else default_collate
        self.dataset = dataset
        self.batch_size = batch_size
        self.sampler = sampler
        self.batch_sampler = batch_sampler
        self.num_workers = num_workers
        self.collate_fn = collate_fn
        self.pin_memory = pin_memory
        self.drop_last = drop_last
        self.timeout = timeout
        self.worker_init_fn = worker_init_fn
        self.multiprocessing_context = multiprocessing_context
        self.generator = generator
        self.prefetch_factor = prefetch_factor or (2 if num_workers else None)
        self.persistent_workers = persistent_workers
        self.in_order = in_order
        self._iterator: Any = None

    def __setattr__(self, name: str, value: object) -> None:
        if name in self._FIXED and "_iterator" in vars(self):
            raise ValueError(f"DataLoader: `{name}` cannot be changed.\nMake another loader.")
        super().__setattr__(name, value)

    @property
    def _index_sampler(self) -> Any:
        return self.sampler if self.batch_sampler is None else self.batch_sampler

    def __len__(self) -> int:
        return len(self._index_sampler)

    def __iter__(self) -> Iterator[Any]:
        if not (self.persistent_workers and self.num_workers):
            return self._get_iterator()
        if self._iterator is None:
            self._iterator = self._get_iterator()
        else:
            self._iterator.start_epoch(iter(self._index_sampler))
        workers: Workers = self._iterator
        return workers

    def _get_iterator(self) -> Iterator[Any]:
        """The result does not refer to the loader, so dropping that stops its workers at once."""
        tasks = iter(self._index_sampler)
        # PyTorch draws a seed for its workers here, even if there are none.
        base_seed = draw_seed(self.generator)
        read = _item if self.batch_sampler is None else _items
        fetch = functools.partial(_fetch, self.dataset, read, self.collate_fn)
        if self.num_workers == 0:
            return map(fetch, tasks)
        workers = Workers(
            Job(fetch, base_seed, self.worker_init_fn),
            context_for(self.multiprocessing_context),
            count=self.num_workers,
            prefetch=self.prefetch_factor or 2,
            timeout=self.timeout or None,
            persistent=self.persistent_workers,
        )
        # PyTorch starts the sampler a second time, which matters if that draws random numbers.
        workers.start_epoch(iter(self._index_sampler))
        return workers


def _check_workers(count: int, **options: Any) -> None:
    for name, value in {"num_workers": count, **options}.items():
        if isinstance(value, int | float) and value < 0:
            raise ValueError(f"DataLoader: {name} is {value}.\nExpected 0 or more.")
        if value and count == 0:
            raise ValueError(f"DataLoader: `{name}` needs workers.\nSet `num_workers`.")


def _fetch(dataset: Any, read: Callable[..., Any], collate: Callable[[Any], Any], task: Any) -> Any:
    return collate(read(dataset, task))


def _item(dataset: Any, index: Any) -> Any:
    return dataset[index]


def _items(dataset: Any, indices: list[int]) -> Any:
    """A data set that has `__getitems__` reads a whole batch in one call."""
    if read_batch := getattr(dataset, "__getitems__", None):
        return read_batch(indices)
    return [dataset[index] for index in indices]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        raise _missing.attribute(__name__, name)
