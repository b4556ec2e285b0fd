"""Loss scaling, which keeps small `float16` gradients from rounding to zero."""

import ctypes
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _C
from ._C import Tensor
from .autograd.grad_mode import no_grad
from .ops import aten


class GradScaler:
    """Multiplies the loss by a large scale, and divides the gradients by it before each step.

    If a gradient overflows, the step is skipped and the scale shrinks. After `growth_interval`
    steps in a row without that, the scale grows (Micikevicius et al., 2018).
    """

    def __init__(
        self,
        device: str = "cuda",
        init_scale: float = 2.0**16,
        growth_factor: float = 2.0,
        backoff_factor: float = 0.5,
        growth_interval: int = 2000,
        enabled: bool = True,
    ) -> None:
        # That package imports this module.
        from . import cuda

        if enabled and device == "cuda" and not cuda.is_available():
            warnings.warn("GradScaler: there is no GPU, so nothing is scaled.", stacklevel=2)
            enabled = False
        if enabled and not backoff_factor < 1 < growth_factor:
            raise AssertionError(
                f"GradScaler: the factors are {backoff_factor} and {growth_factor}.\n"
                "Expected backoff_factor < 1 < growth_factor."
            )
        self._enabled, self._scale = enabled, init_scale
        self._growth_factor, self._backoff_factor = growth_factor, backoff_factor
        self._growth_interval, self._growth_tracker = growth_interval, 0
        #: For each optimizer that was unscaled since `update`, whether its gradients are finite.
        self._are_finite: dict[int, list[Tensor]] = {}
        self._stepped: set[int] = set()

    def scale(self, outputs: Any) -> Any:
        """Returns a tensor, or each of several, times the scale."""
        if not self._enabled:
            return outputs
        if isinstance(outputs, Tensor):
            # A plain number would leave a `float16` loss in that dtype, where it overflows.
            return outputs * outputs.new_full((), self._scale, dtype=_C.float32)
        if not isinstance(outputs, Iterable) or isinstance(outputs, str):
            raise ValueError(f"scale: got a {type(outputs).__name__}.\nExpected tensors.")  # noqa: TRY004
        scaled = map(self.scale, outputs)
        return type(outputs)(scaled) if isinstance(outputs, list | tuple) else scaled

    def unscale_(self, optimizer: Any) -> None:
        """Divides the gradients by the scale, as `step` would. Call it before clipping them."""
        if not self._enabled:
            return
        if id(optimizer) in self._are_finite:
            raise RuntimeError(
                "unscale_: these gradients are unscaled already.\nCall `update` first."
            )
        parameters = [it for group in optimizer.param_groups for it in group["params"]]
        grads = [it.grad for it in parameters if it.grad is not None]
        if any(grad.dtype == _C.float16 for grad in grads):
            raise ValueError(
                "unscale_: a gradient is float16, so it would round to zero after all.\n"
                "Keep the parameters in float32, and use `autocast`."
            )
        with no_grad():
            # Each answer stays on its device until `step` needs it.
            by_device: dict[_C.device, list[Tensor]] = {}
            for grad in grads:
                by_device.setdefault(grad.device, []).append(grad.isfinite().all())
                grad.mul_(1 / self._scale)
            self._are_finite[id(optimizer)] = [aten.stack(it).all() for it in by_device.values()]

    def step(self, optimizer: Any, *args: Any, **kwargs: Any) -> Any:
        """Calls `optimizer.step`, unless a gradient is infinite or NaN."""
        if not self._enabled:
            return optimizer.step(*args, **kwargs)
        if "closure" in kwargs:
            raise RuntimeError("step: a closure's gradients would stay scaled.\nLeave it out.")
        if id(optimizer) in self._stepped:
            raise RuntimeError("step: this optimizer has stepped already.\nCall `update` first.")
        if id(optimizer) not in self._are_finite:
            self.unscale_(optimizer)
        if not self._are_finite[id(optimizer)]:
            raise AssertionError("step: there are no gradients.\nCall `scale(loss).backward()`.")
        self._stepped.add(id(optimizer))
        return optimizer.step(*args, **kwargs) if all(self._are_finite[id(optimizer)]) else None

    def update(self, new_scale: float | Tensor | None = None) -> None:
        """Adjusts the scale. Call it once an iteration, after every optimizer's `step`."""
        if not self._enabled:
            return
        if new_scale is not None:
            self._scale = float(new_scale)
        elif not self._are_finite:
            raise AssertionError("update: no gradients were checked.\nCall `step` first.")
        elif not all(all(answers) for answers in self._are_finite.values()):
            self._scale = _rounded(self._scale * self._backoff_factor)
            self._growth_tracker = 0
        else:
            self._growth_tracker += 1
            if self._growth_tracker == self._growth_interval:
                grown = _rounded(self._scale * self._growth_factor)
                self._scale = self._scale if grown == float("inf") else grown
                self._growth_tracker = 0
        self._are_finite.clear()
        self._stepped.clear()

    def is_enabled(self) -> bool:
        return self._enabled

    def get_scale(self) -> float:
        return self._scale if self._enabled else 1.0

    def get_growth_factor(self) -> float:
        return self._growth_factor

    def set_growth_factor(self, new_factor: float) -> None:
        self._growth_factor = new_factor

    def get_backoff_factor(self) -> float:
        return self._backoff_factor

    def set_backoff_factor(self, new_factor: float) -> None:
        self._backoff_factor = new_factor

    def get_growth_interval(self) -> int:
        return self._growth_interval

    def set_growth_interval(self, new_interval: int) -> None:
        self._growth_interval = new_interval

    def state_dict(self) -> dict[str, Any]:
        return {key: getattr(self, name) for key, name in _SAVED.items()} if self._enabled else {}

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        if not self._enabled:
            return
        if not state_dict:
            raise RuntimeError(
                "GradScaler: the state is empty.\nExpected that of a scaler that was enabled."
            )
        vars(self).update({name: state_dict[key] for key, name in _SAVED.items()})


#: Each key of a `state_dict`, and its attribute.
_SAVED = {
    "scale": "_scale",
    "growth_factor": "_growth_factor",
    "backoff_factor": "_backoff_factor",
    "growth_interval": "_growth_interval",
    "_growth_tracker": "_growth_tracker",
}


def _rounded(scale: float) -> float:
    """Returns the nearest `float32`, in which the scale is applied."""
    return ctypes.c_float(scale).value
