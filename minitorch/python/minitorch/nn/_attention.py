"""Multi-head attention as a module."""

from __future__ import annotations

from minitorch import Tensor

from . import functional as F
from . import init
from ._common import Device, DType
from ._layers import Linear, unset_parameter
from ._module import Module


class NonDynamicallyQuantizableLinear(Linear):
    """A `Linear`, under the name that PyTorch's saved attention layers give it."""


class MultiheadAttention(Module):
    """Projects queries, keys and values, lets each head attend on its own, and mixes the heads.

    The inputs are `[steps, n, e]`, or `[n, steps, e]` with `batch_first`, or `[steps, e]`.
    """

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        add_bias_kv: bool = False,
        add_zero_attn: bool = False,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        is_positive = embed_dim > 0 and num_heads > 0
        if not is_positive or embed_dim % num_heads:
            # The types are PyTorch's.
            raise (AssertionError if is_positive else ValueError)(
                f"MultiheadAttention: embed_dim is {embed_dim}, and num_heads is {num_heads}.\n"
                "Expected positive numbers, of which the second divides the first."
            )
        self.embed_dim = embed_dim
        self.kdim = embed_dim if kdim is None else kdim
        self.vdim = embed_dim if vdim is None else vdim
        self.num_heads = num_heads
        self.head_dim = embed_dim // num_heads
        self.dropout = dropout
        self.add_zero_attn = add_zero_attn
        self.batch_first = batch_first
        # If all three inputs are equally wide, one matrix holds their three projections.
        self._qkv_same_embed_dim = is_packed = self.kdim == self.vdim == embed_dim

        for name, sizes, is_wanted in [
            ("in_proj_weight", (3 * embed_dim, embed_dim), is_packed),
            ("q_proj_weight", (embed_dim, embed_dim), not is_packed),
            ("k_proj_weight", (embed_dim, self.kdim), not is_packed),
            ("v_proj_weight", (embed_dim, self.vdim), not is_packed),
            ("in_proj_bias", (3 * embed_dim,), bias),
            ("bias_k", (1, 1, embed_dim), add_bias_kv),
            ("bias_v", (1, 1, embed_dim), add_bias_kv),
        ]:
            parameter = unset_parameter(sizes, device, dtype) if is_wanted else None
            self.register_parameter(name, parameter)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        weights = (self.in_proj_weight, self.q_proj_weight, self.k_proj_weight, self.v_proj_weight)
        for parameters, fill in [
            (weights, init.xavier_uniform_),
            ((self.in_proj_bias, self.out_proj.bias), init.zeros_),
            ((self.bias_k, self.bias_v), init.xavier_normal_),
        ]:
            for parameter in parameters:
                if parameter is not None:
                    fill(parameter)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        """Returns the output, and the attention weights if `need_weights`.

        A `bool` mask is true where a query may not look. Any other mask is added to the scores.
        """

        def swapped(x: Tensor) -> Tensor:
            return x.transpose(0, 1) if self.batch_first and x.dim() == 3 else x

        output, weights = F.multi_head_attention_forward(
            swapped(query),
            swapped(key),
            swapped(value),
            self.embed_dim,
            self.num_heads,
            self.in_proj_weight,
            self.in_proj_bias,
            self.bias_k,
            self.bias_v,
            self.add_zero_attn,
            self.dropout,
            self.out_proj.weight,
            self.out_proj.bias,
            training=self.training,
            key_padding_mask=key_padding_mask,
            need_weights=need_weights,
            attn_mask=attn_mask,
            use_separate_proj_weight=not self._qkv_same_embed_dim,
            q_proj_weight=self.q_proj_weight,
            k_proj_weight=self.k_proj_weight,
            v_proj_weight=self.v_proj_weight,
            average_attn_weights=average_attn_weights,
            is_causal=is_causal,
        )
        return swapped(output), weights
