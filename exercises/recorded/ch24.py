"""What `FlopCounterMode` counts for some layers, forward and backward."""

from collections.abc import Callable

import torch
import torch.nn.functional as F
from torch.utils.flop_counter import FlopCounterMode

LAYERS: dict[str, Callable[..., torch.Tensor]] = {
    "matmul": torch.matmul,
    "linear": F.linear,
    "mlp": lambda x, first, second: F.linear(F.linear(x, first).relu(), second),
    "conv": F.conv2d,
    "strided_conv": lambda x, weight: F.conv2d(x, weight, stride=2, padding=1),
    "attention": F.scaled_dot_product_attention,
}

CASES = [
    ("matmul", [[3, 5], [5, 7]]),
    ("matmul", [[2, 3, 5], [2, 5, 7]]),
    ("matmul", [[2, 1, 3, 5], [4, 5, 7]]),
    ("linear", [[3, 5], [7, 5], [7]]),
    ("linear", [[2, 3, 5], [7, 5], [7]]),
    ("mlp", [[3, 5], [11, 5], [2, 11]]),
    ("conv", [[2, 3, 7, 6], [5, 3, 3, 2]]),
    ("strided_conv", [[2, 3, 9, 6], [5, 3, 3, 3]]),
    ("attention", [[2, 3, 5, 4], [2, 3, 7, 4], [2, 3, 7, 6]]),
    ("mlp", [[8192, 4096], [16384, 4096], [4096, 16384]]),
]


def count(layer: str, sizes: list[list[int]]) -> dict[str, object]:
    """Every input requires grad. On the meta device, attention is made of plain products."""
    inputs = [torch.empty(size, device="meta", requires_grad=True) for size in sizes]
    with FlopCounterMode(display=False) as forward:
        loss = LAYERS[layer](*inputs).sum()
    with FlopCounterMode(display=False) as backward:
        loss.backward()
    return {
        "layer": layer,
        "sizes": sizes,
        "forward": forward.get_total_flops(),
        "backward": backward.get_total_flops(),
    }


def record() -> dict[str, object]:
    return {"counts": [count(layer, sizes) for layer, sizes in CASES]}
