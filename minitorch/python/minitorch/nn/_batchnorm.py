"""Batch and instance normalisation as modules. Both can keep running statistics."""

from __future__ import annotations

import warnings
from typing import Any, ClassVar

import minitorch as torch
from minitorch import Tensor

from . import functional as F
from . import init
from ._common import Device, DType, settings
from ._layers import unset_parameter
from ._module import Module


class _NormBase(Module):
    #: Version 1 had no `num_batches_tracked`.
    _version = 2
    #: The numbers of dimensions that an input may have. With none, it may have any.
    _input_dims: ClassVar[tuple[int, ...]] = ()

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.num_features = num_features
        self.eps = eps
        self.momentum = momentum
        self.affine = affine
        self.track_running_stats = track_running_stats
        sizes = (num_features,)
        for name in ("weight", "bias"):
            self.register_parameter(name, unset_parameter(sizes, device, dtype) if affine else None)
        buffers = {
            "running_mean": torch.empty(sizes, device=device, dtype=dtype),
            "running_var": torch.empty(sizes, device=device, dtype=dtype),
            "num_batches_tracked": torch.empty((), device=device, dtype=torch.int64),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer if track_running_stats else None)
        self.reset_parameters()

    def reset_running_stats(self) -> None:
        if self.track_running_stats:
            init.zeros_(self.running_mean)
            init.ones_(self.running_var)
            init.zeros_(self.num_batches_tracked)

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        if self.affine:
            init.ones_(self.weight)
            init.zeros_(self.bias)

    def _check_input_dim(self, input: Tensor) -> None:
        if self._input_dims and input.dim() not in self._input_dims:
            raise ValueError(
                f"{type(self).__name__}: the input has sizes {list(input.shape)}.\n"
                f"Expected {' or '.join(map(str, self._input_dims))} dimensions."
            )

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        *rest: Any,
        **named: Any,
    ) -> None:
        # Many published weights are older than the counter, or have lost their version.
        counter = self.num_batches_tracked
        if local_metadata.get("version", 1) < 2 and counter is not None:
            kept = torch.tensor(0) if counter.device.type == "meta" else counter
            state_dict.setdefault(f"{prefix}num_batches_tracked", kept)
        super()._load_from_state_dict(state_dict, prefix, local_metadata, *rest, **named)

    def extra_repr(self) -> str:
        options = settings(self, "eps", "momentum", "affine", "track_running_stats")
        return f"{self.num_features}, {options}"


class _BatchNorm(_NormBase):
    """With a `momentum` of `None`, the running statistics weigh every batch so far alike."""

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        running = (self.running_mean, self.running_var)
        momentum = self.momentum or 0.0
        if self.training and not self.track_running_stats:
            running = (None, None)
        elif self.training and self.num_batches_tracked is not None:
            self.num_batches_tracked.add_(1)
            if self.momentum is None:
                momentum = 1 / self.num_batches_tracked.item()
        uses_batch = self.training or all(it is None for it in running)
        return F.batch_norm(input, *running, self.weight, self.bias, uses_batch, momentum, self.eps)


class BatchNorm1d(_BatchNorm):
    """Brings each channel of `[n, c]` or `[n, c, l]` to mean 0 and variance 1 over the batch."""

    _input_dims = (2, 3)


class BatchNorm2d(_BatchNorm):
    """Brings each channel of `[n, c, h, w]` to mean 0 and variance 1 over the batch."""

    _input_dims = (4,)


class BatchNorm3d(_BatchNorm):
    """Brings each channel of `[n, c, d, h, w]` to mean 0 and variance 1 over the batch."""

    _input_dims = (5,)


class _InstanceNorm(_NormBase):
    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = False,
        track_running_stats: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(num_features, eps, momentum, affine, track_running_stats, device, dtype)

    def forward(self, input: Tensor) -> Tensor:
        self._check_input_dim(input)
        is_batch = input.dim() == max(self._input_dims)
        batch = input if is_batch else input.unsqueeze(0)
        if batch.size(1) != self.num_features:
            message = (
                f"{type(self).__name__}: the input has {batch.size(1)} channels.\n"
                f"Expected num_features, {self.num_features}."
            )
            if self.affine:
                raise ValueError(message)
            warnings.warn(message, stacklevel=2)
        output = F.instance_norm(
            batch,
            self.running_mean,
            self.running_var,
            self.weight,
            self.bias,
            use_input_stats=self.training or not self.track_running_stats,
            momentum=self.momentum or 0.0,
            eps=self.eps,
        )
        return output if is_batch else output.squeeze(0)


class InstanceNorm1d(_InstanceNorm):
    """Brings each channel of each signal to mean 0 and variance 1."""

    _input_dims = (2, 3)


class InstanceNorm2d(_InstanceNorm):
    """Brings each channel of each image to mean 0 and variance 1."""

    _input_dims = (3, 4)


class InstanceNorm3d(_InstanceNorm):
    """Brings each channel of each volume to mean 0 and variance 1."""

    _input_dims = (4, 5)
