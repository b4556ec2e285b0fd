"""Making `torch` and every `torch.x.y` stand for the same module objects of minitorch."""

import importlib
import os
import sys
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType

import minitorch
from minitorch import _C, _missing, version

#: Holds a `torch.py` that calls `install`. A new interpreter finds that in place of PyTorch.
_FOLDER = str(Path(__file__).with_name("path"))


def install() -> None:
    """Puts minitorch in PyTorch's place, in this process and in those that it starts."""
    if _missing.is_standing_in():
        return
    sys.meta_path.insert(0, _AliasFinder)
    _add_aliases()
    if _FOLDER not in sys.path:
        sys.path.insert(0, _FOLDER)
    inherited = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    if _FOLDER not in inherited:
        os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [_FOLDER, *inherited]))

    # Programs choose what to call by PyTorch's version, so they get the one that we follow.
    minitorch.__version__ = version.__version__ = version.Version(
        f"{version.FOLLOWED}+minitorch.{_C.__version__}"
    )
    # Libraries call these two private functions of PyTorch's on every use.
    vars(_C).update(_log_api_usage_once=lambda name: None, _get_tracing_state=lambda: None)
    vars(_C)["__getattr__"] = _missing._getattr_of(_C.__name__)


def _add_aliases() -> None:
    # All that are loaded get theirs now. A later `import torch.autograd.gradcheck` would replace
    # the function `gradcheck` in its package with the module.
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] == "minitorch":
            sys.modules[name.removeprefix("mini")] = module


class _AliasFinder:
    """Asked first, it answers for `torch.x` with `minitorch.x`."""

    @classmethod
    def find_spec(cls, name: str, *_: object) -> ModuleSpec | None:
        if not name.startswith("torch."):
            return None
        try:
            importlib.import_module(f"mini{name}")
        except ModuleNotFoundError as error:
            # `ModuleFinder` gives no advice to `importlib.util.find_spec`, which expects None.
            if error.name != f"mini{name}" or _missing.ADVICE in str(error):
                raise
            return None
        return ModuleSpec(name, cls)  # type: ignore[arg-type]

    @staticmethod
    def create_module(spec: ModuleSpec) -> None:
        return None

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        # An import returns whatever it then finds in `sys.modules`.
        _add_aliases()
