"""Following a pickle's instructions without trusting it.

A pickle is a program for a stack machine. Most instructions make plain data. The dangerous ones
are `GLOBAL`, which imports any name, `REDUCE` and `NEWOBJ`, which call it, and `BUILD`, which sets
attributes. Here `GLOBAL` imports nothing and finds only what `_allowed` lists.
"""

import contextlib
import pickletools
import sys
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterable, Iterator
from pickle import UnpicklingError
from typing import IO, Any

from . import _allowed
from ._pickling import name_in_pytorch
from ._tensors import Global

# These push their argument.
_VALUES = """
    BININT BININT1 BININT2 LONG1 LONG4 BINFLOAT BINUNICODE SHORT_BINUNICODE BINUNICODE8 BINBYTES
    SHORT_BINBYTES BINBYTES8 BYTEARRAY8
"""
_PUSHING = frozenset(_VALUES.split())
_MAKERS: dict[str, Callable[[], object]] = {
    "NONE": lambda: None,
    "NEWTRUE": lambda: True,
    "NEWFALSE": lambda: False,
    "EMPTY_TUPLE": tuple,
    "EMPTY_LIST": list,
    "EMPTY_DICT": dict,
    "EMPTY_SET": set,
}

_trusted: list[Any] = []


def add_safe_globals(safe_globals: Iterable[Any]) -> None:
    """Lets `load` use these classes and functions. Each may be paired with its name in the file."""
    _trusted.extend(safe_globals)


def get_safe_globals() -> list[Any]:
    return list(dict.fromkeys(_trusted))


def clear_safe_globals() -> None:
    _trusted.clear()


@contextlib.contextmanager
def safe_globals(safe_globals: Iterable[Any]) -> Iterator[None]:
    """`add_safe_globals`, for a block."""
    added = list(safe_globals)
    add_safe_globals(added)
    try:
        yield
    finally:
        for entry in added:
            with contextlib.suppress(ValueError):
                _trusted.remove(entry)


def load(file: IO[bytes], persistent_load: Callable[[Any], object], **decoding: str) -> Any:
    machine = _Machine(persistent_load, decoding)
    instructions = pickletools.genops(file)
    while True:
        try:
            instruction, argument, place = next(instructions)
        except ValueError as error:
            raise UnpicklingError(f"load: the file is truncated or damaged: {error}.") from None
        try:
            if instruction.name == "STOP":
                return machine.stack.pop()
            machine.step(instruction.name, argument)
        except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
            raise UnpicklingError(
                f"load: the file is damaged: {instruction.name} at byte {place} failed: {error}"
            ) from error


def _refusal(what_it_does: str, advice: str = "") -> UnpicklingError:
    return UnpicklingError(
        f"load: the file {what_it_does}, which could run any code.\n"
        f"If you trust the file, {advice}pass `weights_only=False`."
    )


