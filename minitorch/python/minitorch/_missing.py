"""Saying that minitorch lacks something, at the call and not at an import.

A program imports much that it never uses, so an `import` of a name that we lack gives a
*placeholder*, which raises an error when it is used. But a program may also ask for a name in order
to choose another way, with `hasattr`, `getattr`, `importlib` or a `try` block. Such a question gets
the true answer. The instruction that the caller is running tells the two cases apart.
"""

import dis
import functools
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import CodeType, FrameType, ModuleType
from typing import Any, NoReturn

from . import _C

ADVICE = (
    "minitorch has only part of PyTorch, so if the name is right, this is a feature that it lacks. "
    "The page on the Python package in `minitorch book` lists what it has."
)

_IMPORTS = ("IMPORT_NAME", "IMPORT_FROM")
_ATTRIBUTES = ("LOAD_ATTR", "LOAD_METHOD")


def is_standing_in() -> bool:
    """Returns whether `torch` is minitorch, as under `python -m minitorch`."""
    return sys.modules.get("torch") is sys.modules["minitorch"]


def attribute(owner: str, name: str) -> AttributeError:
    """Returns the error for a class's `__getattr__` to raise."""
    return AttributeError(f"{owner} has no attribute {name!r}.\n{ADVICE}", name=name)


def look_up(owner: str, name: str) -> Any:
    """The body of a module's `__getattr__`: returns a placeholder, or raises `AttributeError`."""
    caller = sys._getframe(2)
    # What is one file here may be a package in PyTorch, and `import` looks below it only if it is.
    if name == "__path__" and _is_in_importlib(caller):
        return []
    # Other people's code also names things in annotations and comparisons, as in `== torch.uint16`.
    instructions = _IMPORTS + _ATTRIBUTES if is_standing_in() else _IMPORTS
    if name.startswith("__") or not _relies_on_it(caller, instructions):
        raise attribute(owner, name)
    return _placeholder(f"{owner}.{name}")


def submodule(name: str, members: dict[str, object], kind: type[ModuleType] = ModuleType) -> Any:
    """Makes a module that has no file, and that `import` finds all the same."""
    module = sys.modules[name] = kind(name)
    vars(module).update(members, __spec__=ModuleSpec(name, None), __getattr__=_getattr_of(name))
    return module


def _getattr_of(owner: str) -> Any:
    return lambda name: look_up(owner, name)


class Placeholder(type):
    """Stands for a name that we lack. It is a class, so it may be a base or an annotation."""

    _lacking: str

    def _refuse(cls, *args: object, **kwargs: object) -> NoReturn:
        raise NotImplementedError(f"minitorch lacks `{cls._lacking}`.\n{ADVICE}")

    __call__ = __bool__ = __iter__ = __contains__ = __index__ = __float__ = _refuse

    def __getattr__(cls, name: str) -> Any:
        return look_up(cls._lacking, name)

    def __setattr__(cls, name: str, value: object) -> None:
        # A switch that we lack must not seem to be set. A subclass is the program's own.
        if "_lacking" in vars(cls):
            _placeholder(f"{cls._lacking}.{name}")()
        super().__setattr__(name, value)

    def __getitem__(cls, parameters: object) -> "Placeholder":
        return cls

    def __repr__(cls) -> str:
        return f"<{cls._lacking}, which minitorch lacks>"


@functools.cache
def _placeholder(path: str) -> Placeholder:
    name = path.replace("minitorch", "torch", 1) if is_standing_in() else path
    return Placeholder(name, (), {"_lacking": name, "__module__": "builtins"})


class _EmptyModule(ModuleType):
    def __setattr__(self, name: str, value: object) -> None:
        if not (name.startswith("__") or isinstance(value, ModuleType)):
            _placeholder(f"{self.__name__}.{name}")()
        super().__setattr__(name, value)


class ModuleFinder:
    """Asked last, it gives `import minitorch.package` a module in which every name is lacking."""

    @classmethod
    def find_spec(
        cls, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        if not name.startswith("minitorch."):
            return None
        if _class_named_by(name):
            return ModuleSpec(name, cls)  # type: ignore[arg-type]
        caller: FrameType | None = sys._getframe(1)
        while caller and _is_in_importlib(caller):
            # `from minitorch import x` tries the module `x` first, and then asks `look_up`.
            if caller.f_code.co_name == "_handle_fromlist":
                return None
            if caller.f_globals["__name__"] == "importlib.util":
                return None
            caller = caller.f_back
        if caller and _relies_on_it(caller, _IMPORTS):
            return ModuleSpec(name, cls, is_package=True)  # type: ignore[arg-type]
        raise ModuleNotFoundError(f"No module named {name!r}.\n{ADVICE}", name=name)

    @staticmethod
    def create_module(spec: ModuleSpec) -> ModuleType:
        return _EmptyModule(spec.name)

    @staticmethod
    def exec_module(module: ModuleType) -> None:
        vars(module)["__getattr__"] = _getattr_of(module.__name__)
        vars(module).update(_class_named_by(module.__name__))


def _class_named_by(module: str) -> dict[str, type]:
    """Finds `optim.Adam` for `optim.adam`: PyTorch has a file for each class of these packages."""
    package, _, file = module.rpartition(".")
    if package.rpartition(".")[2] not in ("optim", "distributions", "amp", "parallel"):
        return {}
    members = vars(sys.modules[package]).items()
    wanted = file.replace("_", "")
    return {name: it for name, it in members if isinstance(it, type) and name.lower() == wanted}


def _is_in_importlib(frame: FrameType) -> bool:
    name: str = frame.f_globals.get("__name__", "")
    return name.startswith(("importlib", "_frozen_importlib", "minitorch._stand_in"))


def _relies_on_it(caller: FrameType, instructions: Sequence[str]) -> bool:
    """Returns whether a program is running one of `instructions`, with no plan for its failure."""
    if caller.f_globals.get("__name__", "").partition(".")[0] == "minitorch":
        return False
    code = caller.f_code
    place = caller.f_lasti
    is_guarded = any(place in block for block in _try_blocks(code))
    return dis.opname[code.co_code[place]] in instructions and not is_guarded


@functools.lru_cache(maxsize=64)
def _try_blocks(code: CodeType) -> list[range]:
    """Returns the offsets of the instructions whose failure an `except` clause would see."""
    bytecode: Any = dis.Bytecode(code)
    # Some `with` blocks catch errors too.
    can_suppress = "suppress" in code.co_names
    if not hasattr(bytecode, "exception_entries"):
        # Before Python 3.11, an instruction opens each block.
        openers = ["SETUP_FINALLY"] + ["SETUP_WITH"] * can_suppress
        return [range(it.offset, it.argval) for it in bytecode if it.opname in openers]
    names = {it.offset: it.opname for it in bytecode}
    blocks = []
    for entry in bytecode.exception_entries:
        is_with = names.get(entry.target + 2) == "WITH_EXCEPT_START"
        if names[entry.target] == "PUSH_EXC_INFO" and (can_suppress or not is_with):
            blocks.append(range(entry.start, entry.end))
    return blocks


def require_chapter(number: int, feature: str, binding: str) -> None:
    """Checks for a function of `_C` that is compiled only once its chapter is unlocked."""
    if not hasattr(_C, binding):
        raise NotImplementedError(
            f"{feature} comes with chapter {number}.\nUnlock it, and build the package again."
        )
