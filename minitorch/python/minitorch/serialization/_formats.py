"""The three containers in which PyTorch has kept a pickle and its storages.

Every size that a file claims is compared with the file's own before anything is allocated.
"""

import io
import os
import struct
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from typing import IO, Any

from .. import _C
from .._C import Tensor
from ..ops import aten
from ._tensors import Relocation, Storage, listed, view

#: Reads one pickle from a file, and asks the function for each object that has a persistent id.
Unpickle = Callable[[Any, Callable[[Any], object]], Any]

_LEGACY_MAGIC = 0x1950A86A20F9469CFC6C
_LEGACY_VERSION = 1001
# PyTorch's `mmap=True` uses a storage where it lies in the file.
_ALIGNMENT = 64
# PyTorch never compresses, but someone may have zipped a file again. Weights hardly shrink.
_MOST_COMPRESSION = 20
_SMALL = 2**24


def _damaged(cause: str) -> RuntimeError:
    return RuntimeError(
        f"load: the file is truncated or damaged: {cause}.\nDownload or save it again."
    )


def _tensor_of(data: bytes) -> Tensor:
    return Tensor._from_bytes(data, _C.uint8, [len(data)])


def _nbytes(dtype: object, count: object) -> int:
    if not (isinstance(dtype, _C.dtype) and isinstance(count, int) and count >= 0):
        raise _damaged("a storage has no dtype or no length")
    return count * dtype.itemsize


def _no_ids(identity: object) -> object:
    raise _damaged("a storage is named in its header")


class _Appending:
    """Counts what is written, and hides `seek`, so that a pipe or a socket will do."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._count = 0
        self.flush = file.flush

    def write(self, data: bytes) -> int:
        self._file.write(data)
        self._count += len(data)
        return len(data)

    def tell(self) -> int:
        return self._count


def write_zip(file: IO[bytes], pickled: bytes, storages: list[Storage]) -> None:
    output: Any = _Appending(file)

    def add(name: str, data: bytes) -> None:
        entry = zipfile.ZipInfo(f"archive/{name}")
        # A header has 30 bytes, the name, a field of padding, and one of 20 bytes for large sizes.
        is_large = len(data) * 1.05 > zipfile.ZIP64_LIMIT
        end = output.tell() + 30 + len(entry.filename) + 4 + 20 * is_large
        padding = -end % _ALIGNMENT
        entry.extra = b"FB" + struct.pack("<H", padding) + bytes(padding)
        archive.writestr(entry, data)

    with zipfile.ZipFile(output, "w") as archive:
        add("data.pkl", pickled)
        add("byteorder", sys.byteorder.encode())
        for key, storage in enumerate(storages):
            data = storage.bytes._to_bytes()
            add(f"data/{key}", data + bytes(-len(data) % storage.dtype.itemsize))
        add("version", b"3\n")


def read_zip(file: IO[bytes], unpickle: Unpickle, relocate: Relocation) -> Any:
    """Reads the format of PyTorch 1.6 and later."""
    size = _Bounded(file).left
    try:
        archive = zipfile.ZipFile(file)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError):
        raise _damaged("the list of contents at its end is missing") from None
    entries = {it.filename.partition("/")[2]: it for it in archive.infolist()}
    unpacked = sum(it.file_size for it in entries.values())
    if unpacked > _SMALL + _MOST_COMPRESSION * size:
        raise RuntimeError(
            f"load: the file has {size} bytes, and would unpack to {unpacked}.\n"
            "If that is right, unzip it, and zip it again without compression."
        )

    def read(name: str) -> bytes:
        if name not in entries:
            raise _damaged(f"the archive has no `{name}`")
        entry = entries[name]
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise _damaged(f"`{name}` is compressed in an unknown way")
        # PyTorch can be told to leave the checksums out.
        if entry.CRC == 0:
            entry.CRC = None  # type: ignore[assignment]
        try:
            with archive.open(entry) as member:
                data = member.read(entry.file_size)
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            raise _damaged(f"`{name}` cannot be read ({error})") from None
        return data

    if "constants.pkl" in entries:
        raise NotImplementedError(
            "load: the file holds TorchScript, which minitorch lacks.\n"
            "In PyTorch, save the model's `state_dict()`."
        )
    if "byteorder" in entries and read("byteorder") != sys.byteorder.encode():
        raise NotImplementedError("load: the file is from a machine of the other byte order.")
    storages: dict[str, Tensor] = {}

    def storage(identity: Any) -> Storage:
        match identity:
            case ("storage", dtype, str(key), str(location), count):
                nbytes = _nbytes(dtype, count)
            case _:
                raise _damaged("a storage's description is of an unknown form")
        if key not in storages:
            data = read(f"data/{key}")
            if len(data) != nbytes:
                raise _damaged(f"storage {key} has {len(data)} bytes in place of {nbytes}")
            storages[key] = relocate(_tensor_of(data), location)
        return Storage(storages[key], dtype)

    return unpickle(_Bounded(io.BytesIO(read("data.pkl"))), storage)


class _Bounded:
    """A file that never makes room for more bytes than it has."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.tell = file.tell
        self.readline = file.readline
        start = file.tell()
        file.seek(0, os.SEEK_END)
        self._end = file.tell()
        file.seek(start)

    @property
    def left(self) -> int:
        return self._end - self.tell()

    def read(self, count: int) -> bytes:
        return self._file.read(min(count, self.left))

    def exactly(self, count: int) -> bytes:
        if not 0 <= count <= self.left:
            raise _damaged(f"{count} more bytes should follow, and {self.left} do")
        return self._file.read(count)

    def integers(self, count: int) -> tuple[int, ...]:
        data = self.exactly(8 * count)
        return struct.unpack(f"<{count}q", data)


