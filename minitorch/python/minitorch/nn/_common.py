"""What the layers share: the operator table, and the handling of their arguments."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Protocol, TypeAlias, cast

import minitorch as torch
from minitorch import Tensor

#: One number for every dimension, or one for each.
Sizes: TypeAlias = "int | Sequence[int]"
Device: TypeAlias = "torch.device | str | None"
DType: TypeAlias = "torch.dtype | None"


class _Operators(Protocol):
    def __getattr__(self, name: str) -> Callable[..., Tensor]: ...


aten = cast(_Operators, torch.ops.aten)


def repeated(sizes: Sizes, count: int) -> tuple[int, ...]:
    """Returns `sizes` as a tuple, in which a single number stands for `count` equal ones."""
    return tuple(sizes) if isinstance(sizes, Sequence) else (sizes,) * count


def refuse_options(where: str, **options: object) -> None:
    """Raises if any of `options`, which PyTorch has and we lack, is turned on."""
    for name, value in options.items():
        if value is not None and value is not False:
            raise NotImplementedError(
                f"{where}: minitorch does not have PyTorch's option `{name}`.\nLeave it out."
            )


def settings(module: object, *names: str) -> str:
    """Returns `name=value, ...` for some attributes of `module`."""
    return ", ".join(f"{name}={getattr(module, name)}" for name in names)


def changed_settings(module: object, **defaults: object) -> str:
    """Returns `, name=value` for each of these attributes that differs from its default."""
    changed = [name for name, default in defaults.items() if getattr(module, name) != default]
    return "".join(f", {settings(module, name)}" for name in changed)
