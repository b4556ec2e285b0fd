"""A compiled module."""

from typing import Any

from ..nn import Module
from ._function import CompiledFunction


def _call(module: Module, /, *args: Any, **kwargs: Any) -> Any:
    return module(*args, **kwargs)


class OptimizedModule(Module):
    """Calls a module through `compile`, and reads and sets that module's attributes.

    As in PyTorch, the names in its `state_dict` begin with `_orig_mod.`.
    """

    def __init__(self, module: Module) -> None:
        super().__init__()
        self._compiled = CompiledFunction(_call, type(module).__name__)
        del self.training
        self._orig_mod = module

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._compiled(self._orig_mod, *args, **kwargs)

    def _original(self) -> Module | None:
        return vars(self).get("_modules", {}).get("_orig_mod")  # type: ignore[no-any-return]

    def __getattr__(self, name: str) -> Any:
        original = self._original()
        if original is None or name == "_orig_mod" or name.startswith("__"):
            return super().__getattr__(name)
        return getattr(original, name)

    def __setattr__(self, name: str, value: Any) -> None:
        original = self._original()
        if original is None or name == "_orig_mod" or name in vars(self) or hasattr(Module, name):
            super().__setattr__(name, value)
        else:
            setattr(original, name, value)

    def __delattr__(self, name: str) -> None:
        original = self._original()
        if original is None or name == "_orig_mod" or name in vars(self):
            super().__delattr__(name)
        else:
            delattr(original, name)
