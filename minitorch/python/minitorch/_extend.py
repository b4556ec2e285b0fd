"""Writing part of `Tensor` in Python."""

from typing import TypeVar

from ._C import Tensor

Part = TypeVar("Part", bound=type)


def extends_tensor(part: Part) -> Part:
    """Adds a class's members to `Tensor`.

    A subclass would need every result to be made through Python, which costs more than a small
    operator does. To a type checker, `_C.pyi` presents the parts as base classes.
    """
    for name, member in vars(part).items():
        if callable(member) or isinstance(member, property | classmethod):
            setattr(Tensor, name, member)
    return part
