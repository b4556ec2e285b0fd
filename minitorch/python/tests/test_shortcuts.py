"""The short ways that common calls take give what the long ways do."""

import itertools
import operator
from typing import Any

import pytest
import torch

import minitorch


def test_shapes_stay_right_when_there_are_more_than_can_be_kept() -> None:
    every = [sizes for dim in range(5) for sizes in itertools.product(range(5), repeat=dim)]
    for sizes in every * 2:
        shape = minitorch.empty(sizes).shape
        assert type(shape) is minitorch.Size and shape == sizes


@pytest.mark.parametrize("name", ["ne", "lt", "le", "gt", "ge", "matmul"])
@pytest.mark.parametrize("default", ["float32", "float64"])
def test_an_operator_agrees_with_pytorch(name: str, default: str) -> None:
    def outcomes(library: Any) -> list[object]:
        library.set_default_dtype(getattr(library, default))
        found: list[object] = []
        try:
            # The last element has no `float32` of its own, so the default dtype shows.
            x = library.tensor([1, 2, 2**24 + 1])
            for other in [x.flip(0), 2, float(2**24), True, None, "2"]:
                for operands in [(x, other), (other, x)]:
                    try:
                        result = getattr(operator, name)(*operands)
                    except TypeError:
                        result = TypeError
                    found.append(result.tolist() if library.is_tensor(result) else result)
        finally:
            library.set_default_dtype(library.float32)
        return found

    assert outcomes(minitorch) == outcomes(torch)
