"""A `DataLoader` with workers gives the batches that PyTorch's workers give."""

import multiprocessing
import os
import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from both import agree, both_refuse

import minitorch

pytestmark = [
    pytest.mark.skipif(
        multiprocessing.get_all_start_methods()[0] != "fork", reason="PyTorch would not fork here"
    ),
    pytest.mark.filterwarnings("ignore:This DataLoader will create"),
]


class Augmented:
    """Changes its samples in place, and draws from every source of random numbers."""

    def __init__(self, torch: Any) -> None:
        self.torch = torch
        self.rows = torch.rand(11, 2)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Any:
        row = self.rows[index].add_(self.torch.rand(2))
        return row, random.random(), np.random.rand(), str(self.torch.initial_seed())


class Failing:
    def __init__(self, fail: Any) -> None:
        self.fail = fail

    def __len__(self) -> int:
        return 4

    def __getitem__(self, index: int) -> Any:
        return self.fail() if index == 1 else index


@pytest.mark.parametrize("own_generator", [False, True])
@pytest.mark.parametrize("persistent", [False, True])
@pytest.mark.parametrize(
    "options",
    [
        {"num_workers": 1, "batch_size": 4},
        {"num_workers": 2, "batch_size": 2, "shuffle": True},
        {"num_workers": 3, "batch_size": 4, "shuffle": True, "drop_last": True},
    ],
)
def test_epochs(options: dict[str, Any], persistent: bool, own_generator: bool) -> None:
    def program(torch: Any) -> Any:
        rows = Augmented(torch)
        generator = torch.Generator().manual_seed(9) if own_generator else None
        loader = torch.utils.data.DataLoader(
            rows, generator=generator, persistent_workers=persistent, **options
        )
        first = [(batch, torch.rand(1, generator=generator)) for batch in loader]
        left_early = next(iter(loader))
        return first, left_early, list(loader), rows.rows, torch.rand(2, generator=generator)

    agree(program)


def test_an_error_keeps_its_class_and_spoils_one_batch() -> None:
    def program(torch: Any) -> Any:
        batches = iter(torch.utils.data.DataLoader(Failing(lambda: 1 / 0), num_workers=2))
        first = next(batches)
        with pytest.raises(ZeroDivisionError, match="in __getitem__"):
            next(batches)
        return first, list(batches)

    agree(program)


def test_a_worker_that_dies_is_reported() -> None:
    loader = minitorch.utils.data.DataLoader[Any](Failing(lambda: os._exit(3)), num_workers=2)
    with pytest.raises(RuntimeError, match="worker 1 exited unexpectedly, with code 3"):
        list(loader)


def test_large_batches_do_not_block_and_no_process_is_left() -> None:
    before = set(multiprocessing.active_children())
    loader = minitorch.utils.data.DataLoader[Any](
        range(900_000), batch_size=150_000, num_workers=2, collate_fn=list
    )
    assert [batch[0] for batch in loader] == [*range(0, 900_000, 150_000)]
    next(iter(loader))
    loader = minitorch.utils.data.DataLoader(range(50), num_workers=2, persistent_workers=True)
    next(iter(loader))
    del loader
    assert set(multiprocessing.active_children()) <= before


@pytest.mark.parametrize(
    "options",
    [
        {"worker_init_fn": lambda number: random.seed(number), "prefetch_factor": 1},
        {"batch_size": None, "shuffle": True, "timeout": 60},
        {"batch_sampler": [[3, 1], [10], [0, 0, 2]], "multiprocessing_context": "fork"},
    ],
)
def test_options_reach_the_workers(options: dict[str, Any]) -> None:
    agree(lambda it: [*it.utils.data.DataLoader(Augmented(it), num_workers=2, **options)])


def test_a_failing_worker_init_fn_is_reported() -> None:
    options = {"num_workers": 1, "worker_init_fn": lambda number: 1 / number}
    both_refuse(lambda torch: [*torch.utils.data.DataLoader([1], **options)], "division")


SPAWNING = """
import os, sys
from run import ExtensionFinder
sys.meta_path.insert(0, ExtensionFinder)
import minitorch as torch
if __name__ == "__main__":
    del os.fork
    data = torch.utils.data.TensorDataset(torch.arange(5))
    print([batch.tolist() for batch, in torch.utils.data.DataLoader(data, 2, num_workers=2)])
"""


def test_without_fork_the_workers_are_new_interpreters(tmp_path: Path) -> None:
    (script := tmp_path / "script.py").write_text(SPAWNING)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    printed = subprocess.check_output([sys.executable, script], env=environment, text=True)
    assert printed.strip() == "[[0, 1], [2, 3], [4]]"


def test_refusals() -> None:
    both_refuse(lambda torch: torch.utils.data.DataLoader([1], num_workers=-1), "num_workers")
    both_refuse(lambda torch: torch.utils.data.DataLoader([1], persistent_workers=True), "workers")
