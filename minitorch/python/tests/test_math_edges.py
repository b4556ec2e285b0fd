"""The long tail's mathematics far from PyTorch's samples: at poles, in tails and along long lines."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import torch
from both import agree

import minitorch

pytestmark = pytest.mark.skipif(not hasattr(minitorch, "poisson"), reason="it needs the long tail")

SIZES = [
    0.0,
    1e-300,
    1e-20,
    1e-3,
    0.3,
    0.5,
    0.75,
    0.999,
    1.0,
    1.5,
    2.0,
    7.3,
    24.9,
    26.5,
    300.25,
]
NUMBERS = [*SIZES, 1e15, math.inf, *(-size for size in SIZES), -math.inf, math.nan]
UNARY = """
    tan asin acos atan sinh cosh asinh acosh atanh exp2 trunc frac erfc erfinv lgamma digamma i0 logit
    signbit angle nan_to_num special.erfcx special.ndtri special.log_ndtr special.entr special.i0e
    special.i1 special.i1e
"""
BINARY = "atan2 copysign nextafter logaddexp logaddexp2 xlogy fmax fmin special.xlog1py"
INTEGERS = [0, 1, -1, 6, -15, 63, 64, 100, 2**40, -(2**62)]


@pytest.fixture(params=["cpu", "cuda"])
def device(request: pytest.FixtureRequest) -> str:
    if request.param == "cuda" and not minitorch.cuda.is_available():
        pytest.skip("it needs a GPU or the simulator")
    return str(request.param)


def compare(program: Callable[[Any, str], Any], device: str, rtol: float, atol: float = 0) -> None:
    got, expected = program(minitorch, device).tolist(), program(torch, "cpu").tolist()
    np.testing.assert_allclose(got, expected, rtol, atol)


def function(t: Any, name: str) -> Any:
    return getattr(t.special if "." in name else t, name.rpartition(".")[2])


@pytest.mark.parametrize("name", UNARY.split())
def test_a_function_of_one_number(name: str, device: str) -> None:
    def program(t: Any, device: str) -> Any:
        return function(t, name)(t.tensor(NUMBERS, dtype=t.float64, device=device))

    compare(program, device, 1e-12, 1e-307)


@pytest.mark.parametrize("name", BINARY.split())
def test_a_function_of_two_numbers(name: str, device: str) -> None:
    def program(t: Any, device: str) -> Any:
        x = t.tensor(NUMBERS, dtype=t.float64, device=device)
        return function(t, name)(x[:, None], x)

    compare(program, device, 1e-12, 1e-15 if name.startswith("logaddexp") else 1e-307)


@pytest.mark.parametrize("name", ["fmod", "igamma", "igammac", "special.zeta"])
def test_a_function_of_two_moderate_numbers(name: str, device: str) -> None:
    """At some others PyTorch gives NaN in place of a limit, or a number for NaN."""

    def program(t: Any, device: str) -> Any:
        moderate = [it for it in NUMBERS if it == 0 or 1e-3 <= abs(it) < 1e3]
        x = t.tensor(moderate, dtype=t.float64, device=device)
        return function(t, name)(x[:, None], x)

    # PyTorch's incomplete gamma functions have only nine digits where the operands are close.
    compare(program, device, 2e-9, 1e-14)


@pytest.mark.parametrize("name", ["fmod", "gcd", "bitwise_left_shift", "bitwise_right_shift"])
def test_a_function_of_two_integers(name: str, device: str) -> None:
    x, y = (t.tensor(INTEGERS, device=on) for t, on in ((minitorch, device), (torch, "cpu")))
    got = function(minitorch, name)(x[:, None], x[1:])
    assert got.tolist() == function(torch, name)(y[:, None], y[1:]).tolist()


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_frexp_and_ldexp_are_exact(dtype: str, device: str) -> None:
    def program(t: Any, device: str) -> Any:
        limits = t.finfo(getattr(t, dtype))
        numbers = [0, -3, 1024, 1024 - 512 * limits.eps, limits.max, limits.tiny * limits.eps]
        mantissa, exponent = t.tensor(numbers, dtype=getattr(t, dtype), device=device).frexp()
        return t.stack([mantissa, exponent.type_as(mantissa), mantissa.ldexp(exponent)])

    compare(program, device, 0)


def test_the_gradients_of_samples_are_the_same_on_each_device(device: str) -> None:
    def program(t: Any, device: str) -> Any:
        shapes = t.tensor([[0.3], [2.0], [9.0]], dtype=t.float64, device=device).expand(3, 3)
        x = t.tensor([0.1, 0.5, 0.9], dtype=t.float64, device=device).expand(3, 3)
        return t.cat(
            [t._standard_gamma_grad(shapes, x * 8), t._dirichlet_grad(x, shapes, shapes + 3)]
        )

    # PyTorch's are approximations.
    compare(program, device, 2e-3)


@pytest.mark.parametrize("length", [0, 1, 2, 3, 8, 37])
@pytest.mark.parametrize("name", ["cumprod", "cummax", "cummin", "logcumsumexp"])
def test_a_scan_and_its_gradient(name: str, length: int) -> None:
    def program(t: Any) -> Any:
        # Rounding makes ties and zeros.
        x = (t.randn(2, length, 3, dtype=t.float64) * 2).round().div(2).requires_grad_()
        results = getattr(x, name)(1)
        values = results[0] if isinstance(results, tuple) else results
        return results, t.autograd.grad(values, x, t.rand_like(values))[0].detach()

    agree(program, 1e-10)


def test_pythons_shifts() -> None:
    def program(t: Any) -> Any:
        x = t.arange(-3, 6)
        results = [x << 2, x >> 1, 3 << x, -100 >> x, x << x]
        x <<= 3
        x >>= t.tensor(1)
        return results, x

    agree(program)
