"""Probability distributions whose parameters are tensors, as in `torch.distributions`.

On the CPU a seed gives PyTorch's samples.
"""

import re
import sys
from typing import TYPE_CHECKING

from .. import _missing
from . import constraints as constraints
from . import kl as kl
from . import transforms as transforms
from . import utils as utils
from ._categorical import *
from ._continuous import *
from ._discrete import *
from ._distribution import *
from ._gamma import *
from ._transformed import *
from .kl import *
from .transforms import *


def _name_modules() -> None:
    """PyTorch has a module for each class, and programs import from `distributions.normal`."""
    for name, member in list(globals().items()):
        if isinstance(member, type) and member.__module__.startswith(f"{__name__}._"):
            short = "studentT" if name == "StudentT" else re.sub(r"\B([A-Z])", r"_\1", name).lower()
            globals()[short] = sys.modules[f"{__name__}.{short}"] = sys.modules[member.__module__]


_name_modules()

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
