"""Subclasses of `Tensor`. An operator on one returns one, by way of `__torch_function__`."""

# mypy: disable-error-code="misc"

import functools
import inspect
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from . import _C
from ._C import Tensor
from ._extend import extends_tensor
from .overrides import _dispatch

Subclass = TypeVar("Subclass", bound=Tensor)

# The special methods that PyTorch reports. Python's operators report themselves.
SPECIAL = """
    __array__ __array_wrap__ __bool__ __complex__ __contains__ __dlpack__ __float__ __format__
    __index__ __int__ __len__ __repr__ __reversed__
""".split()  # noqa: SIM905


@extends_tensor
class Subclassing:
    def as_subclass(self: Tensor, cls: type[Subclass]) -> Subclass:
        """Returns a view of the class `cls`, which autograd follows."""
        return Tensor.__new__(cls, self)

    @classmethod
    def __torch_function__(
        cls: type[Any],
        func: Callable[..., Any],
        types: Sequence[type],
        args: Sequence[Any] = (),
        kwargs: dict[str, Any] | None = None,
    ) -> Any:
        """Calls `func` as for plain tensors, and gives the tensors in its result this class."""
        if not all(issubclass(cls, other) for other in types):
            return NotImplemented
        with _C.DisableTorchFunctionSubclass():
            result = func(*args, **(kwargs or {}))
            # These two return a tensor that exists already, and it keeps its class.
            getter_of = getattr(getattr(func, "__self__", None), "__name__", None)
            is_existing = getter_of in ("grad", "_base")
            return result if is_existing else convert(result, cls)


def convert(result: Any, cls: type[Tensor]) -> Any:
    if isinstance(result, Tensor):
        return result if isinstance(result, cls) else result.as_subclass(cls)
    if isinstance(result, tuple | list):
        items = (convert(item, cls) for item in result)
        return getattr(result, "_make", type(result))(items)
    return result


def report(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    if _C.has_torch_function(args[0]):
        return _dispatch(function, args, kwargs)
    return function(*args, **kwargs)


class ReportedMethod:
    """Stands in for a method of `Tensor`, and sends its calls to `__torch_function__`."""

    def __init__(self, member: Any) -> None:
        self.member = member

    def __get__(self, tensor: Tensor | None, cls: type | None = None) -> Any:
        return self.member if tensor is None else functools.partial(report, self.member, tensor)


class ReportedProperty(ReportedMethod):
    def __get__(self, tensor: Tensor | None, cls: type | None = None) -> Any:
        return self.member if tensor is None else report(self.member.__get__, tensor)

    def __set__(self, tensor: Tensor, value: object) -> None:
        report(self.member.__set__, tensor, value)

    def __delete__(self, tensor: Tensor) -> None:
        report(self.member.__delete__, tensor)


class Reporting(Tensor):
    """The base that each subclass is given, so that plain tensors pay nothing for the protocol.

    It holds a stand-in for each method and property. The operators need none.
    """


@functools.cache
def start_reporting() -> None:
    _C.watch_for_subclasses()
    for name, member in vars(Tensor).items():
        is_public = name in SPECIAL or name == "_base" or not name.startswith("_")
        if is_public and name != "as_subclass" and not isinstance(member, _C.Function):
            kind = ReportedProperty if inspect.isdatadescriptor(member) else ReportedMethod
            setattr(Reporting, name, kind(member))


def prepare(cls: type[Tensor], /, **kwargs: Any) -> None:
    if hasattr(cls, "__torch_dispatch__"):
        raise NotImplementedError(
            f"{cls.__name__} defines `__torch_dispatch__`, which minitorch lacks: no operator would "
            "call it.\nDefine `__torch_function__`, or use an `autograd.Function`."
        )
    super(Tensor, cls).__init_subclass__(**kwargs)
    if cls.__torch_function__ is _C._disabled_torch_function_impl or issubclass(cls, Reporting):
        return
    start_reporting()
    if Tensor in cls.__bases__:
        cls.__bases__ = tuple(Reporting if base is Tensor else base for base in cls.__bases__)
    else:
        cls.__bases__ += (Reporting,)


Tensor.__init_subclass__ = classmethod(prepare)  # type: ignore[assignment]
