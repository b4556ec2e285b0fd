"""The processes that load batches for a `DataLoader` with `num_workers`.

Each has its own copy of the data set and its own random numbers. The batches are
dealt out in turn and collected in the same order, so a seed decides every result.
"""

import contextlib
import itertools
import multiprocessing
import os
import pickle
import queue
import random
import threading
import traceback
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.context import BaseContext
from typing import Any, NamedTuple

from ...._C import set_num_threads
from ....random import manual_seed
from .fetch import Exhausted, IndexFetcher, StreamFetcher

_SECONDS_TO_EXIT = 5


class Job(NamedTuple):
    """What every worker is given."""

    fetch: IndexFetcher | StreamFetcher
    base_seed: int
    init: Callable[[int], None] | None
    num_workers: int


class WorkerInfo(NamedTuple):
    id: int
    num_workers: int
    seed: int
    #: This worker's own copy.
    dataset: Any


_info: WorkerInfo | None = None


def get_worker_info() -> WorkerInfo | None:
    """Tells a worker which one it is, so that it can read its part of a data set. Others get None."""
    return _info


def context_for(context: BaseContext | str | None) -> BaseContext:
    """Returns the way to start processes: by default a fork, where the system has it."""
    if isinstance(context, BaseContext):
        return context
    default = "fork" if hasattr(os, "fork") else "spawn"
    return multiprocessing.get_context(
        context or multiprocessing.get_start_method(allow_none=True) or default
    )


class Workers(Iterator[Any]):
    """Yields an epoch's batches. Unless `persistent`, the processes end with the epoch.

    Each worker is given `prefetch` batches ahead of time.
    """

    def __init__(
        self,
        job: Job,
        context: BaseContext,
        *,
        prefetch: int,
        timeout: float | None,
        persistent: bool,
    ) -> None:
        self._prefetch = prefetch
        self._timeout = timeout
        self._persistent = persistent
        self._workers: list[_Worker] = []
        # The worker of each batch that is asked for and not yet collected, oldest first.
        self._pending: deque[_Worker] = deque()
        self._stop = weakref.finalize(self, _stop, self._workers, self._pending, os.getpid())
        for number in range(job.num_workers):
            self._workers.append(_Worker(job, number, context))

    def start_epoch(self, batches: Iterator[Any]) -> None:
        # An epoch that was left early still has batches on their way.
        while self._pending:
            self._collect()
        self._tasks = zip(itertools.cycle(self._workers), batches)
        self._exhausted: set[_Worker] = set()
        self._request(self._prefetch * len(self._workers))

    def __next__(self) -> Any:
        while self._pending:
            worker = self._pending[0]
            message = self._collect()
            # The tasks of an iterable data set never end, so the workers say when it has.
            if len(self._exhausted) < len(self._workers):
                self._request(1)
            batch, error = pickle.loads(message)
            if error is not None:
                raise error
            if batch is not Exhausted:
                return batch
            self._exhausted.add(worker)
        if not self._persistent:
            self._stop()
        raise StopIteration

    def _request(self, count: int) -> None:
        for worker, indices in itertools.islice(self._tasks, count):
            worker.send([indices])
            self._pending.append(worker)

    def _collect(self) -> bytes:
        message = self._pending[0].receive(self._timeout)
        self._pending.popleft()
        return message


class _Worker:
    """The parent's side of one process."""

    def __init__(self, job: Job, number: int, context: Any) -> None:
        self.number = number
        self.pipe: Connection
        self.pipe, far_end = context.Pipe()
        arguments = (job, number, far_end, self.pipe)
        self.process = context.Process(target=_serve, args=arguments, daemon=True)
        self.process.start()
        far_end.close()

    def send(self, task: list[Any]) -> None:
        """Sends a list that holds the indices of one batch, or an empty one to end the worker."""
        # If the process has died, `receive` says so.
        with contextlib.suppress(ConnectionError):
            self.pipe.send_bytes(pickle.dumps(task))

    def receive(self, timeout: float | None) -> bytes:
        try:
            if not self.pipe.poll(timeout):
                raise RuntimeError(
                    f"DataLoader: worker {self.number} timed out after {timeout} seconds.\n"
                    "Raise `timeout`, or pass 0 to wait for ever."
                )
            return self.pipe.recv_bytes()
        except (EOFError, ConnectionError):
            self.process.join(_SECONDS_TO_EXIT)
            raise RuntimeError(
                f"DataLoader: worker {self.number} exited unexpectedly, with code "
                f"{self.process.exitcode}.\nPass `num_workers=0` to see the cause."
            ) from None


def _stop(workers: list[_Worker], busy: deque[_Worker], parent: int) -> None:
    # A later fork inherits this finalizer, but the workers are not its children.
    if os.getpid() != parent:
        return
    for worker in workers:
        if worker not in busy:
            worker.send([])
            worker.process.join(_SECONDS_TO_EXIT)
        worker.process.kill()
        worker.process.join()
        worker.pipe.close()


def _serve(job: Job, number: int, pipe: Connection, parent_end: Connection) -> None:
    """The body of a worker: answers each list of indices with a batch or an error."""
    global _info
    _info = WorkerInfo(number, job.num_workers, job.base_seed + number, job.fetch.dataset)
    parent_end.close()
    set_num_threads(1)
    _seed(number, job.base_seed)
    failure = None
    try:
        if job.init is not None:
            job.init(number)
    except Exception as error:  # noqa: BLE001 (the parent raises it)
        failure = _report(error, number)
    # With one thread, parent and worker could each wait for the other to read a full pipe.
    tasks: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(pipe, tasks), daemon=True).start()
    # Ctrl-C reaches the parent too, which reports it.
    with contextlib.suppress(KeyboardInterrupt, ConnectionError):
        while task := pickle.loads(tasks.get()):
            try:
                message = failure or pickle.dumps((job.fetch(*task), None))
            except Exception as error:  # noqa: BLE001 (the parent raises it)
                message = _report(error, number)
            pipe.send_bytes(message)


def _listen(pipe: Connection, tasks: queue.SimpleQueue[bytes]) -> None:
    try:
        while True:
            tasks.put(pipe.recv_bytes())
    except (EOFError, OSError):
        tasks.put(pickle.dumps([]))


def _seed(number: int, base_seed: int) -> None:
    """Seeds minitorch, Python and NumPy with the numbers that PyTorch's worker would use."""
    manual_seed(base_seed + number)
    random.seed(base_seed + number)
    try:
        import numpy
    except ImportError:
        return
    # NumPy has Python's algorithm, so it would repeat Python's numbers from the same seed.
    high, low = divmod(base_seed, 2**32)
    numpy.random.seed(numpy.random.SeedSequence([number, low, high, 0]).generate_state(4))


class _Verbatim(str):
    """A `KeyError` shows the `repr` of its text, which would put a traceback on one line."""

    def __repr__(self) -> str:
        return str(self)


def _report(error: Exception, number: int) -> bytes:
    """Pickles an error of the same class. Its text holds the traceback, which pickling drops."""
    text = f"in DataLoader worker {number}:\n{''.join(traceback.format_exception(error))}"
    try:
        message = pickle.dumps((None, type(error)(_Verbatim(text))))
        pickle.loads(message)
    except Exception:  # noqa: BLE001 (the class is local, or takes other arguments)
        return pickle.dumps((None, RuntimeError(text)))
    return message
