"""What counts as right for a sample at an edge: PyTorch's result, or the one from `float64`."""

import contextlib
import itertools
import math
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor
from torch.autograd.graph import saved_tensors_hooks

from . import notation
from .declarations import Operator
from .edge_samples import inputs_of, is_pointwise
from .inputs import DTYPE_NAMES, Input
from .outcome import ERRORS, GRADIENT_ORDINAL, Sample, build, outcome, run
from .variations import changed

# The place in the pool of the first vector by which the second derivatives are multiplied.
SECOND_ORDINAL = 6
GRADIENT_DTYPES = {torch.float16, torch.float32, torch.float64, torch.complex64}
# The formulas are the same for every dtype, and this one has both a wider twin and few roundings.
SECOND_GRADIENT_DTYPES = {torch.float32}
ANYTHING = "?"


@dataclass
class Computed:
    results: list[Tensor]
    #: By their names in a recording, such as `d0` and `dd0`.
    gradients: dict[str, Tensor] = field(default_factory=dict)


def edge_outcome(operator: Operator, sample: Sample) -> str:
    try:
        own = compute(operator, sample)
    except ERRORS:
        return outcome(operator, sample)
    opinions = [own]
    if is_pointwise(operator):
        # Strided operands take PyTorch's scalar loops, which may disagree with its vector ones.
        opinions.append(compute(operator, changed(sample, Input.with_gaps), nudge=True))
    opinions.append(compute(operator, sample, widened))
    pools = {x.pool for x in inputs_of(sample)}
    mark = "" if is_pointwise(operator) else "^"

    words = []
    for results in zip(*(opinion.results for opinion in opinions), strict=True):
        dtype = results[0].dtype
        rules = Rules(dtype, results[-1].dtype != dtype, is_pointwise(operator), pools)
        texts = [rules.value(numbers) for numbers in zip(*map(parts, results), strict=True)]
        spec = Input(tuple(results[0].shape), DTYPE_NAMES[dtype])
        words.append(f"{notation.tensor(spec)}={mark}{with_runs(texts)}")
    for name, gradient in own.gradients.items():
        # Whether a step overflows depends on the formula, and only a wider dtype can judge that.
        if gradient.dtype == torch.float64 and "powers" not in pools:
            continue
        gradients = [opinion.gradients.get(name, gradient) for opinion in opinions]
        write = second_gradient if name.startswith("dd") or "backward" in operator.name else either
        texts = [write(xs, gradient.dtype) for xs in zip(*map(parts, gradients), strict=True)]
        words.append(f"{name}={mark}{with_runs(texts)}")
    return " ".join(words)


@dataclass
class Rules:
    """What is asked of the elements of one result."""

    dtype: torch.dtype
    has_wider_twin: bool
    is_pointwise: bool
    pools: set[str]

    def value(self, numbers: Sequence[float]) -> str:
        """Writes one element, given PyTorch's answers with the one from `float64` last."""
        own = numbers[0]
        if isinstance(own, int):
            return "|".join(dict.fromkeys(str(int(number)) for number in numbers))
        if not (math.isfinite(own) or self.has_wider_twin or self.is_pointwise):
            return ANYTHING
        is_unanimous = all(repr(number) == repr(own) for number in numbers)
        if is_unanimous and math.isfinite(own) and self.must_be_exact(own):
            return notation.shortest(own, self.dtype) + "!"
        return either(numbers, self.dtype)

    def must_be_exact(self, number: float) -> bool:
        if number == 0:
            # The order of a sum, or of a search among equal elements, decides the sign of a zero.
            return self.is_pointwise or self.pools == {"edges"}
        if self.has_wider_twin:
            return self.is_pointwise or "powers" in self.pools
        # With nothing to check it against, only a number of few bits is known not to be rounded.
        return "powers" in self.pools and math.frexp(number)[0] * 2**12 % 1 == 0


