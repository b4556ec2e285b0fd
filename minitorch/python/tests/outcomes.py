"""Making one call in either library, and finding the first way in which two outcomes differ."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import torch
from operators.inputs import DTYPE_NAMES, Input
from operators.outcome import ERRORS, GRADIENT_DTYPES, GRADIENT_ORDINAL, Sample

import minitorch

TOLERANCES = {"bfloat16": 2e-2, "float16": 3e-3, "float32": 1e-5, "complex64": 1e-5}
Call = Callable[[Any, dict[str, Any]], Any]


@dataclass
class Outcome:
    error: Exception | None = None
    inputs: list[Any] = field(default_factory=list)
    returned: Any = None
    is_random: bool = False

    @property
    def results(self) -> list[Any]:
        if self.returned is None:
            return []
        if isinstance(self.returned, bool):
            return [torch.tensor(self.returned)]
        return list(self.returned) if isinstance(self.returned, tuple | list) else [self.returned]


@dataclass(frozen=True)
class Mismatch:
    aspect: str
    details: str


def name_of(dtype: object) -> str:
    return str(dtype).removeprefix("torch.")


def build(library: Any, x: Input, ordinal: int) -> Any:
    """Goes through lists, so that a fault in sharing memory cannot hide one in an operator."""
    theirs = x.build(ordinal)
    if library is torch:
        return theirs
    count = theirs.untyped_storage().nbytes() // theirs.element_size()
    elements = theirs.as_strided([count], [1], 0).tolist()
    flat = minitorch.tensor(elements, dtype=getattr(minitorch, name_of(theirs.dtype)))
    return flat.as_strided(x.sizes, theirs.stride(), x.offset).detach()


def run(library: Any, call: Call, sample: Sample, leaves: tuple[int, ...] = ()) -> Outcome:
    """Calls with the sample's arguments, of whose tensors those numbered in `leaves` require grad."""
    outcome = Outcome()

    def built(value: object) -> Any:
        if isinstance(value, Input):
            place = len(outcome.inputs)
            outcome.inputs.append(build(library, value, place).requires_grad_(place in leaves))
            return outcome.inputs[-1]
        if isinstance(value, torch.dtype | torch.memory_format):
            return getattr(library, name_of(value))
        if isinstance(value, torch.device):
            return library.device(value.type)
        return list(map(built, value)) if isinstance(value, list) else value

    arguments = {name: built(value) for name, value in sample.items()}
    library.manual_seed(3)
    before = torch.get_rng_state()
    try:
        outcome.returned = call(library, arguments)
    except (*ERRORS, ZeroDivisionError, AssertionError) as error:
        outcome.error = error
    outcome.is_random = not torch.equal(before, torch.get_rng_state())
    return outcome


def compare(call: Call, sample: Sample, *, has_elements: bool, writes: bool) -> Mismatch | None:
    theirs, ours = run(torch, call, sample), run(minitorch, call, sample)
    if theirs.error or ours.error:
        kinds = [type(it.error) for it in (theirs, ours)]
        aspect = "error" if theirs.error and ours.error else "refused" if ours.error else "accepted"
        errors = f"expected {theirs.error!r}, got {ours.error!r}"
        return None if kinds[0] is kinds[1] else Mismatch(aspect, errors)
    if facts(theirs) != facts(ours):
        return Mismatch("type", f"expected {facts(theirs)}, got {facts(ours)}")

    tolerance = tolerance_of(theirs)
    if has_elements:
        tensors = [[*it.results, *it.inputs] for it in (theirs, ours)]
        for expected, got in zip(*tensors, strict=True):
            if details := difference(expected, got, tolerance):
                return Mismatch("elements", details)
    has_out = "out" in sample or list(sample)[-2:] == ["values", "indices"]
    if has_elements and theirs.results and not theirs.is_random and not has_out:
        details = gradient_difference(on_a_copy(call) if writes else call, sample, theirs)
        if details:
            return Mismatch("gradient", details)
    if layouts(theirs) != layouts(ours):
        return Mismatch("layout", f"expected {layouts(theirs)}, got {layouts(ours)}")
    if identities(theirs) != identities(ours):
        return Mismatch("identity", f"expected {identities(theirs)}, got {identities(ours)}")
    return None


