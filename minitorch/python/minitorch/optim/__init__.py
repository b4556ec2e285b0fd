"""Optimizers: rules that move parameters along their gradients."""

from typing import TYPE_CHECKING

from .. import _missing
from . import lr_scheduler
from ._adam import Adam, AdamW
from ._adam_variants import Adamax, NAdam, RAdam
from ._adaptive import Adadelta, Adagrad, RMSprop, Rprop
from ._lbfgs import LBFGS
from ._sgd import ASGD, SGD
from .optimizer import Optimizer

__all__ = [
    "ASGD",
    "LBFGS",
    "SGD",
    "Adadelta",
    "Adagrad",
    "Adam",
    "AdamW",
    "Adamax",
    "NAdam",
    "Optimizer",
    "RAdam",
    "RMSprop",
    "Rprop",
    "lr_scheduler",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
