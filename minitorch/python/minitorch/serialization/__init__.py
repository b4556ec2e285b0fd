"""`save` and `load`, in PyTorch's format: a zip archive of one pickle and the tensors' storages.

A pickle is a program. Unless `load` is told to trust a file, `_weights_only` follows that program
itself, and refuses every step that would do more than make data.
"""

import contextlib
import functools
import io
import os
import pickle
import shutil
import struct
import tempfile
from collections.abc import Iterator
from typing import IO, TYPE_CHECKING, Any

from .. import _C, _missing
from .._C import Tensor
from .._files import replacing
from . import _outline, _pickling, _weights_only
from ._formats import read_legacy, read_tar, read_zip, write_zip
from ._tensors import Relocation
from ._weights_only import add_safe_globals as add_safe_globals
from ._weights_only import clear_safe_globals as clear_safe_globals
from ._weights_only import get_safe_globals as get_safe_globals
from ._weights_only import safe_globals as safe_globals

__all__ = ["load", "save"]

File = str | os.PathLike[str] | IO[bytes]


def save(
    obj: object,
    f: File,
    pickle_module: Any = pickle,
    pickle_protocol: int = 2,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    """Writes any object that `pickle` can. Tensors that share memory will share it when loaded.

    A path holds the old file until the new one is whole. If it ends in `.safetensors` it gets that
    format, which takes only tensors, numbers and strings in dicts, lists and tuples.
    """
    if pickle_module is not pickle or not _use_new_zipfile_serialization:
        raise NotImplementedError(
            "save: minitorch writes only the zip format, and only with `pickle`.\n"
            "Leave out `pickle_module` and `_use_new_zipfile_serialization`."
        )
    if not isinstance(f, str | os.PathLike):
        _check_file(f, "save", "write")
        write_zip(f, *_pickling.dump(obj, pickle_protocol))
    elif os.fspath(f).endswith(".safetensors"):
        _outline.save(obj, f)
    elif not os.path.isdir(folder := os.path.dirname(f) or "."):
        raise RuntimeError(f"save: there is no folder {folder}.\nMake it with `os.makedirs`.")
    else:
        with replacing(f) as file:
            write_zip(file, *_pickling.dump(obj, pickle_protocol))


def load(
    f: File,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    **pickle_load_args: Any,
) -> Any:
    """Reads what `save` wrote, here or in any version of PyTorch, or a safetensors file as a dict.

    It makes only tensors, arrays, plain containers and the classes given to `safe_globals`. With
    `weights_only=False` it runs whatever code the file holds.

    `map_location` is a device for every tensor, a dict from saved devices to new ones, or a function
    of a storage and its saved device. The whole file is read, whatever `mmap` is.
    """
    if weights_only and pickle_module is not None:
        raise RuntimeError("load: `weights_only` rules out `pickle_module`.\nLeave one out.")
    if weights_only is None:
        weights_only = pickle_module is None and not _is_set("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")
    options = {"encoding": "utf-8", **pickle_load_args}
    if weights_only or _is_set("TORCH_FORCE_WEIGHTS_ONLY_LOAD"):
        unpickle = functools.partial(_weights_only.load, **options)
    else:
        unpickle = functools.partial(_pickling.load, module=pickle_module or pickle, **options)
    relocate = _relocation(map_location)

    with _opened(f) as file:
        start = file.tell()
        head = file.read(512)
        file.seek(start)
        if head.startswith(b"PK\3\4"):
            return read_zip(file, unpickle, relocate)
        if head[8:9] == b"{" and struct.unpack("<Q", head[:8])[0] < 2**40:
            with _path_of(f, file) as path:
                return _outline.load(path, relocate)
        if head[257:262] == b"ustar":
            return read_tar(file, unpickle, relocate)
        if head.startswith(b"\x80"):
            return read_legacy(file, unpickle, relocate)
    if not head:
        raise EOFError("load: the file is empty.\nIf it is a file object, call `seek(0)` first.")
    raise pickle.UnpicklingError(
        f"load: this is not a file of weights: it begins with {head[:40]!r}.\n"
        "A failed download leaves a web page, and Git without LFS leaves a few lines of text."
    )


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() in ("1", "y", "yes", "true")


def _check_file(f: object, where: str, method: str) -> None:
    if not hasattr(f, method) or isinstance(f, io.TextIOBase):
        raise AttributeError(
            f"{where}: the file is a `{type(f).__name__}`.\n"
            f"Expected a path, or a binary file that has `{method}`."
        )


def _opened(f: File) -> contextlib.AbstractContextManager[IO[bytes]]:
    if isinstance(f, str | os.PathLike):
        return open(f, "rb")
    _check_file(f, "load", "seek")
    return contextlib.nullcontext(f)


@contextlib.contextmanager
def _path_of(f: File, file: IO[bytes]) -> Iterator[str | os.PathLike[str]]:
    """The reader of safetensors takes a path, so a file object is copied to one."""
    if isinstance(f, str | os.PathLike):
        yield f
        return
    with tempfile.TemporaryDirectory() as folder:
        with open(path := os.path.join(folder, "weights"), "wb") as copy:
            shutil.copyfileobj(file, copy)
        yield path


def _relocation(map_location: Any) -> Relocation:
    def relocate(storage: Tensor, saved: str) -> Tensor:
        place = saved
        if isinstance(map_location, dict):
            place = map_location.get(saved, saved)
        elif callable(map_location):
            if (moved := map_location(storage, saved)) is not None:
                return moved  # type: ignore[no-any-return]
        elif map_location is not None:
            place = map_location
        try:
            return storage.to(_C.device(place))
        except RuntimeError as error:
            raise type(error)(
                f"load: cannot put a tensor on {place}: {error}\nPass `map_location='cpu'`."
            ) from None

    return relocate


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
