"""Under autocast, every operator of the table returns PyTorch's dtypes.

Fake tensors stand in for a GPU's in both libraries.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pytest
import torch
from both import agree
from operators import declarations, notation
from operators.declarations import Operator
from operators.inputs import Input
from operators.outcome import Sample
from operators.variations import changed, samples_of
from outcomes import Call, name_of, run
from spellings import spellings_of
from torch._subclasses.fake_tensor import FakeTensorMode

import minitorch

pytestmark = pytest.mark.filterwarnings("ignore")

OPERATORS = [
    operator
    for family in declarations.families()
    for operator in declarations.read(family)
    # The bitwise operators take no floats, though PyTorch's fake tensors let them.
    if "!" not in operator.schema and not operator.name.startswith("bitwise")
    # A few fused operators are our own.
    if hasattr(torch.ops.aten, operator.name)
]
LEFT_OUT = {
    # A listed difference: its statistics are `float32` on the CPU too, as PyTorch's are on a GPU.
    ("native_layer_norm", "cpu"),
    # PyTorch's fake tensors do not promote its two inputs, though its real kernel does.
    ("threshold_backward", "cuda"),
}
SAMPLES = 2
#: The dtype of a call's first floating-point tensor, and that of the others.
MIXTURES = [("f32", "f32"), ("bf16", "bf16"), ("bf16", "f32")]


@contextlib.contextmanager
def torchs_autocast(device: str) -> Iterator[None]:
    """`torch.autocast` would switch itself off for want of a GPU."""
    before = torch.get_autocast_dtype(device)
    torch.set_autocast_dtype(device, torch.bfloat16)
    torch.set_autocast_enabled(device, True)
    try:
        yield
    finally:
        torch.set_autocast_enabled(device, False)
        torch.set_autocast_dtype(device, before)


def under_autocast(operator: Operator, device: str) -> Call:
    spelling = spellings_of(operator)[0]

    def moved(library: Any, value: Any) -> Any:
        if isinstance(value, list):
            return [moved(library, item) for item in value]
        if device == "cpu" or not isinstance(value, library.Tensor):
            return value
        return library.empty(tuple(value.shape), dtype=value.dtype, device=device)

    def call(library: Any, arguments: dict[str, Any]) -> Any:
        def body() -> Any:
            on_device = {name: moved(library, value) for name, value in arguments.items()}
            return spelling(library, operator, on_device)

        if library is torch:
            faking = FakeTensorMode() if device == "cuda" else contextlib.nullcontext()
            with faking, torchs_autocast(device):
                return body()
        with minitorch.autocast(device, minitorch.bfloat16):
            return minitorch._C.fake_mode(body) if device == "cuda" else body()

    return call


def mixed(sample: Sample, first: str, others: str) -> Sample:
    dtypes = iter([first])
    return changed(
        sample, lambda x: replace(x, dtype=next(dtypes, others)) if x.dtype == "f32" else x
    )


def dtypes_of(library: Any, call: Call, sample: Sample) -> list[str] | Exception:
    outcome = run(library, call, sample)
    return outcome.error or [name_of(getattr(it, "dtype", type(it))) for it in outcome.results]


@pytest.mark.parametrize("device", ["cpu", "cuda"])
def test_every_operator_returns_pytorchs_dtypes(device: str) -> None:
    failures, compared = [], 0
    for operator in OPERATORS:
        if (operator.name, device) in LEFT_OUT:
            continue
        call = under_autocast(operator, device)
        plain = (it for it in samples_of(operator) if any(map(is_float32, it.values())))
        for sample, _ in zip(plain, range(SAMPLES), strict=False):
            for mixture in MIXTURES:
                arguments = mixed(sample, *mixture)
                expected = dtypes_of(torch, call, arguments)
                if isinstance(expected, Exception):
                    continue
                compared += 1
                got = dtypes_of(minitorch, call, arguments)
                if got != expected:
                    text = notation.arguments(arguments)
                    failures.append(f"{operator.name} {text}: expected {expected}, got {got!r}")
    assert not failures, "\n".join(failures)
    assert compared > 2 * len(OPERATORS)


def test_a_weight_is_cast_at_each_use() -> None:
    def program(torch: Any) -> Any:
        layer = torch.nn.Linear(5, 3)
        x = torch.randn(2, 5)
        with torch.autocast("cpu", cache_enabled=torch is minitorch):
            before = layer(x)
            with torch.no_grad():
                layer.weight.add_(1)
            after = layer(x)
        (before + after).sum().backward()
        return before, after, layer.weight.grad

    agree(program, 2e-2)


def is_float32(value: object) -> bool:
    values = value if isinstance(value, list) else [value]
    return any(isinstance(it, Input) and it.dtype == "f32" for it in values)
