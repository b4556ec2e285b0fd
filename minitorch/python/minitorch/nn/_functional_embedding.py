"""Looking up rows of a table. `functional` exports these."""

from __future__ import annotations

import minitorch as torch
from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import aten

_BAG_MODES = {"sum": 0, "mean": 1, "max": 2}


@_overridable
def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """Looks up a row of `weight` for each index. Row `padding_idx` gets no gradient.

    With `max_norm`, each of those rows that is longer is first scaled down, in `weight` itself.
    """
    row = -1 if padding_idx is None else _padding_row(padding_idx, len(weight))
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    # Only the long tail has the overload that takes these two.
    options = (scale_grad_by_freq, sparse) if scale_grad_by_freq or sparse else ()
    return aten.embedding(weight, input, row, *options)


def _padding_row(padding_idx: int, rows: int) -> int:
    if not -rows <= padding_idx < rows:
        # The type is PyTorch's.
        raise AssertionError(
            f"embedding: padding_idx is {padding_idx}.\nExpected one of the table's {rows} rows."
        )
    return padding_idx % rows


@_overridable
def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    """Takes the sum, mean or maximum of the rows that each bag of indices names.

    The bags are the rows of a matrix, or the parts of a vector that start at `offsets`.
    """
    _check_bags(input, weight, offsets, per_sample_weights)
    if mode not in _BAG_MODES or (mode == "max" and (scale_grad_by_freq or sparse)):
        raise ValueError(
            f"embedding_bag: the mode is {mode!r}.\n"
            "Expected 'sum' or 'mean', or 'max' without `scale_grad_by_freq` and `sparse`."
        )
    if per_sample_weights is not None:
        if mode != "sum":
            raise NotImplementedError(
                f"embedding_bag: the mode {mode!r} takes no per_sample_weights.\nUse 'sum'."
            )
        per_sample_weights = per_sample_weights.flatten()
    if offsets is None:
        offsets = torch.arange(input.size(0), device=input.device) * input.size(1)
        include_last_offset = False
    if max_norm is not None:
        aten.embedding_renorm_(weight.detach(), input, max_norm, norm_type)
    return aten.embedding_bag(
        weight,
        input.flatten(),
        offsets,
        scale_grad_by_freq,
        _BAG_MODES[mode],
        sparse,
        per_sample_weights,
        include_last_offset,
        padding_idx,
    )[0]


def _check_bags(
    input: Tensor, weight: Tensor, offsets: Tensor | None, per_sample_weights: Tensor | None
) -> None:
    if weight.dim() != 2:
        raise ValueError(
            f"embedding_bag: the table has sizes {list(weight.shape)}.\nExpected [rows, width]."
        )
    is_valid = input.dim() == 2 if offsets is None else input.dim() == offsets.dim() == 1
    if not is_valid:
        given = "no offsets" if offsets is None else f"offsets {list(offsets.shape)}"
        raise ValueError(
            f"embedding_bag: got indices {list(input.shape)} and {given}.\n"
            "Expected a matrix alone, or a vector of indices and a vector of offsets."
        )
    if per_sample_weights is not None and per_sample_weights.shape != input.shape:
        raise ValueError(
            f"embedding_bag: per_sample_weights has sizes {list(per_sample_weights.shape)}.\n"
            f"Expected those of the indices, {list(input.shape)}."
        )
