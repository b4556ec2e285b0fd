"""`utils.data` makes PyTorch's batches, and leaves the generators where PyTorch leaves them."""

from collections import namedtuple
from typing import Any

import numpy as np
import pytest
from both import agree, both_refuse

Pair = namedtuple("Pair", "left right")


@pytest.mark.parametrize("own_generator", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shuffle": True},
        {"shuffle": True, "drop_last": True},
        {"sampler": [4, 0, 2]},
        {"sampler": []},
    ],
)
def test_two_epochs(options: dict[str, Any], own_generator: bool) -> None:
    def program(torch: Any) -> Any:
        data = torch.utils.data
        rows = data.TensorDataset(torch.rand(11, 2), torch.arange(11))
        generator = torch.Generator().manual_seed(9) if own_generator else None
        loader = data.DataLoader(rows, batch_size=4, generator=generator, **options)
        return len(loader), list(loader), list(loader), torch.rand(2, generator=generator)

    agree(program)


@pytest.mark.parametrize("lengths", [[7, 4], [0.5, 0.25, 0.25]])
def test_random_split(lengths: list[float]) -> None:
    agree(lambda torch: [list(it) for it in torch.utils.data.random_split(range(20, 31), lengths)])


def test_items_keep_their_structure() -> None:
    items = [
        {"pair": Pair(n, n / 2), "name": "ab"[n], "arrays": [np.full(2, n), np.float32(n)]}
        for n in range(2)
    ]
    agree(lambda torch: next(iter(torch.utils.data.DataLoader(items, batch_size=2))))


def test_a_data_set_reads_a_batch_at_once() -> None:
    class Batched(list[int]):
        def __getitems__(self, indices: list[int]) -> list[int]:
            return [100 * len(indices) + self[index] for index in indices]

    def program(torch: Any) -> Any:
        data = torch.utils.data
        whole = Batched(range(7))
        part = data.Subset(data.Subset(whole, [6, 4, 2, 0]), [3, 0, 1])
        return [list(data.DataLoader(it, batch_size=2)) for it in (whole, part)]

    agree(program)


def test_refusals() -> None:
    both_refuse(lambda torch: torch.utils.data.random_split(range(5), [2, 2]), "5")
    both_refuse(lambda torch: torch.utils.data.DataLoader([1], batch_size=0), "batch_size")
    both_refuse(lambda torch: torch.utils.data.default_collate([[1], [2, 3]]), "collate_fn")
    both_refuse(
        lambda torch: torch.utils.data.TensorDataset(torch.ones(2), torch.ones(3)), "[2, 3]"
    )


def stream_of(torch: Any, *counts: int) -> Any:
    """Returns an iterable data set, in which worker `n` has `counts[n]` items."""

    def items(self: Any) -> Any:
        info = torch.utils.data.get_worker_info()
        number = info.id if info else 0
        assert info is None or (info.dataset is self and info.seed == torch.initial_seed())
        return (100 * number + item + torch.rand(()) for item in range(counts[number]))

    members = {"__iter__": items, "__len__": lambda self: sum(counts)}
    return type("Stream", (torch.utils.data.IterableDataset,), members)()


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"batch_size": None},
        {"batch_size": 2, "drop_last": True},
        {"batch_size": 2, "num_workers": 3},
        {"batch_size": 2, "num_workers": 3, "drop_last": True, "persistent_workers": True},
    ],
)
def test_an_iterable_data_set(options: dict[str, Any]) -> None:
    def program(torch: Any) -> Any:
        loader = torch.utils.data.DataLoader(stream_of(torch, 3, 0, 11), **options)
        return len(loader), [*loader], [*loader]

    agree(program)


@pytest.mark.parametrize(
    "source",
    [
        "[*data.ConcatDataset([[1, 2], [], [3]])], data.ConcatDataset([[1, 2], [3]])[-2]",
        "[*(data.TensorDataset(torch.arange(2)) + data.TensorDataset(torch.ones(1)))]",
        "[*(stream_of(torch, 2) + stream_of(torch, 1))]",
        "[*data.DataLoader(data.StackDataset(a=[1, 2], b=[3, 4]), 2)], data.StackDataset([1])[0]",
        "[*data.SubsetRandomSampler([5, 7, 9, 11])]",
        "[[*data.WeightedRandomSampler([1, 0, 9, 2], 3, again)] for again in (True, False)]",
        "next(iter(data.RandomSampler(range(9), True, 10**12)))",
        "[[*data.DistributedSampler(range(7), 3, rank, seed=2)] for rank in range(3)]",
        "[*data.DistributedSampler(range(7), 3, 1, shuffle=False, drop_last=True)]",
        "[*data.DistributedSampler(range(2), 5, 4)]",
    ],
)
def test_combinations_and_samplers(source: str) -> None:
    agree(lambda it: eval(source, {"torch": it, "data": it.utils.data, "stream_of": stream_of}))


def test_an_iterable_data_set_cannot_be_shuffled() -> None:
    both_refuse(lambda it: it.utils.data.DataLoader(stream_of(it, 2), shuffle=True), "own order")
