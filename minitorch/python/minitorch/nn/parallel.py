"""Using several GPUs, which minitorch lacks. Many programs ask for it however many there are."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import minitorch as torch
from minitorch import Tensor, _missing
from minitorch.utils._pytree import tree_map

from ._module import Module

Device = int | str | torch.device


class DataParallel(Module):
    """Runs `module` on one GPU, or as it is if there is none, as PyTorch does on such a machine."""

    def __init__(
        self,
        module: Module,
        device_ids: Sequence[Device] | None = None,
        output_device: Device | None = None,
        dim: int = 0,
    ) -> None:
        super().__init__()
        self.module = module
        self.dim = dim
        self.device_ids: list[int] = []
        if not torch.cuda.is_available():
            return
        if device_ids is None and torch.cuda.device_count() > 1:
            warnings.warn("DataParallel: minitorch uses only the first GPU.", stacklevel=2)
        self.device_ids = [torch.cuda._index(it) for it in device_ids or [0]]
        if len(self.device_ids) > 1:
            raise NotImplementedError(
                "DataParallel: minitorch lacks it for several GPUs.\nPass one of `device_ids`."
            )
        self.output_device = self.device_ids[0] if output_device is None else output_device
        module.cuda(self.device_ids[0])

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if self.device_ids:
            inputs, kwargs = tree_map(self._move, (inputs, kwargs))
        return self.module(*inputs, **kwargs)

    def _move(self, value: object) -> object:
        return value.cuda(self.device_ids[0]) if isinstance(value, Tensor) else value


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
