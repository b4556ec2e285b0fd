"""The layers under their long names in PyTorch, such as `nn.modules.linear.Linear`.

Programs import these, and a saved module names its classes by them.
"""

from __future__ import annotations

import functools
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING, Any

from minitorch import _missing

from ._module import Module

# Each of PyTorch's files, with patterns for its classes. The first that matches decides.
_FILES = {
    "module": "Module",
    "container": "Sequential Module* Parameter*",
    "adaptive": "AdaptiveLogSoftmaxWithLoss",
    "loss": "*Loss",
    "batchnorm": "*BatchNorm* _NormBase",
    "instancenorm": "*InstanceNorm*",
    "normalization": "*Norm CrossMapLRN2d",
    "conv": "*Conv*",
    "pooling": "*Pool* *Unpool*",
    "padding": "*Pad*",
    "dropout": "*Dropout*",
    "linear": "*Linear Bilinear Identity",
    "sparse": "Embedding*",
    "rnn": "RNN* LSTM* GRU*",
    "transformer": "Transformer*",
    "flatten": "Flatten Unflatten",
    "fold": "Fold Unfold",
    "distance": "CosineSimilarity PairwiseDistance",
    "pixelshuffle": "Pixel*",
    "channelshuffle": "ChannelShuffle",
    "upsampling": "Upsampl*",
    "activation": "*",
}


def file_of(name: str) -> str:
    """Returns the file in which PyTorch defines the layer `name`."""
    for file, patterns in _FILES.items():
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return file
    raise AssertionError("the last pattern matches every name")


def _layers(base: type[Module]) -> Iterator[type[Module]]:
    if base.__module__.startswith(("minitorch.nn._", "minitorch.nn.modules")):
        yield base
        for subclass in base.__subclasses__():
            yield from _layers(subclass)


def _as_tuple(count: int, x: Any) -> tuple[Any, ...]:
    return tuple(x) if isinstance(x, Iterable) else (x,) * count


def _ntuple(n: int, name: str = "parse") -> Any:
    return functools.partial(_as_tuple, n)


def consume_prefix_in_state_dict_if_present(state_dict: dict[str, Any], prefix: str) -> None:
    """Takes a prefix, such as `DataParallel`'s "module.", off the keys that have it."""
    for key in [key for key in state_dict if key.startswith(prefix)]:
        state_dict[key.removeprefix(prefix)] = state_dict.pop(key)
    versions = getattr(state_dict, "_metadata", {})
    for key in [key for key in versions if key and f"{key}.".startswith(prefix)]:
        versions[key[len(prefix) :]] = versions.pop(key)


LAYERS = {layer.__name__: layer for layer in _layers(Module)}
globals().update(LAYERS)
for _file in _FILES:
    _members: dict[str, object] = {
        name: it for name, it in LAYERS.items() if file_of(name) == _file
    }
    globals()[_file] = _missing.submodule(f"{__name__}.{_file}", _members)

utils = _missing.submodule(
    f"{__name__}.utils",
    {
        "_ntuple": _ntuple,
        "_single": _ntuple(1),
        "_pair": _ntuple(2),
        "_triple": _ntuple(3),
        "_quadruple": _ntuple(4),
        "consume_prefix_in_state_dict_if_present": consume_prefix_in_state_dict_if_present,
    },
)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
