"""Distances, and losses that ask for a margin. `functional` exports these."""

from __future__ import annotations

from collections.abc import Callable

from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import aten
from ._reduction import applied, chosen, get_enum


@_overridable
def pairwise_distance(
    x1: Tensor, x2: Tensor, p: float = 2.0, eps: float = 1e-6, keepdim: bool = False
) -> Tensor:
    """The `p`-norm of `x1 - x2 + eps` along the last dimension."""
    return aten.pairwise_distance(x1, x2, p, eps, keepdim)


@_overridable
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between the vectors along `dim`."""
    return aten.cosine_similarity(x1, x2, dim, eps)


@_overridable
def soft_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """`log(1 + exp(-target * input))`, for targets of 1 and -1."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.soft_margin_loss(input, target, get_enum(reduction))


@_overridable
def hinge_embedding_loss(
    input: Tensor,
    target: Tensor,
    margin: float = 1.0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks a distance to be 0 for a target of 1, and at least `margin` for one of -1."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.hinge_embedding_loss(input, target, margin, get_enum(reduction))


@_overridable
def margin_ranking_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks `input1` to lead by `margin` for a target of 1, and `input2` for one of -1."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.margin_ranking_loss(input1, input2, target, margin, get_enum(reduction))


@_overridable
def cosine_embedding_loss(
    input1: Tensor,
    input2: Tensor,
    target: Tensor,
    margin: float = 0,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks a cosine to be 1 for a target of 1, and at most `margin` for one of -1."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.cosine_embedding_loss(input1, input2, target, margin, get_enum(reduction))


@_overridable
def multi_margin_loss(
    input: Tensor,
    target: Tensor,
    p: int = 1,
    margin: float = 1.0,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks the score of the target's class to lead each other score by `margin`."""
    reduction = chosen(size_average, reduce, reduction)
    _check_multi_margin(p, weight)
    return aten.multi_margin_loss(input, target, p, margin, weight, get_enum(reduction))


def _check_multi_margin(p: int, weight: Tensor | None) -> None:
    if p not in (1, 2):
        raise ValueError(f"multi_margin_loss: p is {p}.\nExpected 1 or 2.")
    if weight is not None and weight.dim() != 1:
        raise ValueError(
            f"multi_margin_loss: the weight has sizes {list(weight.shape)}.\n"
            "Expected a vector, with an element for each class."
        )


@_overridable
def multilabel_margin_loss(
    input: Tensor,
    target: Tensor,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks each listed class to lead each other class by 1. A -1 ends a row's list."""
    reduction = chosen(size_average, reduce, reduction)
    return aten.multilabel_margin_loss(input, target, get_enum(reduction))


@_overridable
def multilabel_soft_margin_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """The binary cross-entropy of each class's score, averaged over the classes."""
    reduction = chosen(size_average, reduce, reduction)
    log_likelihoods = target * aten.log_sigmoid(input) + (1 - target) * aten.log_sigmoid(-input)
    if weight is not None:
        log_likelihoods = log_likelihoods * weight
    return applied(-log_likelihoods.mean(-1), reduction)


@_overridable
def triplet_margin_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    margin: float = 1.0,
    p: float = 2,
    eps: float = 1e-6,
    swap: bool = False,
    size_average: bool | None = None,
    reduce: bool | None = None,
    reduction: str = "mean",
) -> Tensor:
    """Asks `positive` to be nearer to the anchor than `negative` is, by `margin`."""
    reduction = chosen(size_average, reduce, reduction)
    _check_margin(margin)
    return aten.triplet_margin_loss(
        anchor, positive, negative, margin, p, eps, swap, get_enum(reduction)
    )


@_overridable
def triplet_margin_with_distance_loss(
    anchor: Tensor,
    positive: Tensor,
    negative: Tensor,
    *,
    distance_function: Callable[[Tensor, Tensor], Tensor] | None = None,
    margin: float = 1.0,
    swap: bool = False,
    reduction: str = "mean",
) -> Tensor:
    """Like `triplet_margin_loss`, with any distance."""
    _check_margin(margin)
    sizes = [list(it.shape) for it in (anchor, positive, negative)]
    if len(set(map(len, sizes))) > 1:
        raise RuntimeError(
            f"triplet_margin_with_distance_loss: got sizes {sizes}.\n"
            "Expected the same number of dimensions in each."
        )
    distance = pairwise_distance if distance_function is None else distance_function
    near = distance(anchor, positive)
    far = distance(anchor, negative)
    if swap:
        far = far.minimum(distance(positive, negative))
    return applied((margin + near - far).clamp_min(0), reduction)


def _check_margin(margin: float) -> None:
    if margin <= 0:
        raise ValueError(f"a triplet loss got a margin of {margin}.\nExpected a number above 0.")
