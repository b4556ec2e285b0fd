"""Which version this is, and what it was built with."""

import re
from typing import TYPE_CHECKING, Any

from . import _C, _missing

#: The version of PyTorch whose behaviour minitorch follows.
FOLLOWED = "2.11.0"

__version__ = _C.__version__
# One build serves every version of CUDA, and a machine that has none.
cuda: str | None = None
hip: str | None = None
xpu: str | None = None
debug = False


class Version(str):
    """A string that compares with another version, or with a tuple, number by number."""

    def _order(self, other: Any) -> int:
        ours, theirs = _numbers(self), _numbers(other)
        return (ours > theirs) - (ours < theirs)

    def __lt__(self, other: Any) -> bool:
        return self._order(other) < 0

    def __le__(self, other: Any) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: Any) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: Any) -> bool:
        return self._order(other) >= 0


def _numbers(version: object) -> list[int]:
    numbers = [int(it) for it in re.findall(r"\d+", str(version).partition("+")[0])]
    return [*numbers, 0, 0, 0][:3]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
