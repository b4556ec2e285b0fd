"""Loading a data set in batches."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.context import BaseContext
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from ... import _missing
from ...random import Generator
from ._utils.collate import default_collate as default_collate
from ._utils.collate import default_convert as default_convert
from ._utils.fetch import Exhausted, IndexFetcher, StreamFetcher
from ._utils.worker import Job, Workers, context_for
from ._utils.worker import get_worker_info as get_worker_info
from .dataset import Dataset as Dataset
from .dataset import IterableDataset as IterableDataset
from .sampler import BatchSampler, RandomSampler, SequentialSampler, draw_seed

Item_co = TypeVar("Item_co", covariant=True)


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
        pin_memory_device: str = "",
        in_order: bool = True,
    ) -> None:
        has_order = shuffle or sampler is not None or batch_sampler is not None
        if isinstance(dataset, IterableDataset) and has_order:
            raise ValueError(
                "DataLoader: an IterableDataset decides its own order.\n"
                "Leave out `shuffle`, `sampler` and `batch_sampler`."
            )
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
        self._epochs = 0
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
            self._iterator.start_epoch(self._tasks())
        workers: Workers = self._iterator
        return workers

    def _tasks(self) -> Iterator[Any]:
        if not isinstance(self.dataset, IterableDataset):
            indices: Iterable[Any] = self._index_sampler
            return iter(indices)
        self._epochs += 1
        return itertools.repeat(self._epochs)

    def _get_iterator(self) -> Iterator[Any]:
        """The result does not refer to the loader, so dropping that stops its workers at once."""
        tasks = self._tasks()
        # PyTorch draws a seed for its workers here, even if there are none.
        base_seed = draw_seed(self.generator)
        fetch: IndexFetcher | StreamFetcher
        if isinstance(self.dataset, IterableDataset):
            fetch = StreamFetcher(self.dataset, self.collate_fn, self.batch_size, self.drop_last)
        else:
            fetch = IndexFetcher(self.dataset, self.collate_fn, self.batch_sampler is not None)
        if self.num_workers == 0:
            if isinstance(fetch, StreamFetcher):
                fetch.start(self._epochs)
            batches = map(fetch.__call__, tasks)
            return itertools.takewhile(lambda batch: batch is not Exhausted, batches)
        workers = Workers(
            Job(fetch, base_seed, self.worker_init_fn, self.num_workers),
            context_for(self.multiprocessing_context),
            prefetch=self.prefetch_factor or 2,
            timeout=self.timeout or None,
            persistent=self.persistent_workers,
        )
        # PyTorch starts the sampler a second time, which matters if that draws random numbers.
        workers.start_epoch(self._tasks())
        return workers


def _check_workers(count: int, **options: Any) -> None:
    for name, value in {"num_workers": count, **options}.items():
        if isinstance(value, int | float) and value < 0:
            raise ValueError(f"DataLoader: {name} is {value}.\nExpected 0 or more.")
        if value and count == 0:
            raise ValueError(f"DataLoader: `{name}` needs workers.\nSet `num_workers`.")


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
