"""The classes of results that have names, such as the `values` and `indices` of `max`."""

from collections import namedtuple
from typing import Any, NamedTuple

from ._C import Tensor


class ValuesAndIndices(NamedTuple):
    """What a type checker is told of these classes, each of which is made on first use."""

    values: Tensor
    indices: Tensor


def _show(result: Any) -> str:
    fields = ",\n".join(f"{name}={value!r}" for name, value in result._asdict().items())
    return f"torch.return_types.{type(result).__name__}(\n{fields})"


def _class_for(operator: str, names: list[str]) -> type:
    # An operator's overloads share one class, so that `pickle` finds it by its name.
    known: type | None = globals().get(operator)
    if known is not None and getattr(known, "_fields", None) == tuple(names):
        return known
    fields: Any = namedtuple(operator, names, rename=True)  # type: ignore[misc]
    members = {"__repr__": _show, "__slots__": (), "__module__": __name__}
    globals()[operator] = result = type(operator, (fields,), members)
    return result
