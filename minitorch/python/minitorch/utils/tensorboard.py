"""Numbers and text for TensorBoard to show. Writing them needs no other package.

An event file is a series of records with checksums, and each record is a protocol buffer.
"""

from __future__ import annotations

import os
import socket
import struct
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .. import _missing

if TYPE_CHECKING:
    from typing import Self


class SummaryWriter:
    """Appends events to a new file in `log_dir`. Each is written at once, so there is no queue."""

    def __init__(
        self,
        log_dir: str | os.PathLike[str] | None = None,
        comment: str = "",
        purge_step: int | None = None,
        max_queue: int = 10,
        flush_secs: float = 120,
        filename_suffix: str = "",
    ) -> None:
        host = socket.gethostname()
        default = os.path.join("runs", f"{time.strftime('%b%d_%H-%M-%S')}_{host}{comment}")
        self.log_dir = os.fspath(log_dir or default)
        unique = f"{int(time.time())}.{host}.{os.getpid()}.{id(self)}"
        self._name = f"events.out.tfevents.{unique}{filename_suffix}"
        self._write(self.log_dir, b"", None, None)
        if purge_step is not None:
            # TensorBoard forgets the steps from this one on when it sees that a session starts.
            self._write(self.log_dir, _nested(7, _integer(1, 1)), purge_step, None)

    def get_logdir(self) -> str:
        return self.log_dir

    def add_scalar(
        self,
        tag: str,
        scalar_value: Any,
        global_step: int | None = None,
        walltime: float | None = None,
    ) -> None:
        self._write(self.log_dir, _scalar(tag, scalar_value), global_step, walltime)

    def add_scalars(
        self,
        main_tag: str,
        tag_scalar_dict: Mapping[str, Any],
        global_step: int | None = None,
        walltime: float | None = None,
    ) -> None:
        """Shows several curves in one plot, by writing each as a run of its own."""
        for tag, value in tag_scalar_dict.items():
            folder = os.path.join(self.log_dir, f"{main_tag.replace('/', '_')}_{tag}")
            self._write(folder, _scalar(main_tag, value), global_step, walltime)

    def add_text(
        self,
        tag: str,
        text_string: str,
        global_step: int | None = None,
        walltime: float | None = None,
    ) -> None:
        # The text is a tensor of dtype 7, which means strings, and of shape [1].
        shape = _nested(2, _nested(2, _integer(1, 1)))
        tensor = _nested(8, _integer(1, 7) + shape + _nested(8, text_string.encode()))
        plugin = _nested(9, _nested(1, _nested(1, b"text")))
        summary = _summary(f"{tag}/text_summary", tensor + plugin)
        self._write(self.log_dir, summary, global_step, walltime)

    def _write(self, folder: str, content: bytes, step: int | None, when: float | None) -> None:
        os.makedirs(folder, exist_ok=True)
        header = b"\x09" + struct.pack("<d", time.time() if when is None else when)
        with open(os.path.join(folder, self._name), "ab") as file:
            if file.tell() == 0:
                file.write(_record(header + _nested(3, b"brain.Event:2")))
            if content:
                file.write(_record(header + _integer(2, int(step or 0)) + content))

    def flush(self) -> None:
        """Does nothing, since no event waits to be written."""

    def close(self) -> None:
        """Does nothing, since no file is kept open."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            raise _missing.attribute("SummaryWriter", name)


def _scalar(tag: str, value: Any) -> bytes:
    number = float(value.item() if hasattr(value, "item") else value)
    try:
        packed = struct.pack("<f", number)
    except OverflowError:
        packed = struct.pack("<f", number * float("inf"))
    return _summary(tag, b"\x15" + packed)


def _summary(tag: str, value: bytes) -> bytes:
    return _nested(5, _nested(1, _nested(1, tag.encode()) + value))


def _varint(number: int) -> bytes:
    """Writes seven bits to a byte, lowest first. The eighth bit says that more follow."""
    high, low = divmod(number % 2**64, 128)
    return bytes([low | 128]) + _varint(high) if high else bytes([low])


def _integer(field: int, number: int) -> bytes:
    return _varint(field << 3) + _varint(number)


def _nested(field: int, content: bytes) -> bytes:
    return _varint(field << 3 | 2) + _varint(len(content)) + content


def _record(event: bytes) -> bytes:
    length = struct.pack("<Q", len(event))
    return length + _checksum(length) + event + _checksum(event)


def _checksum(data: bytes) -> bytes:
    """Returns the CRC-32C of `data`, rotated and shifted as the format asks."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ 0x82F63B78 * (crc & 1)
    crc ^= 0xFFFFFFFF
    return struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) % 2**32)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
