"""Running one piece of code on both libraries, and comparing whatever it returns or raises."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
import pytest
import torch

import minitorch

#: Takes `torch` or `minitorch`.
Program = Callable[[Any], Any]
#: The operators that have run in a comparison so far.
REACHED: set[str] = set()


def traced(body: Callable[[], Any], reached: set[str] = REACHED) -> Any:
    """Returns what `body` does, and adds the operators that it called to `reached`."""
    result, calls = minitorch._C.trace(body)
    reached.update(word for word in calls.split() if word.startswith("aten::"))
    return result


def agree(program: Program, tolerance: float = 2e-5) -> None:
    """Checks that from one seed the results are the same, down through any containers."""
    results = []
    for library in (torch, minitorch):
        library.manual_seed(7)
        results.append(traced(partial(program, library)))
    _compare(results[0], results[1], tolerance, "the result")


def both_refuse(program: Program, *words: str) -> None:
    """Checks that minitorch raises PyTorch's type of exception, with `words` in its message."""
    with pytest.raises(Exception) as theirs:
        program(torch)
    # A deliberate difference: minitorch has only the base class.
    kind = RuntimeError if theirs.type is torch.AcceleratorError else theirs.type
    with pytest.raises(kind) as ours:
        program(minitorch)
    for word in words:
        assert word in str(ours.value)


def _compare(expected: Any, got: Any, tolerance: float, place: str) -> None:
    if isinstance(expected, torch.Tensor):
        assert isinstance(got, minitorch.Tensor), place
        facts = [
            (tuple(it.shape), str(it.dtype).rpartition(".")[2], it.device.type, it.requires_grad)
            for it in (expected, got)
        ]
        assert facts[1] == facts[0], place
        if expected.device.type != "meta":
            ours, theirs = np.array(got.tolist()), np.array(expected.tolist())
            np.testing.assert_allclose(ours, theirs, tolerance, tolerance, err_msg=place)
    elif isinstance(expected, Mapping):
        assert [*got] == [*expected], place
        for key in expected:
            _compare(expected[key], got[key], tolerance, f"{place}[{key!r}]")
    elif isinstance(expected, list | tuple):
        assert len(got) == len(expected), place
        for index, (theirs, ours) in enumerate(zip(expected, got, strict=True)):
            _compare(theirs, ours, tolerance, f"{place}[{index}]")
    else:
        assert got == expected, place
