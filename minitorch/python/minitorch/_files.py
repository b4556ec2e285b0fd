"""Writing a file so that, whenever the process stops, its path holds the old one or the new."""

import contextlib
import glob
import os
import shutil
import time
from collections.abc import Iterator
from typing import BinaryIO

# Another process may be writing the same path, but then its file has changed lately.
_SECONDS_UNTIL_ABANDONED = 600


@contextlib.contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Opens a new file, which takes the place of `path` if the block ends without an error."""
    # A device or a pipe cannot be replaced.
    if os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as file:
            yield file
        return
    target = os.path.realpath(path)
    _remove_abandoned(target)
    partial = f"{target}.{os.urandom(4).hex()}.partial"
    try:
        with open(partial, "xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if os.path.exists(target):
            shutil.copymode(target, partial)
        os.replace(partial, target)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.remove(partial)


def _remove_abandoned(target: str) -> None:
    """Removes what a killed process left."""
    for partial in glob.glob(f"{glob.escape(target)}.{'[0-9a-f]' * 8}.partial"):
        with contextlib.suppress(OSError):
            if time.time() - os.path.getmtime(partial) > _SECONDS_UNTIL_ABANDONED:
                os.remove(partial)