def _part(root: Storage, offset: int, count: int) -> Storage:
    size = root.dtype.itemsize
    return Storage(root.bytes[offset * size : (offset + count) * size], root.dtype)


def read_legacy(raw: IO[bytes], unpickle: Unpickle, relocate: Relocation) -> Any:
    """Reads the format of PyTorch 0.1.10 to 1.5: five pickles, and then the storages."""
    file = _Bounded(raw)
    magic = unpickle(file, _no_ids)
    if not isinstance(magic, int) or magic != _LEGACY_MAGIC:
        raise RuntimeError("load: the file is a plain pickle.\nRead it with `pickle.load`.")
    if unpickle(file, _no_ids) != _LEGACY_VERSION:
        raise _damaged("its version is unknown")
    _system = unpickle(file, _no_ids)
    storages: dict[str, Storage] = {}
    available = file.left

    # The tensors come first, so their storages are made now and filled later.
    def storage(identity: Any) -> object:
        nonlocal available
        match identity:
            case ("module", cls, *_source):
                return cls
            case ("storage", dtype, str(key), str(location), count, part):
                nbytes = _nbytes(dtype, count)
            case _:
                raise _damaged("a storage's description is of an unknown form")
        if key not in storages:
            if nbytes > available:
                raise _damaged(f"a storage needs {nbytes} bytes, and only {available} are left")
            available -= nbytes
            storages[key] = Storage(relocate(aten.zeros(nbytes, dtype=_C.uint8), location), dtype)
        return storages[key] if part is None else _part(storages[key], *listed(part)[1:])

    result = unpickle(file, storage)
    keys = unpickle(file, _no_ids)
    if not (isinstance(keys, list) and all(isinstance(key, str) for key in keys)):
        raise _damaged("its list of storages is missing")
    if sorted(keys) != sorted(storages):
        raise _damaged("it lists other storages than its tensors use")
    for key in keys:
        target = storages[key]
        (count,) = file.integers(1)
        if _nbytes(target.dtype, count) != target.bytes.numel():
            raise _damaged(f"storage {key} has the wrong length")
        target.bytes.copy_(_tensor_of(file.exactly(target.bytes.numel())))
    return result


def read_tar(raw: IO[bytes], unpickle: Unpickle, relocate: Relocation) -> Any:
    """Reads PyTorch's first format, in which the first ResNets were published."""
    size = _Bounded(raw).left
    objects: dict[int, Any] = {}

    def member(name: str) -> _Bounded:
        entry = archive.getmember(name)
        content = archive.extractfile(entry) if entry.isfile() and entry.size <= size else None
        if content is None:
            raise _damaged(f"`{name}` is not a file within the archive")
        return _Bounded(content)

    def find(identity: Any) -> object:
        return identity[0] if isinstance(identity, tuple) else objects[int(identity)]

    try:
        with tarfile.open(fileobj=raw, mode="r:") as archive:
            file = member("storages")
            for _ in range(unpickle(file, _no_ids)):
                key, location, dtype = listed(unpickle(file, _no_ids))
                data = file.exactly(_nbytes(dtype, *file.integers(1)))
                objects[int(key)] = Storage(relocate(_tensor_of(data), location), dtype)
            for key, root, offset, count in map(listed, listed(unpickle(file, _no_ids))):
                objects[int(key)] = _part(objects[int(root)], offset, count)

            file = member("tensors")
            for _ in range(unpickle(file, _no_ids)):
                key, storage, _class = listed(unpickle(file, _no_ids))
                dims, _unused = struct.unpack("<ii", file.exactly(8))
                sizes = file.integers(dims)
                strides = file.integers(dims)
                (offset,) = file.integers(1)
                objects[int(key)] = view(objects[int(storage)], offset, sizes, strides)
            return unpickle(member("pickle"), find)
    except (tarfile.TarError, KeyError, TypeError, ValueError) as error:
        raise _damaged(str(error)) from None
