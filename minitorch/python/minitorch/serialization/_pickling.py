"""Python's own pickler and unpickler, with minitorch's objects under PyTorch's names."""

import importlib
import io
import pickle
import sys
from collections import OrderedDict
from collections.abc import Callable
from types import FunctionType
from typing import IO, Any

from .. import _C, _dtypes, _missing, _storage
from .._C import Tensor
from .._size import Size
from .._tensor import state_of
from . import _tensors
from ._tensors import Global, Storage

_NAMED = (type, FunctionType, _C.Function, _C.Overridable)
_CONSTANTS = (_C.dtype, _C.memory_format)


def name_in_pytorch(obj: object) -> Global | None:
    """Returns PyTorch's name for one of our classes, functions or constants, and else None."""
    if isinstance(obj, _CONSTANTS):
        return Global("torch", repr(obj).removeprefix("torch."))
    module = getattr(obj, "__module__", None) if isinstance(obj, _NAMED) else None
    if module is None or module.partition(".")[0] != "minitorch":
        return None
    name: str = obj.__name__  # type: ignore[attr-defined]
    layers = importlib.import_module("minitorch.nn.modules")
    if layers.LAYERS.get(name) is obj:
        return Global(f"torch.nn.modules.{layers.file_of(name)}", name)
    # The files whose names begin with an underscore are ours alone.
    public = module.partition("._")[0]
    places = [public] if isinstance(obj, type) else ["minitorch.nn.functional", public]
    for place in places:
        if vars(sys.modules[place]).get(name) is obj:
            return Global(place.removeprefix("mini"), name)
    return None


def dump(obj: object, protocol: int) -> tuple[bytes, list[Storage]]:
    """Returns a pickle, and the storages that it names by their numbers."""
    pickler = _Pickler(file := io.BytesIO(), protocol)
    pickler.dump(obj)
    return file.getvalue(), [storage for _, storage in pickler.storages.values()]


def _no_hooks() -> OrderedDict[int, object]:
    """The format has a place for a tensor's hooks, which PyTorch leaves empty too."""
    return OrderedDict()


class _Call:
    """Is pickled as a call of a function that need not exist here."""

    def __init__(self, function: Global, *args: object) -> None:
        self.function = function
        self.args = args


# The pickler that is written in C insists on importing each name that it writes.
class _Pickler(pickle._Pickler):
    write: Callable[[bytes], object]

    def __init__(self, file: IO[bytes], protocol: int) -> None:
        super().__init__(file, protocol)
        self.storages: dict[int, tuple[str, Storage]] = {}

    def persistent_id(self, obj: object) -> object:
        if not isinstance(obj, Storage):
            return None
        key, _ = self.storages[obj.bytes._storage_id]
        kind = Global("torch", _tensors.STORAGE_NAMES[obj.dtype])
        count = -(-obj.bytes.numel() // obj.dtype.itemsize)
        return "storage", kind, key, str(obj.bytes.device), count

    def save(self, obj: object, save_persistent_id: bool = True) -> None:
        if obj is _dtypes.strided:
            self._save_call(_Call(_tensors.LAYOUT, repr(obj)))
            return
        name = obj if isinstance(obj, Global) else name_in_pytorch(obj)
        if name is not None:
            self.write(pickle.GLOBAL + f"{name.module}\n{name.name}\n".encode())
        elif isinstance(obj, Tensor) and id(obj) not in self.memo:  # type: ignore[attr-defined]
            with _C.DisableTorchFunctionSubclass():
                call = self._describe(obj)
            self._save_call(call)
            self.memoize(obj)  # type: ignore[attr-defined]
        else:
            super().save(obj, save_persistent_id)  # type: ignore[misc]

    def _save_call(self, call: _Call) -> None:
        self.save(call.function)
        self.save(call.args)
        self.write(pickle.REDUCE)

    def reducer_override(self, obj: object) -> Any:
        return (Size, (tuple(obj),)) if isinstance(obj, Size) else NotImplemented

    def _describe(self, tensor: Tensor) -> _Call:
        from ..nn.parameter import Parameter

        state = state_of(tensor)
        # As in PyTorch, a subclass of `Parameter` is saved as a plain one.
        if issubclass(type(tensor), Parameter):
            args = (Tensor._make_subclass(Tensor, tensor), tensor.requires_grad, _no_hooks())
            if state:
                return _Call(_tensors.PARAMETER_WITH_STATE, *args, state)
            return _Call(_tensors.PARAMETER, *args)
        plain = self._describe_plain(tensor)
        if state or type(tensor) is not Tensor:
            return _Call(_tensors.SUBCLASS, plain.function, type(tensor), plain.args, state or {})
        return plain

    def _describe_plain(self, tensor: Tensor) -> _Call:
        layout = (tuple(tensor.shape), tensor.stride(), tensor.requires_grad)
        if tensor.is_meta:
            return _Call(_tensors.META_TENSOR, tensor.dtype, *layout)
        first = (str(len(self.storages)), Storage(_storage.bytes_of(tensor), tensor.dtype))
        _, storage = self.storages.setdefault(tensor._storage_id, first)
        args = (storage, tensor.storage_offset(), *layout, _no_hooks())
        flags = {name: True for name in ("conj", "neg") if getattr(tensor, f"is_{name}")()}
        last = [flags] if flags else []
        if tensor.dtype == storage.dtype:
            return _Call(_tensors.TENSOR_V2, *args, *last)
        return _Call(_tensors.TENSOR_V3, *args, tensor.dtype, *last)


def load(
    file: IO[bytes], persistent_load: Callable[[Any], object], module: Any, **options: Any
) -> Any:
    """Runs a pickle, whatever it does, with minitorch in the place of PyTorch."""

    def find_class(self: Any, module_name: str, name: str) -> Any:
        wanted = Global(module_name, name)
        if known := _tensors.REBUILDERS.get(wanted) or _tensors.STORAGE_CLASSES.get(wanted):
            return known
        if module_name.partition(".")[0] != "torch":
            return module.Unpickler.find_class(self, module_name, name)
        return _ours(wanted)

    members = {"find_class": find_class, "persistent_load": staticmethod(persistent_load)}
    return type("Unpickler", (module.Unpickler,), members)(file, **options).load()


def _ours(wanted: Global) -> Any:
    importlib.import_module("minitorch.nn.modules")
    # A function such as `gelu` is saved under the name of the C++ module that defines it.
    module = "torch.nn.functional" if wanted.module == "torch._C._nn" else wanted.module
    try:
        return getattr(importlib.import_module(f"mini{module}"), wanted.name)
    except (ImportError, AttributeError):
        raise NotImplementedError(
            f"load: the file holds `{wanted}`, which minitorch lacks.\n{_missing.ADVICE}"
        ) from None
