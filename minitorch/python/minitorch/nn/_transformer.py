"""Stacks of Transformer layers, and the encoder and decoder together (Vaswani et al., 2017)."""

from __future__ import annotations

import copy
import math
from typing import Any

import minitorch as torch
from minitorch import Tensor, amp

from . import functional as F
from . import init
from ._common import Device, DType
from ._containers import ModuleList
from ._layers import LayerNorm
from ._module import Module
from ._transformer_layers import Activation, TransformerDecoderLayer, TransformerEncoderLayer


class _TransformerStack(Module):
    def __init__(self, layer: Module, num_layers: int, norm: Module | None) -> None:
        super().__init__()
        self.layers = ModuleList(copy.deepcopy(layer) for _ in range(num_layers))
        self.num_layers = num_layers
        self.norm = norm

    def _through_layers(self, x: Tensor, *args: Tensor, **masks: object) -> Tensor:
        for layer in self.layers:
            x = layer(x, *args, **masks)
        return x

    def _normalised(self, x: Tensor) -> Any:
        return x if self.norm is None else self.norm(x)


def _takes_nested_tensors(layer: Module) -> bool:
    """Returns whether PyTorch's fused kernel, which skips padding, can stand in for this layer."""
    if not isinstance(layer, TransformerEncoderLayer):
        return False
    attention = layer.self_attn
    is_usual = attention.batch_first and attention.in_proj_bias is not None and not layer.norm_first
    return bool(is_usual and layer.activation_relu_or_gelu and attention.num_heads % 2 == 0)


class TransformerEncoder(_TransformerStack):
    """Copies of one layer, which start from the same weights, and then an optional `norm`.

    With `enable_nested_tensor`, PyTorch's inference skips the padding at the end of each sequence,
    and leaves zeros there. We compute those positions, and then zero them in the same cases.
    """

    def __init__(
        self,
        encoder_layer: Module,
        num_layers: int,
        norm: Module | None = None,
        enable_nested_tensor: bool = True,
        mask_check: bool = True,
    ) -> None:
        super().__init__(encoder_layer, num_layers, norm)
        self.enable_nested_tensor = enable_nested_tensor
        self.use_nested_tensor = enable_nested_tensor and _takes_nested_tensors(encoder_layer)
        self.mask_check = mask_check

    def forward(
        self,
        src: Tensor,
        mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        is_causal: bool | None = None,
    ) -> Any:
        x = self._through_layers(
            src, src_mask=mask, src_key_padding_mask=src_key_padding_mask, is_causal=bool(is_causal)
        )
        if mask is None and src_key_padding_mask is not None and self._zeroes_padding(x):
            is_padding = src_key_padding_mask != 0
            if self.mask_check:
                is_all_at_the_end = (is_padding[:, :-1] <= is_padding[:, 1:]).all()
                is_padding = is_padding & is_all_at_the_end
            x = x.masked_fill(is_padding.unsqueeze(2), 0)
        return self._normalised(x)

    def _zeroes_padding(self, output: Tensor) -> bool:
        is_inference = not (self.layers[0].training or output.requires_grad)
        is_cast = output.is_cuda and amp._is_casting(output.device)
        return self.use_nested_tensor and is_inference and output.dim() == 3 and not is_cast


class TransformerDecoder(_TransformerStack):
    """Copies of one layer, which start from the same weights, and then an optional `norm`."""

    def __init__(self, decoder_layer: Module, num_layers: int, norm: Module | None = None) -> None:
        super().__init__(decoder_layer, num_layers, norm)

    def forward(
        self,
        tgt: Tensor,
        memory: Tensor,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        x = self._through_layers(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=bool(tgt_is_causal),
            memory_is_causal=memory_is_causal,
        )
        return self._normalised(x)


class Transformer(Module):
    """An encoder that reads `src`, and a decoder that reads `tgt` and the encoder's output."""

    def __init__(
        self,
        d_model: int = 512,
        nhead: int = 8,
        num_encoder_layers: int = 6,
        num_decoder_layers: int = 6,
        dim_feedforward: int = 2048,
        dropout: float = 0.1,
        activation: Activation = F.relu,
        custom_encoder: Any = None,
        custom_decoder: Any = None,
        layer_norm_eps: float = 1e-5,
        batch_first: bool = False,
        norm_first: bool = False,
        bias: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.d_model = d_model
        self.nhead = nhead
        self.batch_first = batch_first

        def layer(kind: type[Module]) -> Module:
            options = (dropout, activation, layer_norm_eps, batch_first, norm_first, bias)
            return kind(d_model, nhead, dim_feedforward, *options, device, dtype)

        def norm() -> Module:
            return LayerNorm(d_model, layer_norm_eps, bias=bias, device=device, dtype=dtype)

        self.encoder = custom_encoder
        if custom_encoder is None:
            first = layer(TransformerEncoderLayer)
            self.encoder = TransformerEncoder(first, num_encoder_layers, norm())
        self.decoder = custom_decoder
        if custom_decoder is None:
            first = layer(TransformerDecoderLayer)
            self.decoder = TransformerDecoder(first, num_decoder_layers, norm())
        self._reset_parameters()

    def _reset_parameters(self) -> None:
        for matrix in filter(lambda it: it.dim() > 1, self.parameters()):
            init.xavier_uniform_(matrix)

    @staticmethod
    def generate_square_subsequent_mask(
        sz: int, device: Device = None, dtype: DType = None
    ) -> Tensor:
        """Returns the causal mask: 0 where a query may look, and `-inf` at each later key."""
        return torch.full((sz, sz), -math.inf, device=device, dtype=dtype).triu(1)

    def forward(
        self,
        src: Tensor,
        tgt: Tensor,
        src_mask: Tensor | None = None,
        tgt_mask: Tensor | None = None,
        memory_mask: Tensor | None = None,
        src_key_padding_mask: Tensor | None = None,
        tgt_key_padding_mask: Tensor | None = None,
        memory_key_padding_mask: Tensor | None = None,
        src_is_causal: bool | None = None,
        tgt_is_causal: bool | None = None,
        memory_is_causal: bool = False,
    ) -> Any:
        batch_dim = 0 if self.batch_first else 1
        is_one_batch = src.dim() != 3 or src.size(batch_dim) == tgt.size(batch_dim)
        if not (is_one_batch and src.size(-1) == tgt.size(-1) == self.d_model):
            raise RuntimeError(
                f"Transformer: got a source {list(src.shape)} and a target {list(tgt.shape)}.\n"
                f"Expected equally many sequences, in dimension {batch_dim}, and a last size of "
                f"{self.d_model}."
            )
        memory = self.encoder(
            src, mask=src_mask, src_key_padding_mask=src_key_padding_mask, is_causal=src_is_causal
        )
        return self.decoder(
            tgt,
            memory,
            tgt_mask=tgt_mask,
            memory_mask=memory_mask,
            tgt_key_padding_mask=tgt_key_padding_mask,
            memory_key_padding_mask=memory_key_padding_mask,
            tgt_is_causal=tgt_is_causal,
            memory_is_causal=memory_is_causal,
        )
