"""Checking a derivative against finite differences."""

import itertools
from collections.abc import Callable, Sequence
from typing import Any

from .. import _C
from .._C import Tensor
from ..ops import aten


class GradcheckError(RuntimeError):
    """A derivative disagrees with finite differences."""


def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Compares every entry of the Jacobian of `func`, for each input that requires grad.

    The inputs should be `float64`. Complex ones are not supported.
    """
    args = [inputs] if isinstance(inputs, Tensor) else list(inputs)
    places = [n for n, x in enumerate(args) if isinstance(x, Tensor) and x.requires_grad]
    if not places:
        raise ValueError("gradcheck: no input requires grad.")
    if any(args[n].is_complex() for n in places):
        raise NotImplementedError("gradcheck: minitorch lacks it for complex inputs.")

    def flat_result(place: int, x: Tensor) -> Any:
        output = func(*args[:place], x, *args[place + 1 :])
        results = output if isinstance(output, tuple | list) else [output]
        floats = [y for y in results if isinstance(y, Tensor) and y.is_floating_point()]
        return aten.cat([y.flatten().double() for y in floats])

    def nudged(x: Tensor, element: int, step: float) -> Tensor:
        copy = x.detach().flatten().clone()
        copy[element] += step
        return copy.view(x.shape).requires_grad_()

    for place in places:
        x = args[place].detach().clone().requires_grad_()
        y = flat_result(place, x)
        rows = [_C.grad([(one, None)], [x], True, False)[0] for one in y if y.requires_grad]
        given = [row if row is None else row.flatten().tolist() for row in rows] or [None] * len(y)
        above = [flat_result(place, nudged(x, n, eps)).tolist() for n in range(x.numel())]
        below = [flat_result(place, nudged(x, n, -eps)).tolist() for n in range(x.numel())]
        for (out, row), n in itertools.product(enumerate(given), range(x.numel())):
            expected, got = (above[n][out] - below[n][out]) / (2 * eps), row[n] if row else 0.0
            if not abs(got - expected) <= atol + rtol * abs(expected):
                if not raise_exception:
                    return False
                raise GradcheckError(
                    f"the derivative of result element {out} along element {n} of input {place} is "
                    f"{got:g}.\nFinite differences give {expected:g}."
                )
    return True
