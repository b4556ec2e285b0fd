"""Nested containers in a safetensors file, which holds no pickle. Version 0.1.0 saved only so.

Each tensor's values are stored under its path of keys, so any reader of safetensors finds them. The
metadata holds JSON: an outline of the containers, and how the tensors lie in their storages.
"""

import json
import os
import sys
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from .. import _C, _storage, checkpoint
from .._C import Tensor
from .._size import Size
from .._tensor import set_state, state_of
from ..ops import aten
from ._tensors import Relocation

_OUTLINE, _STORAGES = "minitorch.outline", "minitorch.storages"
# Format 2 added the storages, and the outline's "parameter", "same", "ordered" and "attributes".
# Format 3 added "subclass", "state", "named", "size", "counter", "first" and "again".
_FORMAT = 3
# A view that moves by a multiple of the widest dtype's size stays aligned.
_ALIGNMENT = _C.complex128.itemsize


def save(obj: object, f: str | os.PathLike[str]) -> None:
    """Writes tensors, numbers, strings and None, in any dicts, lists and tuples."""
    writer = _Writer()
    outline = writer.outline(obj, ())
    tensors = {name: Tensor._make_subclass(Tensor, it) for name, it in writer.tensors.items()}
    metadata = {
        _OUTLINE: json.dumps([_FORMAT, outline]),
        _STORAGES: json.dumps(_describe_storages(tensors)),
    }
    checkpoint.save_file(tensors, f, metadata)


def load(f: str | os.PathLike[str], map_location: Relocation) -> Any:
    """Reads what `save` wrote, or any safetensors file as a dict. It imports nothing."""
    tensors, metadata = _C.load_checkpoint(os.fspath(f))
    if _OUTLINE not in metadata:
        return {name: map_location(tensor, "cpu") for name, tensor in tensors.items()}
    version, outline = json.loads(metadata[_OUTLINE])
    if version not in range(1, _FORMAT + 1):
        raise ValueError(f"load: {f} is in format {version}.\nUse the minitorch that wrote it.")
    for device, nbytes, views in json.loads(metadata.get(_STORAGES, "[]")):
        storage = map_location(aten.zeros(nbytes, dtype=_C.uint8), device)
        for name, strides, offset, *flags in views:
            tensors[name] = _storage.write(tensors[name], storage, strides, offset, flags)
    return _Reader(tensors, map_location).rebuild(outline)


def _describe_storages(tensors: dict[str, Tensor]) -> list[object]:
    """Lists the storages that `load` must rebuild: those with several views, or a strided one."""
    groups: defaultdict[Hashable, dict[str, Tensor]] = defaultdict(dict)
    for name, tensor in tensors.items():
        if (key := _storage.identity(tensor)) is not None:
            groups[key][name] = tensor

    storages: list[object] = []
    for group in groups.values():
        first, *others = group.values()
        if not others and first.is_contiguous():
            continue
        # The ends that no tensor views are left out, so a small slice loads as a small storage.
        extents = [_storage.extent(tensor) for tensor in group.values()]
        start = min(it.start for it in extents) // _ALIGNMENT * _ALIGNMENT
        stop = max(it.stop for it in extents)
        views = [
            [
                name,
                it.stride(),
                it.storage_offset() - start // it.dtype.itemsize,
                *_storage.flags(it),
            ]
            for name, it in group.items()
        ]
        storages.append([str(first.device), stop - start, views])
    return storages


