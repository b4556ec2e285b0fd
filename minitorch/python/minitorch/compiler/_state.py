"""Finding all that a function can read besides its input tensors, and noticing when it changes.

A plan repeats what a function did once. That is right only if the function depends on nothing else
that has changed, and has no effect of its own. So before a trace we follow every name in the
function's code to its value, and every value to its parts. Meeting anything that we do not
understand, such as `print` or a NumPy array, means that the function is not compiled.

PyTorch's Dynamo interprets the bytecode instead, and so guards only what one run really reads.
"""

import argparse
import builtins
import dataclasses
import dis
import enum
import functools
import math
import operator
from collections import OrderedDict
from collections.abc import Callable, Iterable
from types import (
    BuiltinFunctionType,
    CellType,
    CodeType,
    FunctionType,
    MemberDescriptorType,
    MethodType,
    ModuleType,
    SimpleNamespace,
)
from typing import Any

from .. import _C, _dtypes
from .._C import Tensor
from .._size import Size
from ..nn.parameter import Parameter

CONSTANTS = frozenset(
    [
        *(
            type(None),
            type(...),
            type(NotImplemented),
            bool,
            int,
            float,
            complex,
            str,
            bytes,
            range,
        ),
        *(Size, _C.dtype, _C.device, _C.memory_format, _dtypes.layout),
    ]
)

_PURE_NAMES = """
    abs all any bool complex dict divmod enumerate filter float hasattr int isinstance iter len list
    map max min next pow range reversed round slice sorted str sum super tuple zip
"""
_PURE = [
    *(getattr(builtins, name) for name in _PURE_NAMES.split()),
    *(it for it in vars(math).values() if callable(it)),
    *(Tensor, Size, _C.device, _C.dtype),
]
_PURE_IDS = frozenset(map(id, _PURE))

# The code in these parts of minitorch reads only its arguments, and the modes that a plan checks.
_PURE_PARTS = ("nn", "linalg", "special", "_create", "_dtypes", "_functional", "compiler")
_PURE_MODES = ("no_grad", "enable_grad", "is_grad_enabled", "autocast")
# These write to the running statistics, which their schemas do not declare.
_UNDECLARED_WRITERS = ("batch_norm", "native_batch_norm", "instance_norm")

# What a fake tensor answers as the real one would, besides the operators.
_TENSOR_NAMES = """
    T bfloat16 bool byte cdouble cfloat char cpu cuda device dim double dtype element_size float half
    imag int is_contiguous is_cpu is_cuda is_floating_point is_complex long mT ndim ndimension
    nelement new_tensor norm numel real requires_grad shape short size stride to type where
"""
# These make a tensor's object stand for another tensor.
_CHANGING_LAYOUT = """
    as_strided_ resize_ resize_as_ set_ squeeze_ swapaxes_ swapdims_ t_ transpose_ unsqueeze_
"""
_HARMLESS_DUNDERS = ("__call__", "__name__")
# A traced function cannot make or change an object, so these methods of its class never run.
_UNUSED_METHODS = """
    __init__ __post_init__ __new__ __init_subclass__ __class_getitem__ __setattr__ __delattr__
    __repr__ __getstate__ __setstate__ __reduce__ __reduce_ex__ __copy__ __deepcopy__ __replace__
"""
_WRITES = ("STORE_ATTR", "DELETE_ATTR", "STORE_GLOBAL", "DELETE_GLOBAL")
_ABSENT = object()


class Untraceable(Exception):
    """Its text completes the sentence "The function ..."."""


class Wrapper:
    """Only calls `function`. A trace goes straight through it."""

    function: Callable[..., Any]


def is_plain_tensor(value: object) -> bool:
    return type(value) in (Tensor, Parameter)


class Contents:
    """What a list, a set or a dict holds now."""

    def __init__(self, container: Any) -> None:
        self._container = container
        self._is_mapping = hasattr(container, "keys")
        self.items = self._read()

    def _read(self) -> list[Any]:
        container = self._container
        return [*container, *container.values()] if self._is_mapping else [*container]

    def holds(self) -> bool:
        if not (self._container or self.items):
            return True
        now = self._read()
        return len(now) == len(self.items) and all(map(operator.is_, now, self.items))

    def restore(self) -> None:
        container = self._container
        if self.holds() or not hasattr(container, "clear"):
            return
        container.clear()
        if self._is_mapping:
            half = len(self.items) // 2
            container.update(zip(self.items[:half], self.items[half:], strict=True))
        elif isinstance(container, list):
            container.extend(self.items)
        else:
            container.update(self.items)


