"""Stand-ins for the fused layers: PyTorch's own operator where it has one, and else its parts."""

import math
from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor

aten = torch.ops.aten


def widened(x: Tensor) -> Tensor:
    return x.float() if x.dtype in (torch.float16, torch.bfloat16) else x


def is_seen(scores: Tensor) -> Tensor:
    return torch.ones(scores.shape[-2:], dtype=torch.bool).tril()


def native_layer_norm(input: Tensor, **rest: Any) -> tuple[Tensor, ...]:
    """The statistics of half precision are `float32`, as they are in PyTorch on a GPU."""
    output = aten.native_layer_norm(input, **rest)[0]
    no_parameters = rest | {"weight": None, "bias": None}
    return output, *aten.native_layer_norm(widened(input), **no_parameters)[1:]


def native_layer_norm_backward(input: Tensor, **rest: Any) -> list[Tensor]:
    """PyTorch takes any statistics to be contiguous, and returns `None` for what is left out."""
    statistics = {name: rest[name].contiguous() for name in ("mean", "rstd")}
    gradients = aten.native_layer_norm_backward(input=input, **rest | statistics)
    return [input.new_empty(0) if gradient is None else gradient for gradient in gradients]


def causal_softmax(self: Tensor) -> Tensor:
    self.softmax(-1)  # It refuses integers before `masked_fill` does.
    return self.masked_fill(~is_seen(self), -math.inf).softmax(-1)


def causal_softmax_backward(grad_output: Tensor, output: Tensor) -> Tensor:
    gradient: Tensor = aten._softmax_backward_data(grad_output, output, -1, output.dtype)
    return gradient.tril()


def cross_entropy(self: Tensor, target: Tensor, ignore_index: int) -> tuple[Tensor, ...]:
    loss = torch.nn.functional.cross_entropy(self, target, ignore_index=ignore_index)
    rows = widened(self.detach())
    largest = rows.amax(1)
    log_sum = (rows - largest[:, None]).exp().sum(1).log()
    return loss, largest, log_sum, (target != ignore_index).sum(dtype=rows.dtype)


def cross_entropy_backward(
    grad_output: Tensor,
    self: Tensor,
    target: Tensor,
    largest: Tensor,
    log_sum: Tensor,
    count: Tensor,
    ignore_index: int,
) -> Tensor:
    self.softmax(-1)  # It refuses integers.
    probabilities = (widened(self) - largest[:, None] - log_sum[:, None]).exp()
    is_class = torch.arange(self.size(1)) == target[:, None]
    grad_rows = torch.where(target[:, None] != ignore_index, widened(grad_output) / count, 0)
    return ((probabilities - is_class.int()) * grad_rows).to(self.dtype).contiguous()


def on_contiguous_copies(step: Callable[..., None]) -> Callable[..., None]:
    """PyTorch's fused optimisers read every tensor as if it were contiguous."""

    def call(**arguments: Any) -> None:
        lists = {name: it for name, it in arguments.items() if isinstance(it, list)}
        copies = {name: [x.contiguous() for x in it] for name, it in lists.items()}
        step(**arguments | copies)
        for name, tensors in lists.items():
            for x, copy in zip(tensors, copies[name], strict=True):
                if x is not copy:
                    x.copy_(copy)

    return call


STAND_INS: dict[str, Callable[..., Any]] = {
    "native_layer_norm": native_layer_norm,
    "native_layer_norm_backward": native_layer_norm_backward,
    "_causal_softmax": causal_softmax,
    "_causal_softmax_backward": causal_softmax_backward,
    "_cross_entropy": cross_entropy,
    "_cross_entropy_backward": cross_entropy_backward,
    "_fused_adam_": on_contiguous_copies(aten._fused_adam_),
    "_fused_adamw_": on_contiguous_copies(aten._fused_adamw_),
}
