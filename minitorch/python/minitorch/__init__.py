"""A tensor library with PyTorch's architecture and interface: `import minitorch as torch`."""

import importlib
import importlib.machinery
import os
import sys
from typing import TYPE_CHECKING

from . import _C, _missing, _python_operators, _subclass, _tensor  # noqa: F401
from . import amp as amp
from . import autograd as autograd
from . import backends as backends
from . import checkpoint as checkpoint
from . import cuda as cuda
from . import linalg as linalg
from . import ops as ops
from . import overrides as overrides
from . import random as random
from . import return_types as return_types
from ._C import OutOfMemoryError as OutOfMemoryError
from ._C import Tensor as Tensor
from ._C import __version__ as __version__
from ._C import can_cast as can_cast
from ._C import channels_last as channels_last
from ._C import contiguous_format as contiguous_format
from ._C import device as device
from ._C import get_default_device as get_default_device
from ._C import get_num_threads as get_num_threads
from ._C import is_inference_mode_enabled as is_inference_mode_enabled
from ._C import memory_format as memory_format
from ._C import preserve_format as preserve_format
from ._C import promote_types as promote_types
from ._C import set_default_device as set_default_device
from ._C import set_num_threads as set_num_threads
from ._checks import _assert as _assert
from ._checks import _check as _check
from ._create import *
from ._dtypes import *
from ._functional import *
from ._legacy import *
from ._operators import *
from ._shape_functions import *
from ._sharing import from_dlpack as from_dlpack
from ._sharing import from_numpy as from_numpy
from ._sharing import frombuffer as frombuffer
from ._size import Size as Size
from ._tensor import _parse_to as _parse_to
from .amp import GradScaler as GradScaler
from .amp import autocast as autocast
from .autograd.grad_mode import enable_grad as enable_grad
from .autograd.grad_mode import inference_mode as inference_mode
from .autograd.grad_mode import is_grad_enabled as is_grad_enabled
from .autograd.grad_mode import no_grad as no_grad
from .autograd.grad_mode import set_grad_enabled as set_grad_enabled
from .backends import are_deterministic_algorithms_enabled as are_deterministic_algorithms_enabled
from .backends import get_float32_matmul_precision as get_float32_matmul_precision
from .backends import set_float32_matmul_precision as set_float32_matmul_precision
from .backends import use_deterministic_algorithms as use_deterministic_algorithms
from .random import *
from .serialization import *
from .sparse import sparse_coo_tensor as sparse_coo_tensor
from .sparse import spmm as spmm

sys.meta_path.append(_missing.ModuleFinder)

# Programs ask for these kinds of GPU in turn, to find one that is there.
_ABSENT: dict[str, object] = {"is_available": lambda: False, "device_count": lambda: 0}
mps = _missing.submodule(f"{__name__}.mps", _ABSENT)
xpu = _missing.submodule(f"{__name__}.xpu", _ABSENT)

# A forked child has none of the kernels' helper threads, and `get_num_threads` should say so.
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=lambda: set_num_threads(1))

if TYPE_CHECKING:
    from . import accelerator as accelerator
    from . import distributions as distributions
    from . import hub as hub
    from . import library as library
    from . import nn as nn
    from . import optim as optim
    from . import special as special
    from . import testing as testing
    from . import utils as utils
    from .compiler import compile as compile
else:

    def __getattr__(name: str) -> object:
        if name == "compile":
            return importlib.import_module(f"{__name__}.compiler").compile
        # The other modules load on first use, so that a mistake in one leaves the rest working.
        if name.isidentifier() and importlib.machinery.PathFinder.find_spec(name, __path__):
            return importlib.import_module(f"{__name__}.{name}")
        return _missing.look_up(__name__, name)
