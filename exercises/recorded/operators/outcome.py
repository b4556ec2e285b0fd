"""What PyTorch makes of one sample: an error, or results and gradients."""

import itertools
import re
import warnings
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

from . import notation, pytorch
from .declarations import Operator
from .inputs import DTYPE_NAMES, Input

Sample = dict[str, object]

# Subclasses come first.
ERRORS = (NotImplementedError, IndexError, ValueError, TypeError, RuntimeError)
# Errors that only the elements reveal, so that Meta cannot.
FROM_ELEMENTS = re.compile(
    r"(index|Target) -?\d+ is out of bounds|INDICES element|out of range in self|ZeroDivision"
    r"|index out of range$"
)
# Errors that say the declaration is not PyTorch's, or a sample does not fit it.
NOT_A_CALL = re.compile(
    r"failed to match any schema|Expected a value of type|is missing value for|Unknown keyword"
    r"|expected at most \d+ argument|unexpected keyword argument|required positional argument"
)
GRADIENT_DTYPES = {"f32", "f64", "c128"}
# The place in the pool of the first result's gradient.
GRADIENT_ORDINAL = 3
# A random result of at least this many elements is described by its distribution.
LARGE = 1000


def outcome(operator: Operator, sample: Sample) -> str:
    arguments, tensors = build(sample)
    torch.manual_seed(0)
    generator_before = torch.get_rng_state()
    try:
        results = run(operator, arguments)
    except ERRORS as error:
        if NOT_A_CALL.search(str(error)):
            raise SystemExit(f"PyTorch cannot call {operator.schema}:\n{error}") from error
        kind = next(kind for kind in ERRORS if isinstance(error, kind))
        return kind.__name__ + (" from-elements" if FROM_ELEMENTS.search(str(error)) else "")

    if any(result.dtype not in DTYPE_NAMES for result in results):
        return "NotImplementedError"  # minitorch has no `complex32`.
    is_random = not torch.equal(generator_before, torch.get_rng_state())
    texts = []
    for result in results:
        if "empty" in operator.name:
            elements = ""
        elif is_random:
            elements = distribution(result)
        else:
            elements = "=" + notation.values(result)
        texts.append(layout(result, tensors) + elements)
    if not is_random and operator.variant != "out" and not operator.schema.endswith("-> ()"):
        texts += gradients(operator, sample)
    return " ".join(texts)


def build(
    sample: Sample, convert: Callable[[Tensor], Tensor] | None = None
) -> tuple[pytorch.Arguments, list[Tensor]]:
    """Returns the arguments, and the tensors among them in order."""
    tensors: list[Tensor] = []

    def built(value: object) -> object:
        if isinstance(value, Input):
            tensor = value.build(len(tensors))
            tensors.append(convert(tensor) if convert else tensor)
            return tensors[-1]
        return list(map(built, value)) if isinstance(value, list) else value

    return {name: built(value) for name, value in sample.items()}, tensors


def run(operator: Operator, arguments: pytorch.Arguments) -> list[Tensor]:
    with warnings.catch_warnings(action="ignore"):
        results: Any = pytorch.call(operator, arguments)
    if isinstance(results, bool):
        return [torch.tensor(results)]
    if results is None:
        # An operator that returns nothing is judged by the lists that it writes to.
        names = re.findall(r"!\)\[\] (\w+)", operator.schema)
        return [x for name in names for x in arguments[name]]
    return [results] if isinstance(results, Tensor) else [r for r in results if r is not None]


def layout(result: Tensor, inputs: list[Tensor]) -> str:
    is_view = any(result.untyped_storage() is x.untyped_storage() for x in inputs)
    offset = int(result.storage_offset()) if is_view else 0
    spec = Input(tuple(result.shape), DTYPE_NAMES[result.dtype], result.stride(), offset)
    return "&" * is_view + notation.tensor(spec)


def distribution(result: Tensor) -> str:
    """Writes pairs: a value, and the share of the elements that are no larger."""
    if result.numel() < LARGE:
        return ""
    parts = torch.view_as_real(result) if result.is_complex() else result
    ordered = parts.double().flatten().sort().values
    marks = {round(float(ordered[(len(ordered) - 1) * n // 8]) + 0.006, 2) for n in range(9)}
    pairs = ((mark, round(float((ordered <= mark).double().mean()), 3)) for mark in sorted(marks))
    return "%" + notation.joined(itertools.chain(*pairs))


def gradients(operator: Operator, sample: Sample) -> list[str]:
    """Writes `dN=elements` for each tensor N of the call that PyTorch can differentiate."""
    tensors = build(sample)[1]
    inexact = [n for n, x in enumerate(tensors) if x.is_floating_point() or x.is_complex()]
    if not inexact or any(DTYPE_NAMES[tensors[n].dtype] not in GRADIENT_DTYPES for n in inexact):
        return []
    # Some arguments, such as the weights of classes, may not require grad.
    for chosen in (inexact, inexact[:1]):
        try:
            found = backward(operator, sample, chosen)
        except RuntimeError:
            continue
        return [f"d{n}={notation.values(gradient)}" for n, gradient in found.items()]
    return []


def backward(operator: Operator, sample: Sample, chosen: list[int]) -> dict[int, Tensor]:
    arguments, tensors = build(sample)
    leaves = {n: tensors[n].requires_grad_() for n in chosen}
    if "!" in operator.schema:
        arguments["self"] = arguments["self"].clone()
    results = run(operator, arguments)
    if not any(result.is_floating_point() or result.is_complex() for result in results):
        return {}
    for n, result in enumerate(results):
        if result.requires_grad:
            weights = Input(tuple(result.shape), DTYPE_NAMES[result.dtype])
            with warnings.catch_warnings(action="ignore"):
                result.backward(weights.build(GRADIENT_ORDINAL + n), retain_graph=True)
    return {n: torch.zeros_like(x) if x.grad is None else x.grad for n, x in leaves.items()}
