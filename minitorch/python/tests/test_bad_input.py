"""Whatever a call is given, it works or raises an ordinary exception that names the cause."""

# mypy: disable-error-code="call-overload"

import importlib
import math
from collections.abc import Callable
from random import Random
from typing import Any

import pytest
from samples import SEED

import minitorch as torch

FUNCTIONS = {name: getattr(torch, name) for name in torch._table.FUNCTIONS} | {
    f"Tensor.{name}": getattr(torch.Tensor, name) for name in torch._table.METHODS
}


def odd_arguments() -> list[object]:
    cycle: list[object] = []
    cycle.append(cycle)
    tensors = [torch.rand(2, 3), torch.ones(0, 2), torch.tensor(1), torch.tensor([1, 0]).bool()]
    numbers = [0, 1, -1, 2, True, 0.5, 1j, math.nan, -(2**63), 2**63 - 1, 2**70]
    lists = [[], (1, 0), [2, -1], [2**62, 4], tensors[:2], [tensors[2]], cycle]
    return [*tensors, *tensors, *numbers, *lists, None, "", "\ud800", b"x", torch.int8, object()]


@pytest.mark.filterwarnings("ignore")
def test_no_call_panics_or_leaks_an_unrelated_exception() -> None:
    expected = (RuntimeError, TypeError, ValueError, IndexError, OverflowError)
    random, accepted = Random(SEED), 0
    for name, function in FUNCTIONS.items():
        for _ in range(8):
            pool = odd_arguments()
            for _ in range(10):
                args = [random.choice(pool[:4]), *random.choices(pool, k=random.randrange(4))]
                try:
                    function(*args[not name.startswith("Tensor.") and random.random() < 0.2 :])
                    accepted += 1
                except expected as error:
                    assert "internal error" not in str(error), f"{name}{args}"
    assert accepted > 1000, "too few calls get past the parser to test what lies behind it"


@pytest.mark.parametrize(
    "call, kind, words",
    [
        (lambda: torch.tensor([[1, 2], [3, [4]]]), ValueError, r"ragged: data\[1\]\[1\]"),
        (lambda: torch.tensor([1, None]), TypeError, "NoneType"),
        (lambda: torch.tensor("12"), TypeError, "str"),
        (lambda: torch.tensor({1: 2}), TypeError, "dict"),
        (lambda: torch.ones(2).sum(dimension=0), TypeError, "dimension"),
        (lambda: torch.ones(2, dtype="half"), TypeError, "`dtype` is a `str`"),
        (lambda: torch.ones(2, names=("a",)), NotImplementedError, "lacks `names=`"),
        (lambda: torch.ones(2, device="mps"), RuntimeError, "mps"),
        (lambda: torch.ones(2**40, 2**20), torch.OutOfMemoryError, "memory"),
        (lambda: torch.set_default_dtype(torch.int64), TypeError, "floating-point"),
    ],
)
def test_the_error_names_the_cause(
    call: Callable[[], Any], kind: type[Exception], words: str
) -> None:
    with pytest.raises(kind, match=words):
        call()


@pytest.mark.parametrize(
    "path",
    [
        "svd",
        "uint32",
        "linalg.svd",
        "nn.LazyLinear",
        "nn.functional.conv_tbc",
        "cuda.nccl",
        "optim.SparseAdam",
    ],
)
def test_a_name_that_we_lack_says_so(path: str) -> None:
    with pytest.raises(AttributeError, match="a feature that it lacks"):
        eval(f"torch.{path}")


@pytest.mark.parametrize("module", ["package", "nn.quantized", "utils.cpp_extension"])
def test_a_module_that_we_lack_says_so(module: str) -> None:
    with pytest.raises(ModuleNotFoundError, match="a feature that it lacks"):
        importlib.import_module(f"minitorch.{module}")
