"""The long tail's random operators: PyTorch's numbers on the CPU, and its distributions on a GPU."""

import math
from collections.abc import Callable
from typing import Any

import pytest
import torch
from both import agree, both_refuse

import minitorch

pytestmark = pytest.mark.skipif(not hasattr(minitorch, "poisson"), reason="it needs the long tail")

# Each takes the library, and a tensor of numbers between 0 and 1.
DRAWS: dict[str, Callable[[Any, Any], Any]] = {
    "exponential_": lambda t, x: x.exponential_(2.5),
    "cauchy_": lambda t, x: x.cauchy_(1, 2).atan(),
    "log_normal_": lambda t, x: x.log_normal_(0.2, 0.5),
    "geometric_": lambda t, x: x.geometric_(0.3),
    "bernoulli_": lambda t, x: x.bernoulli_(0.3),
    "bernoulli_ of a tensor": lambda t, x: t.empty_like(x).bernoulli_(x[0]),
    "bernoulli": lambda t, x: t.bernoulli(x),
    "bernoulli into integers": lambda t, x: t.bernoulli(x, out=x.long()),
    "bernoulli of a number": lambda t, x: t.bernoulli(x, 0.8),
    "multinomial": lambda t, x: t.multinomial(x, 1),
    "multinomial of several": lambda t, x: t.multinomial(x, 3),
    "multinomial with replacement": lambda t, x: t.multinomial(x * (x > 0.2), 30, True),
    "multinomial of a vector": lambda t, x: x[0].multinomial(len(x), replacement=True),
    "normal of means": lambda t, x: t.normal(x, 2.0),
    "normal of deviations": lambda t, x: t.normal(1.0, x),
    "normal of both": lambda t, x: t.normal(x[0], x),
    "random_": lambda t, x: x.random_().log1p(),
    "random_ below": lambda t, x: x.random_(7),
    "random_ between": lambda t, x: x.random_(-3, 9),
    "random_ from": lambda t, x: x.random_(5, None).log(),
    "randint_like": lambda t, x: t.randint_like(x, 2, 9, dtype=t.int32),
    "small poisson": lambda t, x: t.poisson(x * 9),
    "large poisson": lambda t, x: t.poisson(x * 200),
    "binomial": lambda t, x: t.binomial(t.full_like(x, 70), x),
    "gamma": lambda t, x: t._standard_gamma(x * 4),
    "dirichlet": lambda t, x: t._sample_dirichlet(x * 4).sqrt(),
}


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize("name", DRAWS)
def test_a_seed_gives_pytorchs_numbers(name: str, is_transposed: bool, dtype: str) -> None:
    def program(t: Any) -> Any:
        x = t.rand(19, 24, dtype=getattr(t, dtype))
        # The next numbers show that both took the same random bits.
        return DRAWS[name](t, x.t() if is_transposed else x), t.rand(2)

    agree(program)


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int32", "int64", "float16", "bfloat16"])
def test_whole_numbers_fill_their_dtype(dtype: str) -> None:
    drawn = []
    for t in (torch, minitorch):
        x = t.empty(9, dtype=getattr(t, dtype))
        generator = t.Generator().manual_seed(3)
        lowest = -(2**63) if dtype == "int64" else 0
        drawn.append([x.random_(*it, generator=generator).tolist() for it in ((), (lowest, None))])
    assert drawn[1] == drawn[0]


@pytest.mark.skipif(not minitorch.cuda.is_available(), reason="it needs a GPU or the simulator")
@pytest.mark.parametrize("name", DRAWS)
def test_a_gpu_draws_from_the_same_distribution(name: str) -> None:
    torch.manual_seed(0)
    x = torch.rand(120, 24)
    expected = DRAWS[name](torch, x.clone()).double()
    minitorch.manual_seed(0)
    state = minitorch.get_rng_state()
    drawn = DRAWS[name](minitorch, minitorch.tensor(x.tolist(), device="cuda"))
    assert drawn.is_cuda and minitorch.equal(minitorch.get_rng_state(), state)
    got = torch.tensor(drawn.tolist(), dtype=torch.float64)
    # The Kolmogorov-Smirnov test. Two samples of one distribution fail once in a million.
    points = expected.flatten()
    below = [torch.searchsorted(it.flatten().sort()[0], points) for it in (expected, got)]
    assert (below[0] - below[1]).abs().max() < 2.7 * math.sqrt(2 * len(points))


@pytest.mark.parametrize(
    "call",
    [
        lambda t: t.multinomial(t.tensor([1.0, -1.0]), 1),
        lambda t: t.multinomial(t.tensor([1.0, math.nan]), 2, True),
        lambda t: t.multinomial(t.zeros(2), 1),
        lambda t: t.multinomial(t.ones(2), 3),
        lambda t: t.bernoulli(t.tensor([1.5])),
        lambda t: t.poisson(t.tensor([-1.0])),
        lambda t: t.normal(0.0, t.tensor([-1.0])),
        lambda t: t.empty(2, dtype=t.uint8).random_(300),
        lambda t: t.empty(2).random_(5, 5),
        lambda t: t.empty(2).exponential_(0),
    ],
)
def test_bad_parameters_are_refused(call: Callable[[Any], Any]) -> None:
    both_refuse(call)
