"""The older names for mixed precision on a GPU. New programs use `minitorch.amp`."""

from typing import TYPE_CHECKING

from .. import _C, _missing, amp


class autocast(amp.autocast):
    def __init__(
        self, enabled: bool = True, dtype: _C.dtype = _C.float16, cache_enabled: bool = True
    ) -> None:
        super().__init__("cuda", dtype, enabled, cache_enabled)


class GradScaler(amp.GradScaler):
    def __init__(
        self,
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        super().__init__(
            "cuda", init_scale, growth_factor, backoff_factor, growth_interval, enabled
        )


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