class State:
    """All that can be reached from `roots`, as it is now."""

    def __init__(self, roots: Iterable[object]) -> None:
        self._contents: list[Contents] = []
        self._variables: list[tuple[Callable[[], object], object]] = []
        self._reached: dict[int, object] = {}
        self._waiting = list(roots)
        # A class or a Python module has much that is never used, so we follow only the attributes
        # that some code names. More code brings more names, until nothing new is reached.
        self._names = {"forward"}
        self._namespaces: list[tuple[Any, set[str]]] = []
        self._classes: set[type] = set()
        while self._waiting:
            while self._waiting:
                self._visit(self._waiting.pop())
            for owner, followed in self._namespaces:
                for name in self._names - followed:
                    followed.add(name)
                    self._follow_attribute(owner, name)
        tensors = [it for it in self._reached.values() if isinstance(it, Tensor)]
        self._tensors = _C.TensorGuard(tensors)

    def __contains__(self, value: object) -> bool:
        return id(value) in self._reached

    def holds(self) -> bool:
        return (
            all(map(Contents.holds, self._contents))
            and all(read() is value for read, value in self._variables)
            and self._tensors.holds()
        )

    def restore(self) -> None:
        """Undoes a trace's changes to containers. Code that could change more is never traced."""
        for contents in self._contents:
            contents.restore()

    def _watch(self, read: Callable[[], object]) -> object:
        self._variables.append((read, value := read()))
        return value

    def _follow(self, read: Callable[[], object]) -> None:
        if (value := self._watch(read)) is not _ABSENT:
            self._waiting.append(value)

    def _follow_contents(self, container: Any) -> None:
        self._contents.append(contents := Contents(container))
        self._waiting += contents.items

    def _visit(self, value: Any) -> None:
        kind = type(value)
        if kind in CONSTANTS or id(value) in _PURE_IDS or value in self:
            return
        self._reached[id(value)] = value
        if kind in (list, set, dict, OrderedDict):
            self._follow_contents(value)
        elif kind in (tuple, frozenset):
            self._waiting += value
        elif kind is slice:
            self._waiting += [value.start, value.stop, value.step]
        elif is_plain_tensor(value):
            self._follow_contents(vars(value))
        elif isinstance(value, Wrapper):
            self._waiting.append(value.function)
        elif kind is MethodType:
            self._waiting += [value.__func__, value.__self__]
        elif kind in (staticmethod, classmethod):
            self._waiting.append(value.__func__)
        elif kind is property:
            self._waiting.append(value.fget)
        elif kind is functools.partial:
            self._waiting += [value.func, value.args, value.keywords]
        elif kind is _C.Function:
            _check_name(value.__name__)
        elif kind is _C.Overridable:
            self._waiting.append(value.__wrapped__)
        elif kind is FunctionType:
            self._visit_function(value)
        elif isinstance(value, ModuleType):
            self._namespaces.append((value, set()))
        elif isinstance(value, type):
            if not _is_built_in_error(value):
                self._names |= {"__init__", "__new__"}
                self._visit_class(value)
        elif kind is BuiltinFunctionType:
            raise _uses(value)
        elif not isinstance(value, enum.Enum):
            self._visit_instance(value)

    def _visit_instance(self, value: Any) -> None:
        if isinstance(value, tuple) and hasattr(value, "_fields"):
            self._waiting += value
            # Its fields are no code, but its other attributes may be.
            self._namespaces.append((type(value), set(value._fields)))
            return
        if type(value) not in (SimpleNamespace, argparse.Namespace):
            self._visit_class(type(value))
        if not hasattr(value, "__dict__"):
            raise _uses(type(value))
        self._follow_contents(vars(value))
        self._watch(lambda: type(value))

    def _visit_class(self, cls: type) -> None:
        for base in cls.__mro__[:-1]:
            if base in self._classes or base.__module__ in ("typing", "abc"):
                continue
            self._classes.add(base)
            members = vars(base)
            self._contents.append(Contents(members))
            if _is_ours(base.__module__):
                if not _is_pure(base.__module__, base.__name__) and base.__name__[0] != "_":
                    raise _uses(base)
                # A program may have replaced one of our methods with its own.
                methods = [it for it in members.values() if isinstance(it, FunctionType)]
                self._waiting += [it for it in methods if not _is_ours(_home_of(it))]
                continue
            # A class that is written in C, or has slots, keeps state where we cannot see it.
            has_slots = any(isinstance(it, MemberDescriptorType) for it in members.values())
            if has_slots or "__module__" not in members or _has_c_constructor(base):
                raise _uses(cls)
            self._namespaces.append((base, set()))
            self._waiting += [it for name, it in members.items() if _is_implicit(cls, name, it)]

    def _follow_attribute(self, owner: Any, name: str) -> None:
        members = vars(owner)
        if name in members:
            self._follow(lambda: members.get(name, _ABSENT))
        elif isinstance(owner, ModuleType):
            if "__getattr__" in members and not _is_ours(owner.__name__):
                raise _uses(owner)
            # This also loads a part of minitorch that is loaded on first use.
            if hasattr(owner, name) and name in members:
                self._follow_attribute(owner, name)
            else:
                self._watch(lambda: members.get(name, _ABSENT))

    def _visit_function(self, function: FunctionType) -> None:
        if _is_ours(home := _home_of(function)):
            _check_name(function.__name__)
            if hasattr(function, "__wrapped__"):
                self._waiting.append(function.__wrapped__)
            elif not _is_pure(home, function.__name__):
                raise _uses(function)
            return
        self._watch(lambda: function.__code__)
        self._follow(lambda: function.__defaults__)
        self._follow(lambda: function.__kwdefaults__)
        self._follow_contents(vars(function))
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            # `super()` finds the class in this cell, and the instance has led us there already.
            if name != "__class__":
                self._follow(functools.partial(_read_cell, cell))
        global_names, attribute_names = _names_in(code, frozenset(code.co_freevars))
        self._names |= attribute_names
        for name in global_names:
            self._follow(functools.partial(_read_global, function.__globals__, name))


