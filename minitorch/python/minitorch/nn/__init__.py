"""Neural networks: modules that own parameters, and the functions that they call."""

import importlib
from typing import TYPE_CHECKING

from .. import _missing
from . import functional, init, utils
from ._activations import GELU, LogSoftmax, ReLU, Sigmoid, SiLU, Softmax, Tanh
from ._containers import ModuleDict, ModuleList, Sequential
from ._conv import Conv2d
from ._layers import Dropout, Embedding, Flatten, Identity, LayerNorm, Linear, Unflatten
from ._losses import CrossEntropyLoss, MSELoss
from ._lp_pool import LPPool1d, LPPool2d
from ._module import Module
from ._padding import (
    CircularPad1d,
    CircularPad2d,
    ConstantPad1d,
    ConstantPad2d,
    ReflectionPad1d,
    ReflectionPad2d,
    ReplicationPad1d,
    ReplicationPad2d,
    ZeroPad1d,
    ZeroPad2d,
)
from ._pooling import AvgPool1d, AvgPool2d, MaxPool2d
from .parameter import Parameter

__all__ = [
    "GELU",
    "AvgPool1d",
    "AvgPool2d",
    "CircularPad1d",
    "CircularPad2d",
    "ConstantPad1d",
    "ConstantPad2d",
    "Conv2d",
    "CrossEntropyLoss",
    "Dropout",
    "Embedding",
    "Flatten",
    "Identity",
    "LPPool1d",
    "LPPool2d",
    "LayerNorm",
    "Linear",
    "LogSoftmax",
    "MSELoss",
    "MaxPool2d",
    "Module",
    "ModuleDict",
    "ModuleList",
    "Parameter",
    "ReLU",
    "ReflectionPad1d",
    "ReflectionPad2d",
    "ReplicationPad1d",
    "ReplicationPad2d",
    "Sequential",
    "SiLU",
    "Sigmoid",
    "Softmax",
    "Tanh",
    "Unflatten",
    "ZeroPad1d",
    "ZeroPad2d",
    "functional",
    "init",
    "utils",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # These two are made from the rest of the package, so they load after it.
        if name in ("modules", "parallel"):
            return importlib.import_module(f"{__name__}.{name}")
        if name == "DataParallel":
            return importlib.import_module(f"{__name__}.parallel").DataParallel
        return _missing.look_up(__name__, name)
