"""What `weight_norm` and `spectral_norm` share: a hook that computes a weight before each call."""

from __future__ import annotations

from typing import Any

from minitorch import Tensor

from ..parameter import Parameter


class ComputedWeight:
    """Turns a module's parameter `name` into a plain attribute, which this hook keeps up to date."""

    #: The endings of the names of the tensors from which the weight is computed.
    suffixes: tuple[str, ...]

    def __init__(self, name: str) -> None:
        self.name = name

    def compute_weight(self, module: Any) -> Tensor:
        raise NotImplementedError

    def __call__(self, module: Any, inputs: object) -> None:
        setattr(module, self.name, self.compute_weight(module))

    def sources(self, module: Any) -> list[Tensor]:
        return [getattr(module, self.name + suffix) for suffix in self.suffixes]

    def original(self, module: Any) -> Parameter:
        """Returns the parameter that this hook is to replace."""
        if self._find(module, self.name):
            raise RuntimeError(
                f"`{self.name}` has a {type(self).__name__} already.\nRemove that one first."
            )
        weight = getattr(module, self.name)
        if not isinstance(weight, Parameter):
            raise ValueError(  # noqa: TRY004 (the type is PyTorch's)
                f"`{self.name}` is a {type(weight).__name__}.\nExpected the name of a parameter."
            )
        return weight

    @classmethod
    def _find(cls, module: Any, name: str) -> tuple[Any, ComputedWeight] | None:
        for handle, hook in module._forward_pre_hooks.items():
            if isinstance(hook.function, cls) and hook.function.name == name:
                return handle, hook.function
        return None

    @classmethod
    def remove_from(cls, module: Any, name: str) -> None:
        """Makes the weight a parameter again, with the value that it has now."""
        found = cls._find(module, name)
        if found is None:
            raise ValueError(f"`{name}` of this {type(module).__name__} has no {cls.__name__}.")
        handle, hook = found
        weight = hook.compute_weight(module).detach()
        handle.remove()
        for suffix in cls.suffixes:
            delattr(module, name + suffix)
        setattr(module, name, Parameter(weight))