class _Writer:
    """Splits an object into named tensors and an outline that JSON can hold."""

    def __init__(self) -> None:
        self.tensors: dict[str, Tensor] = {}
        self._first_names: dict[int, str] = {}
        # Holding each container keeps its `id` from being used again.
        self._containers: dict[int, tuple[object, list[object]]] = {}

    def outline(self, value: object, path: tuple[object, ...]) -> object:
        name = ".".join(map(str, path)) or "obj"
        match value:
            case None | bool() | int() | float() | str():
                return value
            case Tensor():
                return self._tensor(value, name, path)
            case Size():
                return ["size", *value]
            case tuple() if hasattr(value, "_fields"):
                return ["named", _name_of(type(value)), self.outline(tuple(value), path)]
            case tuple() if type(value) is tuple:
                return ["tuple", *self._items(value, path)]
            case _ if type(value) in (list, dict, OrderedDict, Counter):
                return self._mutable(value, path)
        raise TypeError(
            f"save: `{name}` is a `{type(value).__name__}`, which safetensors cannot hold.\n"
            "Expected tensors, numbers and strings in dicts and lists. Or name the file `.pt`."
        )

    def _items(self, items: Iterable[object], path: tuple[object, ...]) -> list[object]:
        return [self.outline(item, (*path, n)) for n, item in enumerate(items)]

    def _mutable(self, container: Any, path: tuple[object, ...]) -> object:
        """A container that occurs twice is written once, so that it is loaded as one object."""
        if id(container) in self._containers:
            _, first = self._containers[id(container)]
            if first[0] != "first":
                first[:] = ["first", [*self._containers].index(id(container)), [*first]]
            return ["again", first[1]]
        outline: list[object]
        if isinstance(container, list):
            outline = ["list", *self._items(container, path)]
        else:
            outline = ["dict"]
            for key, item in container.items():
                outline.append([self.outline(key, path), self.outline(item, (*path, key))])
        if isinstance(container, Counter):
            outline = ["counter", outline]
        elif isinstance(container, OrderedDict):
            # A `state_dict` keeps its modules' versions in an attribute.
            outline = ["attributes", ["ordered", outline], self.outline(vars(container), path)]
        self._containers[id(container)] = (container, outline)
        return outline

    def _tensor(self, tensor: Tensor, name: str, path: tuple[object, ...]) -> object:
        while name in self.tensors:
            name += "'"
        self.tensors[name] = tensor
        first_name = self._first_names.setdefault(id(tensor), name)
        if first_name != name:
            return ["same", first_name]
        kind: list[object] = ["tensor"]
        # As in PyTorch, a subclass of `Parameter` is saved as a plain one.
        if issubclass(type(tensor), _parameter_class()):
            kind = ["parameter"]
        elif type(tensor) is not Tensor:
            kind = ["subclass", _name_of(type(tensor))]
        outline = [*kind, name, str(tensor.device), tensor.requires_grad]
        if state := state_of(tensor):
            return ["state", outline, self.outline(state, path)]
        return outline


class _Reader:
    """Puts together what `_Writer` took apart, visiting the parts in the same order."""

    def __init__(self, tensors: dict[str, Tensor], map_location: Relocation) -> None:
        self._tensors = tensors
        self._map_location = map_location
        self._shared: dict[int, object] = {}

    def rebuild(self, outline: Any) -> Any:
        match outline:
            case ["tensor" | "parameter" as kind, name, device, requires_grad]:
                cls = _parameter_class() if kind == "parameter" else Tensor
                values = self._map_location(self._tensors[name], device)
                self._tensors[name] = Tensor._make_subclass(cls, values, requires_grad)
                return self._tensors[name]
            case ["subclass", class_name, name, device, requires_grad]:
                values = self.rebuild(["tensor", name, device, False])
                cls = _find_class(class_name, Tensor)
                self._tensors[name] = Tensor._make_subclass(cls, values, requires_grad)
                return self._tensors[name]
            case ["state", owner, state]:
                owner = self.rebuild(owner)
                set_state(owner, self.rebuild(state))
                return owner
            case ["first", number, container]:
                self._shared[number] = self.rebuild(container)
                return self._shared[number]
            case ["again", number]:
                return self._shared[number]
            case ["named", class_name, items]:
                return tuple.__new__(_find_class(class_name, tuple), self.rebuild(items))
            case ["size", *sizes]:
                return Size(sizes)
            case ["counter", items]:
                return Counter(self.rebuild(items))
            case ["same", name]:
                return self._tensors[name]
            case ["attributes", owner, attributes]:
                owner = self.rebuild(owner)
                vars(owner).update(self.rebuild(attributes))
                return owner
            case ["ordered", items]:
                return OrderedDict(self.rebuild(items))
            case ["dict", *pairs]:
                return {self.rebuild(key): self.rebuild(value) for key, value in pairs}
            case ["list", *items]:
                return [*map(self.rebuild, items)]
            case ["tuple", *items]:
                return (*map(self.rebuild, items),)
        return outline


def _name_of(cls: type) -> list[str]:
    if "<locals>" in cls.__qualname__:
        raise TypeError(
            f"save: `{cls.__qualname__}` is defined inside a function, so `load` could not find it.\n"
            "Define it at the top of a module."
        )
    return [cls.__module__, cls.__qualname__]


def _find_class(class_name: list[str], base: type) -> Any:
    module, name = class_name
    found: Any = sys.modules.get(module)
    for part in name.split("."):
        found = getattr(found, "__dict__", {}).get(part)
    if not (isinstance(found, type) and issubclass(found, base)):
        raise AttributeError(  # noqa: TRY004 (the type is that of `pickle`)
            f"load: the file holds a `{module}.{name}`, and there is no such {base.__name__}.\n"
            "Define or import that class first."
        )
    return found


def _parameter_class() -> type[Tensor]:
    # The package imports `nn` only on first use.
    from ..nn.parameter import Parameter

    return Parameter