class _Machine:
    def __init__(self, persistent_load: Callable[[Any], object], decoding: dict[str, str]) -> None:
        self.stack: list[Any] = []
        self._below_marks: list[list[Any]] = []
        self._memo: dict[int, Any] = {}
        self._persistent_load = persistent_load
        self._decoding = decoding
        self._trusted: dict[str, Any] = {}
        for entry in _trusted:
            obj, name = entry if isinstance(entry, tuple) else (entry, None)
            self._trusted[name or _name_of(obj)] = obj

    def step(self, instruction: str, argument: Any) -> None:
        stack = self.stack
        match instruction:
            case _ if instruction in _PUSHING:
                stack.append(argument)
            case _ if instruction in _MAKERS:
                stack.append(_MAKERS[instruction]())
            case "BINSTRING" | "SHORT_BINSTRING":
                stack.append(self._decode(argument.encode("latin-1")))
            case "PROTO" | "FRAME":
                pass

            case "BINPUT" | "LONG_BINPUT":
                self._memo[argument] = stack[-1]
            case "MEMOIZE":
                self._memo[len(self._memo)] = stack[-1]
            case "BINGET" | "LONG_BINGET":
                stack.append(self._memo[argument])
            case "MARK":
                self._below_marks.append(stack)
                self.stack = []

            case "TUPLE1" | "TUPLE2" | "TUPLE3":
                stack.append(tuple(self._pop(int(instruction[-1]))))
            case "TUPLE":
                self._return_to_mark().append(tuple(stack))
            case "FROZENSET":
                self._return_to_mark().append(frozenset(map(_allowed.key, stack)))
            case "ADDITEMS":
                set.update(self._return_to_mark()[-1], map(_allowed.key, stack))
            case "APPEND":
                self._append(self._pop(1), stack[-1])
            case "APPENDS":
                self._append(stack, self._return_to_mark()[-1])
            case "SETITEM":
                self._set_items(self._pop(2), stack[-1])
            case "SETITEMS":
                self._set_items(stack, self._return_to_mark()[-1])

            case "BINPERSID":
                stack.append(self._persistent_load(stack.pop()))
            case "GLOBAL":
                stack.append(self._find(*argument.split(" ", 1)))
            case "STACK_GLOBAL":
                stack.append(self._find(*self._pop(2)))
            case "REDUCE" | "NEWOBJ":
                stack.append(self._call(instruction == "NEWOBJ", *self._pop(2)))
            case "BUILD":
                self._build(stack.pop(), stack[-1])
            case _:
                raise _refusal(f"uses the instruction {instruction}")

    def _pop(self, count: int) -> list[Any]:
        return [self.stack.pop() for _ in range(count)][::-1]

    def _return_to_mark(self) -> list[Any]:
        self.stack = self._below_marks.pop()
        return self.stack

    def _decode(self, text: bytes) -> str | bytes:
        """Python 2 had one type for text and for bytes."""
        return text if self._decoding["encoding"] == "bytes" else text.decode(**self._decoding)

    def _is_trusted(self, obj: object) -> bool:
        return any(obj is it for it in self._trusted.values())

    def _append(self, items: list[Any], target: Any) -> None:
        if type(target) is not list and not self._is_trusted(type(target)):
            raise _refusal(f"appends to a `{type(target).__name__}`")
        target.extend(items)

    def _set_items(self, items: list[Any], target: Any) -> None:
        if type(target) not in (dict, OrderedDict, Counter) and not self._is_trusted(type(target)):
            raise _refusal(f"sets an item of a `{type(target).__name__}`")
        for key, value in zip(items[::2], items[1::2], strict=True):
            target[_allowed.key(key)] = value

    def _find(self, module: object, name: object) -> Any:
        if not (isinstance(module, str) and isinstance(name, str)):
            raise TypeError("a name is not a string.")
        # Protocol 2 writes Python 2's names.
        wanted = Global(
            {"__builtin__": "builtins", "copy_reg": "copyreg"}.get(module, module), name
        )
        # What is allowed anyway has stricter checks than trust would give it.
        found = _allowed.find(wanted)
        if found is None:
            found = self._trusted.get(str(wanted))
        if found is None and module.partition(".")[0] == "torch":
            # PyTorch has other names for some things than the one that we would write.
            ours = vars(sys.modules.get(f"mini{module}", sys)).get(name)
            found = ours if self._is_trusted(ours) else None
        if found is None:
            advice = "allow that name with `serialization.safe_globals`, or "
            raise _refusal(f"uses `{wanted}`", advice)
        return found

    def _call(self, only_new: bool, function: Any, args: tuple[Any, ...]) -> Any:
        if type(args) is not tuple:
            raise TypeError("the arguments are not a tuple.")
        if maker := _allowed.maker_of(function):
            return maker(*args)
        if not self._is_trusted(function):
            raise _refusal(f"calls a `{type(function).__name__}`")
        return function.__new__(function, *args) if only_new else function(*args)

    def _build(self, state: Any, target: Any) -> None:
        if _allowed.build(target, state):
            return
        if not self._is_trusted(type(target)):
            raise _refusal(f"sets the attributes of a `{type(target).__name__}`")
        if hasattr(target, "__setstate__"):
            target.__setstate__(state)
            return
        attributes, slots = state if isinstance(state, tuple) else (state, {})
        if attributes:
            vars(target).update(attributes)
        for name, value in slots.items():
            setattr(target, name, value)


def _name_of(obj: Any) -> str:
    return str(name_in_pytorch(obj) or Global(obj.__module__, obj.__qualname__))
