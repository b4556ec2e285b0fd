"""Writing arguments and results as text, and comparing two recordings."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cache

import torch

from .inputs import DTYPE_NAMES, Input, row_major

# Enough for the tolerances in `tests/operators/compare.rs`.
DIGITS = {torch.bfloat16: 3, torch.float16: 4, torch.float32: 7, torch.float64: 13}
# The elements of a result or a gradient: after `=`, or after `%` for a distribution.
ELEMENTS = re.compile(r"(?<=[=%])(\S*)")
DITTO = '"'


def joined(items: Iterable[object]) -> str:
    return ",".join(map(str, items))


def values(tensor: torch.Tensor) -> str:
    """Writes the elements in row-major order, a complex one as two numbers."""
    tensor = tensor.detach().resolve_conj()
    if tensor.is_complex():
        tensor = torch.view_as_real(tensor)
    if not tensor.is_floating_point():
        return joined(tensor.long().flatten().tolist())
    return joined(f"{value:.{DIGITS[tensor.dtype]}g}" for value in tensor.flatten().tolist())


def rounded(number: float, dtype: torch.dtype) -> float:
    """Returns the nearest number of a floating-point dtype, or of a complex one's parts."""
    return torch.tensor(number, dtype=torch.float64).to(dtype.to_real()).item()


@cache
def shortest_magnitude(number: float, dtype: torch.dtype) -> str:
    texts = (f"{number:.{digits}g}" for digits in range(1, 18))
    text = next((text for text in texts if rounded(float(text), dtype) == number), "nan")
    return min(text, f"{number:.17g}", key=len).replace("e+", "e")


def shortest(number: float, dtype: torch.dtype) -> str:
    """Writes the fewest digits that round to this very number of `dtype`."""
    is_negative = math.copysign(1, number) < 0 and not math.isnan(number)
    return "-" * is_negative + shortest_magnitude(abs(number), dtype)


def exact_values(tensor: torch.Tensor) -> str:
    if not (tensor.is_floating_point() or tensor.is_complex()):
        return values(tensor)
    numbers = torch.view_as_real(tensor) if tensor.is_complex() else tensor
    return joined(shortest(number, tensor.dtype) for number in numbers.flatten().tolist())


def tensor(spec: Input) -> str:
    text = f"{spec.dtype}[{joined(spec.sizes)}]"
    if spec.strides not in (None, row_major(spec.sizes)):
        text += f":{joined(spec.strides or ())}"
    if spec.offset:
        text += f"+{spec.offset}"
    if spec.values:
        return f"{text}={joined(v if isinstance(v, float) else int(v) for v in spec.values)}"
    return text if spec.pool == "plain" else f"{text}~{spec.pool}"


def argument(value: object) -> str:
    match value:
        case Input():
            return tensor(value)
        case list():
            return f"({';'.join(map(argument, value))})"
        case torch.dtype():
            return DTYPE_NAMES[value]
        case torch.device():
            return "device"
        case complex():
            return f"{value.real},{value.imag}"
    return str(value).removeprefix("torch.")


def arguments(sample: dict[str, object]) -> str:
    return " ".join(map(argument, sample.values()))


def with_dittos(lines: Iterable[str], *, undo: bool = False) -> Iterator[str]:
    """Writes a ditto mark for each list of elements that repeats the one in its place above."""
    above: dict[int, str] = {}
    for line in lines:
        call, arrow, outcome = line.partition(" -> ")
        parts = ELEMENTS.split(outcome)
        for place in range(1, len(parts), 2):
            if undo and parts[place] == DITTO:
                parts[place] = above[place]
            elif not undo and parts[place] == above.get(place):
                parts[place] = DITTO
            else:
                above[place] = parts[place]
        yield call + arrow + "".join(parts)


def first_difference(saved: str, fresh: str) -> str | None:
    """Compares recordings, allowing for floats that round differently on another CPU."""
    old, new = (list(with_dittos(text.splitlines(), undo=True)) for text in (saved, fresh))
    for a, b in zip([*old, "the end"], [*new, "the end"], strict=False):
        if a != b and not lines_agree(a, b):
            return f"saved: {a}\nfresh: {b}"
    return None


def lines_agree(a: str, b: str) -> bool:
    if ELEMENTS.sub("", a) != ELEMENTS.sub("", b):
        return False
    tolerance = 2e-2 if "f16" in a else 1e-5
    old, new = (elements(line) for line in (a, b))
    return len(old) == len(new) and all(
        x == y or is_open(x) or is_open(y) or is_close(x, y, tolerance)
        for x, y in zip(old, new, strict=True)
    )


def elements(line: str) -> list[str]:
    items = ",".join(ELEMENTS.findall(line)).replace("^", "").replace("!", "").split(",")
    runs = (item.partition("*") for item in items)
    return [text for text, _, count in runs for _ in range(int(count or 1))]


def is_open(element: str) -> bool:
    """Returns whether an element at an edge has several right answers, which vary with the CPU."""
    return "|" in element or element == "?" or element.endswith("~")


def is_close(a: str, b: str, tolerance: float) -> bool:
    return math.isclose(float(a), float(b), rel_tol=tolerance, abs_tol=tolerance)
