"""More functions whose Python signature is not a schema's: joins, products and distinct values.

As in `_functional.py`, each only rearranges its arguments. Their operators are in the long tail.
"""

# mypy: disable-error-code="misc, no-any-return"

import string
from collections.abc import Sequence
from types import EllipsisType
from typing import Any

from ._C import Tensor, memory_format
from ._extend import extends_tensor
from .ops import aten
from .overrides import _overridable

__all__ = [
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "block_diag",
    "cartesian_prod",
    "cdist",
    "einsum",
    "meshgrid",
    "qr",
    "resize_as_",
    "tensordot",
    "unique",
    "unique_consecutive",
]

# In the order of the numbers that the operator has for them.
COMPUTE_MODES = [
    "use_mm_for_euclid_dist_if_necessary",
    "use_mm_for_euclid_dist",
    "donot_use_mm_for_euclid_dist",
]
LETTERS = string.ascii_uppercase + string.ascii_lowercase


def unwrapped(arguments: Sequence[Any]) -> Any:
    """Lets a caller pass tensors one by one, or in one list."""
    is_wrapped = len(arguments) == 1 and isinstance(arguments[0], list | tuple)
    return arguments[0] if is_wrapped else arguments


@_overridable
def atleast_1d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Gives each tensor at least one dimension. Several tensors give a tuple."""
    return aten.atleast_1d(tensors[0] if len(tensors) == 1 else tensors)


@_overridable
def atleast_2d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Gives each tensor at least two dimensions. Several tensors give a tuple."""
    return aten.atleast_2d(tensors[0] if len(tensors) == 1 else tensors)


@_overridable
def atleast_3d(*tensors: Tensor | Sequence[Tensor]) -> Any:
    """Gives each tensor at least three dimensions. Several tensors give a tuple."""
    return aten.atleast_3d(tensors[0] if len(tensors) == 1 else tensors)


@_overridable
def block_diag(*tensors: Tensor) -> Tensor:
    """Returns a matrix with these matrices along its diagonal, and zeros elsewhere."""
    return aten.block_diag(tensors)


@_overridable
def cartesian_prod(*tensors: Tensor) -> Tensor:
    """Returns a row for each way to take one element from every vector."""
    return aten.cartesian_prod(tensors)


@_overridable
def meshgrid(
    *tensors: Tensor | Sequence[Tensor], indexing: str | None = None
) -> tuple[Tensor, ...]:
    """Expands each vector to a grid. With "xy", the first two dimensions are swapped."""
    return aten.meshgrid(unwrapped(tensors), indexing="ij" if indexing is None else indexing)


@_overridable
def resize_as_(
    input: Tensor, the_template: Tensor, *, memory_format: memory_format | None = None
) -> Tensor:
    """Gives `input` the sizes of `the_template`, in place."""
    return aten.resize_as_(input, the_template, memory_format=memory_format)


@_overridable
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0, compute_mode: str = COMPUTE_MODES[0]) -> Tensor:
    """Computes the `p`-norm distance from each row of `x1` to each row of `x2`."""
    if compute_mode not in COMPUTE_MODES:
        raise ValueError(
            f"cdist: `compute_mode` is {compute_mode!r}.\nExpected one of {COMPUTE_MODES}."
        )
    return aten.cdist(x1, x2, p, COMPUTE_MODES.index(compute_mode))


@_overridable
def qr(input: Tensor, some: bool = True) -> Any:
    """The older spelling of `linalg.qr`. Without `some`, `Q` is square."""
    return aten.linalg_qr(input, "reduced" if some else "complete")


def term(numbers: Sequence[int | EllipsisType]) -> str:
    """Writes a list such as `[0, ..., 1]` as a term of an equation."""
    letters = []
    for number in numbers:
        if number is Ellipsis:
            letters.append("...")
        elif isinstance(number, int) and 0 <= number < len(LETTERS):
            letters.append(LETTERS[number])
        else:
            raise ValueError(f"einsum: got the label {number!r}.\nExpected 0 to 51, or `...`.")
    return "".join(letters)


@_overridable
def einsum(*args: Any) -> Tensor:
    """Evaluates `einsum("ij,jk->ik", a, b)`, or the same as `einsum(a, [0, 1], b, [1, 2], [0, 2])`.

    The operands are multiplied from left to right.
    """
    if len(args) < 2:
        raise ValueError("einsum: got no operand.\nExpected an equation and at least one tensor.")
    if not isinstance(args[0], Tensor):
        return aten.einsum(args[0], unwrapped(args[1:]))
    equation = ",".join(map(term, args[1::2]))
    if len(args) % 2 == 1:
        equation += f"->{term(args[-1])}"
    return aten.einsum(equation, args[:-1:2])


@_overridable
def tensordot(
    a: Tensor,
    b: Tensor,
    dims: int | Sequence[Sequence[int]] | Tensor = 2,
    out: Tensor | None = None,
) -> Tensor:
    """Multiplies, and sums over the last `dims` dimensions of `a` and the first of `b`.

    `dims` may also be two lists, of the dimensions of `a` and of those of `b`.
    """
    if isinstance(dims, Tensor):
        dims = dims.tolist() if dims.numel() > 1 else int(dims)
    if isinstance(dims, list | tuple) and len(dims) == 2:
        return aten.tensordot(a, b, dims[0], dims[1], out=out)
    if not isinstance(dims, int) or not 0 <= dims <= min(a.dim(), b.dim()):
        raise RuntimeError(
            f"tensordot: `dims` is {dims!r}, for sizes {[*a.shape]} and {[*b.shape]}.\n"
            "Expected a count of dimensions that both have, or two lists of dimensions."
        )
    return aten.tensordot(a, b, [*range(-dims, 0)], [*range(dims)], out=out)


def requested(results: tuple[Tensor, ...], return_inverse: bool, return_counts: bool) -> Any:
    values, inverse, counts = results
    extras = [inverse] * bool(return_inverse) + [counts] * bool(return_counts)
    return (values, *extras) if extras else values


@_overridable
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """Returns the distinct elements or slices in order, and perhaps their places and counts."""
    if dim is None:
        results = aten._unique2(input, sorted, return_inverse, return_counts)
    else:
        results = aten.unique_dim(input, dim, sorted, return_inverse, return_counts)
    return requested(results, return_inverse, return_counts)


@_overridable
def unique_consecutive(
    input: Tensor, return_inverse: bool = False, return_counts: bool = False, dim: int | None = None
) -> Any:
    """Like `unique`, but merges only neighbours that are equal, and does not sort."""
    results = aten.unique_consecutive(input, return_inverse, return_counts, dim)
    return requested(results, return_inverse, return_counts)


@extends_tensor
class ShapeSpellings:
    qr = qr
    unique = unique
    unique_consecutive = unique_consecutive

    @property
    def H(self: Tensor) -> Tensor:
        return aten.matrix_H(self)

    @property
    def mH(self: Tensor) -> Tensor:
        return aten.mH(self)