def identities(outcome: Outcome) -> list[list[bool]]:
    """Returns for each result which of the inputs it is."""
    return [[x is y for y in outcome.inputs] for x in outcome.results]


def facts(outcome: Outcome) -> list[object]:
    """Returns the names of the results, if they have any, and each one's dtype and sizes."""
    names = [name for name in ("values", "indices") if isinstance(outcome.returned, tuple)]
    names = [name for name in names if hasattr(outcome.returned, name)]
    is_bool = isinstance(outcome.returned, bool)
    return [is_bool, names, *((name_of(x.dtype), tuple(x.shape)) for x in outcome.results)]


def layouts(outcome: Outcome) -> list[object]:
    """Returns for each result the strides that matter, and where in which input it starts."""

    def start_within(x: Any, y: Any) -> int | None:
        distance = x.data_ptr() - y.data_ptr()
        last = sum((n - 1) * step for n, step in zip(y.shape, y.stride(), strict=True))
        return distance if y.numel() and 0 <= distance < (last + 1) * y.element_size() else None

    return [
        (
            [step for n, step in zip(x.shape, x.stride(), strict=True) if n > 1],
            [start_within(x, y) for y in outcome.inputs],
        )
        for x in outcome.results
        if x.numel()
    ]


def tolerance_of(outcome: Outcome) -> float:
    """The least precise dtype of the call decides. Integer operands may pass through `float32`."""
    dtypes = [x.dtype for x in (*outcome.inputs, *outcome.results)]
    inexact = [dtype.is_floating_point or dtype.is_complex for dtype in dtypes]
    least = 1e-11 if inexact and inexact[0] else 1e-5
    return max([least, *(TOLERANCES.get(name_of(dtype), 0) for dtype in dtypes)])


def difference(expected: Any, got: Any, tolerance: float) -> str | None:
    a, b = expected.flatten().tolist(), got.flatten().tolist()
    if a == b:
        return None
    if expected.is_floating_point() or expected.is_complex():
        # A sum of large terms may be small, so the slack follows the largest element.
        scale = max((abs(x) for x in a if math.isfinite(abs(x))), default=0)
        if np.allclose(b, a, tolerance, tolerance * min(max(scale, 1), 8), equal_nan=True):
            return None
    return f"expected {a[:12]}, got {b[:12]}"


def on_a_copy(call: Call) -> Call:
    """A leaf may not be written to, but its clone may."""
    return lambda library, arguments: call(library, arguments | {"self": arguments["self"].clone()})


def gradient_difference(call: Call, sample: Sample, plain: Outcome) -> str | None:
    inexact = [n for n, x in enumerate(plain.inputs) if x.is_floating_point() or x.is_complex()]
    if not inexact or any(
        DTYPE_NAMES[plain.inputs[n].dtype] not in GRADIENT_DTYPES for n in inexact
    ):
        return None
    # Some arguments, such as the weights of classes, may not require grad.
    for leaves in (tuple(inexact), tuple(inexact[:1])):
        try:
            expected = gradients(torch, call, sample, leaves)
        except RuntimeError:
            continue
        try:
            got = gradients(minitorch, call, sample, leaves)
        except ERRORS as error:
            return repr(error)
        pairs = zip(expected, got, strict=True)
        return next(filter(None, (difference(a, b, tolerance_of(plain)) for a, b in pairs)), None)
    return None


def gradients(library: Any, call: Call, sample: Sample, leaves: tuple[int, ...]) -> list[Any]:
    outcome = run(library, call, sample, leaves)
    if outcome.error:
        raise outcome.error
    for n, result in enumerate(outcome.results):
        if result.requires_grad:
            dtype = DTYPE_NAMES[getattr(torch, name_of(result.dtype))]
            weights = build(library, Input(tuple(result.shape), dtype), GRADIENT_ORDINAL + n)
            result.backward(weights, retain_graph=True)
    inputs = (outcome.inputs[n] for n in leaves)
    return [library.zeros_like(x) if x.grad is None else x.grad for x in inputs]
