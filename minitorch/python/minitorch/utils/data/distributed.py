"""Dealing a data set out among several processes."""

import itertools
from collections.abc import Iterator, Sized

from ...ops import aten
from ...random import Generator
from .sampler import Sampler


class DistributedSampler(Sampler[int]):
    """Yields the part of one process, `rank`, out of `num_replicas` parts of equal length.

    To make them equal it repeats the first indices or, with `drop_last`, leaves the last ones out.
    """

    def __init__(
        self,
        dataset: Sized,
        num_replicas: int | None = None,
        rank: int | None = None,
        shuffle: bool = True,
        seed: int = 0,
        drop_last: bool = False,
    ) -> None:
        if num_replicas is None or rank is None:
            raise RuntimeError(
                "DistributedSampler: minitorch lacks `distributed`.\n"
                "Pass `num_replicas` and `rank`."
            )
        if rank not in range(num_replicas):
            raise ValueError(f"the rank is {rank}.\nExpected 0 to {num_replicas - 1}.")
        self.dataset = dataset
        self.num_replicas = num_replicas
        self.rank = rank
        self.shuffle = shuffle
        self.seed = seed
        self.drop_last = drop_last
        self.epoch = 0
        whole, rest = divmod(len(dataset), num_replicas)
        self.num_samples = whole + (rest > 0 and not drop_last)
        self.total_size = self.num_samples * num_replicas

    def set_epoch(self, epoch: int) -> None:
        """Chooses the order, which is the same in every process and for every pass until then."""
        self.epoch = epoch

    def __iter__(self) -> Iterator[int]:
        order = list(range(len(self.dataset)))
        if self.shuffle:
            generator = Generator().manual_seed(self.seed + self.epoch)
            order = aten.randperm(len(order), generator=generator).tolist()
        repeated = itertools.cycle(order)
        return itertools.islice(repeated, self.rank, self.total_size, self.num_replicas)

    def __len__(self) -> int:
        return self.num_samples