def _read_cell(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _ABSENT


def _read_global(variables: dict[str, object], name: str) -> object:
    return variables[name] if name in variables else getattr(builtins, name, _ABSENT)


def _names_in(code: CodeType, outer: frozenset[str]) -> tuple[set[str], set[str]]:
    """Returns the global variables and the attributes that code reads, inner functions included."""
    global_names: set[str] = set()
    attribute_names: set[str] = set()
    for instruction in dis.get_instructions(code):
        kind, name = instruction.opname, instruction.argval
        if kind in _WRITES or (kind in ("STORE_DEREF", "DELETE_DEREF") and name in outer):
            raise Untraceable(f"assigns to `{name}`, in `{code.co_name}`")
        if kind in ("IMPORT_NAME", "LOAD_BUILD_CLASS", "MATCH_CLASS"):
            raise Untraceable(f"imports, defines a class or matches one, in `{code.co_name}`")
        if kind == "LOAD_GLOBAL":
            global_names.add(name)
        elif kind in ("LOAD_ATTR", "LOAD_METHOD", "LOAD_SUPER_ATTR"):
            _check_attribute(name)
            attribute_names.add(name)
    # `out=` may resize a tensor, whose object then stands for another.
    if any(it == "out" or (isinstance(it, tuple) and "out" in it) for it in code.co_consts):
        raise Untraceable(f"may pass `out`, in `{code.co_name}`")
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            more_globals, more_attributes = _names_in(inner, outer)
            global_names |= more_globals
            attribute_names |= more_attributes
    return global_names, attribute_names


def _check_attribute(name: str) -> None:
    """Refuses a name under which a tensor or a function has more than a trace can follow."""
    if name.startswith("__"):
        is_fine = name in _HARMLESS_DUNDERS
    elif isinstance(member := vars(Tensor).get(name), _C.Function):
        is_fine = name not in _CHANGING_LAYOUT.split()
    else:
        is_fine = member is None or name in _TENSOR_NAMES.split()
    if not is_fine:
        raise Untraceable(f"uses the attribute `{name}`")


def _check_name(function: str) -> None:
    if function in _UNDECLARED_WRITERS:
        raise Untraceable(f"calls `{function}`")
    if function.endswith("_"):
        _check_attribute(function)


def _is_implicit(cls: type, name: str, member: object) -> bool:
    """Returns whether Python or minitorch may use a member that no code of the program's names."""
    if name.startswith("__"):
        if not callable(member) or name in _UNUSED_METHODS.split():
            return False
        # The methods that `dataclass` writes have no file, and only compare the fields.
        has_no_file = isinstance(member, FunctionType) and member.__code__.co_filename == "<string>"
        return not (
            has_no_file and dataclasses.is_dataclass(cls) and name in ("__eq__", "__hash__")
        )
    return any(_is_ours(base.__module__) and name in vars(base) for base in cls.__mro__)


def _has_c_constructor(cls: type) -> bool:
    return "__new__" in vars(cls) and not isinstance(vars(cls)["__new__"], staticmethod)


def _is_built_in_error(cls: type) -> bool:
    return issubclass(cls, BaseException) and cls.__module__ == "builtins"


def _home_of(function: FunctionType) -> str:
    """Returns the module that holds the code. A decorator's `__module__` is that of what it wraps."""
    return str(function.__globals__.get("__name__"))


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "minitorch"


def _is_pure(module: str, name: str) -> bool:
    part = module.removeprefix("minitorch.")
    if part.startswith(("nn.utils", "nn.init")):
        return False
    return part.partition(".")[0] in _PURE_PARTS or name in _PURE_MODES


def _uses(value: Any) -> Untraceable:
    return Untraceable(f"uses `{value.__name__}`")
