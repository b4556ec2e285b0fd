"""Mixed precision."""

import contextlib
import copy
import threading
from typing import TYPE_CHECKING

from . import _C, _missing
from ._grad_scaler import GradScaler as GradScaler


class _Defaults(threading.local):
    """The dtype of this thread's innermost block on each kind of device, even one that is off."""

    def __init__(self) -> None:
        self.dtypes = {"cpu": _C.bfloat16}


_defaults = _Defaults()


class autocast(contextlib.ContextDecorator):
    """Multiplies in `dtype` for a block or a function.

    The default is the dtype of the block around it, or else `bfloat16` on the CPU and `float16` on
    a GPU. No cast is cached, so the results are PyTorch's with `cache_enabled=False`.
    """

    def __init__(
        self,
        device_type: str,
        dtype: _C.dtype | None = None,
        enabled: bool = True,
        cache_enabled: bool | None = None,
    ) -> None:
        _missing.require_chapter(25, "autocast", "swap_autocast_dtype")
        self._device = device_type
        self._dtype = dtype or self._default()
        # On the CPU, scripts pass `float32` to mean that nothing is cast.
        self._enabled = enabled and (device_type, self._dtype) != ("cpu", _C.float32)
        self._previous: tuple[tuple[_C.dtype | None, _C.dtype], ...] = ()

    def _default(self) -> _C.dtype:
        return _defaults.dtypes.get(self._device, _C.float16)

    def __enter__(self) -> None:
        active = _C.swap_autocast_dtype(self._device, self._dtype if self._enabled else None)
        self._previous += ((active, self._default()),)
        _defaults.dtypes[self._device] = self._dtype

    def __exit__(self, *_exception: object) -> None:
        active, _defaults.dtypes[self._device] = self._previous[-1]
        self._previous = self._previous[:-1]
        _C.swap_autocast_dtype(self._device, active)

    def _recreate_cm(self) -> "autocast":
        """Gives each call of a decorated function a block of its own, which threads do not share."""
        return copy.copy(self)


def _is_casting(device: _C.device) -> bool:
    """Returns whether autocast is on in this thread, for this kind of device."""
    if device.type == "meta" or not hasattr(_C, "swap_autocast_dtype"):
        return False
    dtype = _C.swap_autocast_dtype(device.type, None)
    _C.swap_autocast_dtype(device.type, dtype)
    return dtype is not None


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
