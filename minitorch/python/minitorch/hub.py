"""Published weights, in the folder where PyTorch keeps them, so that both use one download."""

import hashlib
import os
import re
import sys
import urllib.parse
import urllib.request
from typing import TYPE_CHECKING, Any

from . import _missing
from ._files import replacing
from .serialization import load

_folder: str | None = None


def _get_torch_home() -> str:
    cache = os.environ.get("XDG_CACHE_HOME", "~/.cache")
    return os.path.expanduser(os.environ.get("TORCH_HOME", os.path.join(cache, "torch")))


def get_dir() -> str:
    return _folder or os.path.join(_get_torch_home(), "hub")


def set_dir(d: str | os.PathLike[str]) -> None:
    global _folder
    _folder = os.path.expanduser(d)


def download_url_to_file(
    url: str, dst: str, hash_prefix: str | None = None, progress: bool = True
) -> None:
    """Writes the file only if it arrives whole, and its SHA-256 begins with `hash_prefix`."""
    digest = hashlib.sha256()
    request = urllib.request.Request(url, headers={"User-Agent": "minitorch"})
    with urllib.request.urlopen(request) as reply, replacing(os.path.expanduser(dst)) as file:
        while chunk := reply.read(2**20):
            digest.update(chunk)
            file.write(chunk)
        expected = int(reply.headers.get("Content-Length", file.tell()))
        if file.tell() != expected:
            raise RuntimeError(f"{url} ended after {file.tell()} of {expected} bytes.\nTry again.")
        if not digest.hexdigest().startswith(hash_prefix or ""):
            raise RuntimeError(
                f"the SHA-256 of {url} is {digest.hexdigest()}.\n"
                f"Expected it to begin with {hash_prefix}."
            )


def load_state_dict_from_url(
    url: str,
    model_dir: str | None = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = True,
) -> Any:
    """Loads a file, and downloads it first unless it is in `model_dir`.

    With `check_hash`, a name such as `resnet-f37072fd.pth` gives the start of the file's SHA-256.
    Unlike PyTorch's, it runs no code from the file unless `weights_only` is False.
    """
    folder = model_dir or os.path.join(get_dir(), "checkpoints")
    name = file_name or os.path.basename(urllib.parse.urlparse(url).path)
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        os.makedirs(folder, exist_ok=True)
        print(f"Downloading {url} to {path}", file=sys.stderr)
        in_name = re.search(r"-([0-9a-f]+)\.", name) if check_hash else None
        download_url_to_file(url, path, in_name[1] if in_name else None)
    return load(path, map_location, weights_only=weights_only)


class _NoProgressBar:
    """What libraries get for `tqdm` if that is not installed."""

    def __init__(self, *args: object, **kwargs: object) -> None:
        self.total: int | None = None
        self.n = 0

    def update(self, n: int = 1) -> None:
        self.n += n

    def __enter__(self) -> "_NoProgressBar":  # noqa: PYI034 (Python 3.10 has no `Self`)
        return self

    def __exit__(self, *exception: object) -> None:
        pass


def tqdm(*args: Any, **kwargs: Any) -> Any:
    try:
        from tqdm import tqdm as progress_bar  # type: ignore[import-untyped]
    except ImportError:
        return _NoProgressBar()
    return progress_bar(*args, **kwargs)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
