"""The default dtype and the default device, which every way to make a tensor must follow."""

from typing import Any

import numpy as np
import pytest
from both import agree

CALLS = [
    "torch.tensor(0.1), torch.tensor([]), torch.tensor([1, 2]), torch.tensor(np.float32(1))",
    "torch.Tensor([0.1]), torch.FloatTensor([0.1]), torch.as_tensor([0.1, 2])",
    "torch.zeros(2), torch.eye(2), torch.full([2], 0.1), torch.full([2], 1), torch.rand(3)",
    "torch.arange(3), torch.arange(0, 1, 0.1), torch.linspace(0, 0.7, 4), torch.randperm(3)",
    "torch.ones(2, dtype=torch.float32), torch.ones_like(n), torch.ones_like(x), n.new_ones(2)",
    "n / 7, 7 / n, n / n, n * 0.1, 0.1 - n, n + 1, n // 0.3, n ** 0.1, 0.1 ** n, x * 0.5, x * n",
    "n.sqrt(), n.sigmoid(), n.clamp(0.1), n.div(7), n.div(7, rounding_mode='floor'), n.sum()",
    "torch.where(n > 2, 0.1, 0.2), torch.where(n > 2, n, 0.1), torch.div(1, 3), n.logsumexp(0)",
    "n.masked_fill(n > 2, 1.5), n.float(), n.to(x), (n > 2) * 0.1, torch.atan2(n, n)",
    "torch.div(n, 7, out=torch.empty(3)), torch.ones(2, out=torch.empty(2, dtype=torch.int8))",
    "torch.nn.Linear(2, 3).weight, torch.finfo().eps, str(torch.result_type(n, 1.0))",
]


@pytest.mark.parametrize("dtype", ["float64", "bfloat16"])
@pytest.mark.parametrize("calls", CALLS)
def test_default_dtype(calls: str, dtype: str) -> None:
    def program(torch: Any) -> Any:
        names = {"torch": torch, "np": np, "n": torch.tensor([1, 3, 5]), "x": torch.ones(3)}
        torch.set_default_dtype(getattr(torch, dtype))
        try:
            return eval(calls, names)
        finally:
            torch.set_default_dtype(torch.float32)

    agree(program, tolerance=1e-14 if dtype == "float64" else 2e-2)


def test_a_comparison_is_made_in_the_default_dtype() -> None:
    def program(torch: Any) -> Any:
        torch.set_default_dtype(torch.float64)
        try:
            return torch.tensor([2**24 + 1]) > float(2**24), torch.tensor([1]) * 0.1j
        finally:
            torch.set_default_dtype(torch.float32)

    agree(program, tolerance=1e-14)


def test_default_device() -> None:
    def program(torch: Any) -> Any:
        x = torch.ones(2)
        torch.set_default_device("meta")
        try:
            made = [torch.ones(2), torch.tensor([1]), torch.as_tensor(np.ones(2)), x.new_ones(1)]
            made += [torch.ones_like(x), x + 1, x[[0]], torch.ones(1, device="cpu")]
            made += [torch.nn.Linear(2, 3).weight, str(torch.get_default_device())]
            with torch.device("cpu"):
                made += [torch.arange(3), torch.tensor(1.0)]
            made += [torch.arange(3), torch.get_rng_state().device.type]
        finally:
            torch.set_default_device(None)
        return made, torch.ones(2)

    agree(program)
