"""Multi-head attention. `functional` exports it."""

from __future__ import annotations

import math

import minitorch as torch
from minitorch import Tensor
from minitorch.overrides import _overridable

from ._common import aten


@_overridable
def multi_head_attention_forward(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    embed_dim_to_check: int,
    num_heads: int,
    in_proj_weight: Tensor | None,
    in_proj_bias: Tensor | None,
    bias_k: Tensor | None,
    bias_v: Tensor | None,
    add_zero_attn: bool,
    dropout_p: float,
    out_proj_weight: Tensor,
    out_proj_bias: Tensor | None,
    training: bool = True,
    key_padding_mask: Tensor | None = None,
    need_weights: bool = True,
    attn_mask: Tensor | None = None,
    use_separate_proj_weight: bool = False,
    q_proj_weight: Tensor | None = None,
    k_proj_weight: Tensor | None = None,
    v_proj_weight: Tensor | None = None,
    static_k: Tensor | None = None,
    static_v: Tensor | None = None,
    average_attn_weights: bool = True,
    is_causal: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Computes `MultiheadAttention` from its parameters, for `[steps, n, e]` or `[steps, e]`.

    Returns the output, and the attention weights if `need_weights`. A `bool` mask is true where a
    query may *not* look, which is the opposite of the rule of `scaled_dot_product_attention`.
    """
    _check_operands(query, key, value, embed_dim_to_check, num_heads)
    _check_mask_ranks(query, attn_mask, key_padding_mask)
    if is_causal and attn_mask is None:
        raise RuntimeError(
            "multi-head attention: `is_causal` only says that attn_mask is causal, and there is "
            "none.\nPass the mask of `Transformer.generate_square_subsequent_mask`."
        )
    is_causal = is_causal and key_padding_mask is None and not need_weights
    is_batched = query.dim() == 3

    separate = (q_proj_weight, k_proj_weight, v_proj_weight)
    matrices = separate if use_separate_proj_weight else _thirds(in_proj_weight)
    projections = zip((query, key, value), matrices, _thirds(in_proj_bias), strict=True)
    q, k, v = (_to_heads(_project(*it), num_heads) for it in projections)
    k = k if static_k is None else _static_heads(static_k, q)
    v = v if static_v is None else _static_heads(static_v, q)
    mask = _merged_mask(None if is_causal else attn_mask, key_padding_mask, q, k, is_batched)

    if bias_k is not None or bias_v is not None:
        _require(static_k is None and static_v is None, "static keys and values take no bias.")
        _require(bias_k is not None and bias_v is not None, "got only one of bias_k and bias_v.")
        k, v, mask = _one_step_more(k, bias_k), _one_step_more(v, bias_v), _one_key_more(mask)
    if add_zero_attn:
        k, v, mask = _one_step_more(k, None), _one_step_more(v, None), _one_key_more(mask)

    p = dropout_p if training else 0.0
    weights = None
    if need_weights:
        scores = (q / math.sqrt(q.size(-1))) @ k.mT
        weights = aten.dropout((scores if mask is None else scores + mask).softmax(-1), p, True)
        heads = weights @ v
        weights = weights.mean(1) if average_attn_weights else weights
    else:
        heads = aten.scaled_dot_product_attention(q, k, v, mask, p, is_causal)
    output = aten.linear(heads.permute(2, 0, 1, 3).flatten(2), out_proj_weight, out_proj_bias)
    if is_batched:
        return output, weights
    return output.squeeze(1), None if weights is None else weights.squeeze(0)


def _require(condition: bool, problem: str) -> None:
    if not condition:
        # The type is PyTorch's.
        raise AssertionError(f"multi-head attention: {problem}")


def _check_operands(query: Tensor, key: Tensor, value: Tensor, width: int, heads: int) -> None:
    ranks_fit = query.dim() in (2, 3) and key.dim() == value.dim() == query.dim()
    if not (ranks_fit and query.size(-1) == width and key.shape[:-1] == value.shape[:-1]):
        raise AssertionError(
            f"multi-head attention: got a query {list(query.shape)}, a key {list(key.shape)} and "
            f"a value {list(value.shape)}.\nExpected [l, n, {width}], [s, n, kdim] and "
            "[s, n, vdim], or all three without n."
        )
    if key.shape[1:-1] != query.shape[1:-1]:
        raise RuntimeError(
            f"multi-head attention: got {query.size(1)} sequences of queries, and {key.size(1)} "
            "of keys.\nExpected the same number. If the batch comes first, set `batch_first`."
        )
    _require(width % heads == 0, f"{heads} heads cannot share a width of {width} evenly.")


def _check_mask_ranks(query: Tensor, attn_mask: Tensor | None, padding: Tensor | None) -> None:
    for name, mask, ranks in [
        ("attn_mask", attn_mask, [2, 3]),
        ("key_padding_mask", padding, [query.dim() - 1]),
    ]:
        if mask is not None:
            is_valid = mask.dim() in ranks and (
                mask.dtype == torch.bool or mask.is_floating_point()
            )
            _require(
                is_valid,
                f"{name} is {mask.dtype} {list(mask.shape)}.\nExpected bool or a floating-point "
                f"dtype, and {' or '.join(map(str, ranks))} dimensions.",
            )


def _thirds(packed: Tensor | None) -> tuple[Tensor | None, ...]:
    """Splits a weight or a bias into the parts for the query, the key and the value."""
    return (None, None, None) if packed is None else tuple(packed.chunk(3))


def _project(x: Tensor, weight: Tensor | None, bias: Tensor | None) -> Tensor:
    _require(weight is not None, "the weight of a projection is None.")
    return aten.linear(x, weight, bias)


def _to_heads(x: Tensor, heads: int) -> Tensor:
    """Turns `[steps, n, e]` or `[steps, e]` into `[n, heads, steps, e / heads]`."""
    batch = x if x.dim() == 3 else x.unsqueeze(1)
    return batch.unflatten(2, (heads, x.size(-1) // heads)).permute(1, 2, 0, 3)


def _static_heads(static: Tensor, q: Tensor) -> Tensor:
    batch, heads, _, size = q.shape
    _require(
        static.dim() == 3 and (static.size(0), static.size(2)) == (batch * heads, size),
        f"a static key or value has sizes {list(static.shape)}.\n"
        f"Expected [{batch * heads}, s, {size}].",
    )
    return static.unflatten(0, (batch, heads))


def _one_step_more(x: Tensor, step: Tensor | None) -> Tensor:
    """Appends a learned step `[1, 1, e]`, or zeros, to each sequence of keys or values."""
    if step is None:
        return aten.constant_pad_nd(x, (0, 0, 0, 1))
    batch, heads, _, size = x.shape
    return torch.cat([x, step.reshape(heads, 1, size).expand(batch, -1, -1, -1)], dim=2)


def _one_key_more(mask: Tensor | None) -> Tensor | None:
    return None if mask is None else aten.constant_pad_nd(mask, (0, 1))


def _merged_mask(
    attn_mask: Tensor | None, padding: Tensor | None, q: Tensor, k: Tensor, is_batched: bool
) -> Tensor | None:
    """Returns what both masks add to the scores `[n, heads, queries, keys]`."""
    batch, heads, queries, _ = q.shape
    keys = k.size(2)
    merged = None
    if attn_mask is not None:
        if attn_mask.shape not in ((queries, keys), (batch * heads, queries, keys)):
            # The types are PyTorch's.
            kind = RuntimeError if is_batched or attn_mask.dim() == 2 else AssertionError
            raise kind(
                f"multi-head attention: attn_mask has sizes {list(attn_mask.shape)}.\n"
                f"Expected {[queries, keys]} or {[batch * heads, queries, keys]}."
            )
        merged = _additive(attn_mask, q.dtype)
        if merged.dim() == 3:
            merged = merged.unflatten(0, (batch, heads))
    if padding is not None:
        expected = [batch, keys] if is_batched else [keys]
        _require(
            list(padding.shape) == expected,
            f"key_padding_mask has sizes {list(padding.shape)}.\nExpected {expected}.",
        )
        padding = _additive(padding, q.dtype).reshape(batch, 1, 1, keys)
        merged = padding if merged is None else merged + padding
    return merged


def _additive(mask: Tensor, dtype: torch.dtype) -> Tensor:
    if mask.is_floating_point():
        return mask
    return torch.zeros_like(mask, dtype=dtype).masked_fill_(mask, -math.inf)