def compute(
    operator: Operator,
    sample: Sample,
    convert: Callable[[Tensor], Tensor] | None = None,
    nudge: bool = False,
) -> Computed:
    """Makes the call, on tensors that have passed through `convert`, and differentiates it."""
    computed = Computed(run(operator, build(sample, convert)[0]))
    dtypes = [x.dtype for x in build(sample)[1]]
    inexact = [n for n, dtype in enumerate(dtypes) if dtype.is_floating_point or dtype.is_complex]
    if not inexact or any(dtypes[n] not in GRADIENT_DTYPES for n in inexact):
        return computed
    if operator.schema.endswith("-> ()"):
        return computed
    # Some arguments, such as the weights of classes, may not require grad.
    for chosen in (inexact, inexact[:1]):
        arguments, tensors = build(sample, convert)
        leaves = {n: tensors[n].requires_grad_() for n in chosen}
        # PyTorch may lack either derivative.
        with contextlib.suppress(RuntimeError):
            if "!" in operator.schema:
                arguments["self"] = arguments["self"].clone()
            with saved_tensors_hooks(nudged if nudge else Tensor.detach, lambda x: x):
                results = run(operator, arguments)
            if not any(result.requires_grad for result in results):
                break
            first = differentiate(dict(enumerate(results)), GRADIENT_ORDINAL, leaves)
            computed.gradients |= {f"d{n}": gradient for n, gradient in first.items()}
            if dtypes[chosen[0]] in SECOND_GRADIENT_DTYPES:
                second = differentiate(first, SECOND_ORDINAL, leaves)
                computed.gradients |= {f"dd{n}": gradient for n, gradient in second.items()}
        if computed.gradients:
            break
    return computed


def nudged(saved: Tensor) -> Tensor:
    """Rounds a saved result another way, to show how much a gradient such as `1 - y * y` moves."""
    if saved.is_leaf or not saved.is_floating_point():
        return saved.detach()
    return saved.detach() * (1 - torch.finfo(saved.dtype).eps)


def widened(x: Tensor) -> Tensor:
    if x.is_complex():
        return x.to(torch.complex128)
    return x.double() if x.is_floating_point() else x


def differentiate(
    outputs: dict[int, Tensor], ordinal: int, leaves: dict[int, Tensor]
) -> dict[int, Tensor]:
    """Returns the gradients of the leaves, given a `plain` gradient of each output."""
    outputs = {n: output for n, output in outputs.items() if output.requires_grad}
    if not outputs:
        return {n: torch.zeros_like(leaf) for n, leaf in leaves.items()}
    weights = [
        Input(tuple(output.shape), DTYPE_NAMES[output.dtype]).build(ordinal + n)
        for n, output in outputs.items()
    ]
    with warnings.catch_warnings(action="ignore"):
        found = torch.autograd.grad(
            [*outputs.values()],
            [*leaves.values()],
            weights,
            create_graph=True,
            materialize_grads=True,
        )
    return dict(zip(leaves, found, strict=True))


def parts(x: Tensor) -> list[float]:
    """Returns the elements in row-major order, a complex one as two numbers."""
    x = x.detach().clone()
    if x.is_complex():
        x = torch.view_as_real(x)
    return (x if x.is_floating_point() else x.long()).flatten().tolist()


def second_gradient(numbers: Sequence[float], dtype: torch.dtype) -> str:
    # PyTorch leaves the gradient open where a function, here the first gradient, has none.
    if math.isnan(numbers[0]):
        return ANYTHING
    # In the tail of an activation, PyTorch's formulas cancel terms this small even in `float64`.
    is_lost = all(abs(number) < sys.float_info.epsilon for number in numbers)
    return either(numbers, dtype) + "~" * is_lost


def either(numbers: Sequence[float], dtype: torch.dtype) -> str:
    """Writes the answers that differ by more than a few roundings, with the most accurate last."""
    eps = torch.finfo(dtype).eps
    tolerance = eps / 2 if dtype.itemsize == 2 else 2 * eps
    kept: list[float] = []
    for number in reversed([notation.rounded(number, dtype) for number in numbers]):
        if not any(is_near(number, other, tolerance) for other in kept):
            kept.insert(0, number)
    return "|".join(notation.shortest(number + 0.0, dtype) for number in kept)


def is_near(a: float, b: float, tolerance: float) -> bool:
    return math.isclose(a, b, rel_tol=tolerance) or (math.isnan(a) and math.isnan(b))


def with_runs(texts: list[str]) -> str:
    """Joins elements, and writes three zeros in a row as `0*3`."""
    runs = ((text, len(list(same))) for text, same in itertools.groupby(texts))
    return ",".join(text if count == 1 else f"{text}*{count}" for text, count in runs)
