"""From the items of a data set to tensors."""

import copy
from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any

from .... import _C
from ...._C import Tensor
from ...._create import as_tensor, is_array, tensor
from ....ops import aten


def default_collate(batch: Sequence[Any]) -> Any:
    """Turns a list of items into one of the same structure, whose tensors have a row for each."""
    first = batch[0]
    if isinstance(first, Tensor) or is_array(first):
        return aten.stack([as_tensor(item) for item in batch])
    if isinstance(first, str | bytes):
        return batch
    if isinstance(first, Mapping):
        return _like(first, {key: default_collate([item[key] for item in batch]) for key in first})
    if isinstance(first, Sequence):
        if any(len(item) != len(first) for item in batch):
            raise RuntimeError("the items of a batch differ in length.\nPass a `collate_fn`.")
        return _like(first, [default_collate(column) for column in zip(*batch, strict=True)])
    return tensor(batch, dtype=_C.float64 if isinstance(first, float) else None)


def default_convert(data: Any) -> Any:
    """Turns the NumPy arrays and numbers in one item into tensors."""
    if type(data).__module__ == "numpy":
        return data if data.dtype.kind in "SUO" else as_tensor(data)
    if isinstance(data, Mapping):
        return _like(data, {key: default_convert(item) for key, item in data.items()})
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        return _like(data, [default_convert(item) for item in data])
    return data


def _like(model: Any, fields: dict[Any, Any] | list[Any]) -> Any:
    """Puts `fields` in a container of the class of `model`. A plain tuple becomes a list."""
    if isinstance(model, tuple):
        return type(model)(*fields) if hasattr(model, "_fields") else fields
    try:
        if not isinstance(model, MutableMapping | MutableSequence):
            return type(model)(fields)
        # A copy keeps the container's other attributes.
        container: Any = copy.copy(model)
        for key, field in fields.items() if isinstance(fields, dict) else enumerate(fields):
            container[key] = field
    except TypeError:
        return fields
    return container
