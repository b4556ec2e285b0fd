"""A Python function as an operator: its schema, its kernels and its derivative."""

from __future__ import annotations

import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias, TypeVar, overload

from minitorch import _C, _missing

from ._autograd import Derivative
from ._infer_schema import infer_schema

Kernel = TypeVar("Kernel", bound=Callable[..., Any])
DeviceTypes: TypeAlias = str | Sequence[str] | None

_KEYS = {"cpu": "Cpu", "cuda": "Cuda", "meta": "Meta"}
_DEFINED: dict[str, CustomOpDef] = {}


class CustomOpDef:
    """What `custom_op` returns. Calling it goes through the dispatcher."""

    def __init__(self, name: str, schema: str) -> None:
        self._name, self._schema = name, schema
        self._operator = _C.define(name + schema)
        self._kernels: dict[str, Callable[..., Any]] = {}
        self._derivative: Derivative | None = None
        self._keywords = [
            keyword for keyword, _, _, is_named in self._operator.parameters if is_named
        ]
        # The dispatcher takes one kernel a key, for ever, so these look up the current one.
        for device_type, key in _KEYS.items():
            self._operator.register([key], functools.partial(self._compute, device_type))
        self._operator.register(["Autograd"], self._record)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._operator(*args, **kwargs)

    def __repr__(self) -> str:
        return f"<CustomOpDef({self._name})>"

    @overload
    def register_kernel(self, device_types: DeviceTypes, fn: Kernel, /) -> Kernel: ...
    @overload
    def register_kernel(self, device_types: DeviceTypes, /) -> Callable[[Kernel], Kernel]: ...
    def register_kernel(self, device_types: DeviceTypes, fn: Any = None, /) -> Any:
        """Makes `fn` compute the operator on `"cpu"`, on `"cuda"`, or with `None` on both."""
        if fn is None:
            return functools.partial(self.register_kernel, device_types)
        self._kernels.update(dict.fromkeys(_device_types(device_types), fn))
        return fn

    def register_fake(self, fn: Kernel, /) -> Kernel:
        """Makes `fn` serve Meta and fake tensors. It returns empty results of the right sizes."""
        self._kernels["meta"] = fn
        return fn

    def register_autograd(
        self, backward: Callable[..., Any], /, *, setup_context: Callable[..., Any] | None = None
    ) -> None:
        """Gives the operator a derivative.

        `setup_context(ctx, inputs, output)` runs after the kernel, and saves what is needed.
        `backward(ctx, *gradients)` returns a gradient or `None` for each positional argument.
        """
        if "!)" in self._schema:
            raise RuntimeError(
                f"register_autograd: {self._name} writes to an argument.\n"
                "Only an operator with `mutates_args=()` can have a derivative."
            )
        self._derivative = Derivative(self._name, backward, setup_context)

    def _split(self, values: tuple[Any, ...]) -> tuple[tuple[Any, ...], dict[str, Any]]:
        """A kernel gets every argument by position, but a function may need some by name."""
        count = len(values) - len(self._keywords)
        return values[:count], dict(zip(self._keywords, values[count:], strict=True))

    def _compute(self, device_type: str, *values: Any) -> Any:
        args, kwargs = self._split(values)
        if device_type in self._kernels:
            return self._kernels[device_type](*args, **kwargs)
        if device_type != "meta":
            raise NotImplementedError(
                f"{self._name} has no kernel for {device_type}.\nAdd one with `register_kernel`."
            )
        if not self._schema.endswith("-> ()"):
            raise RuntimeError(
                f"{self._name} has no fake kernel, which Meta and fake tensors need.\n"
                "Add one with `register_fake`."
            )
        return None

    def _record(self, *values: Any) -> Any:
        derivative = self._derivative or Derivative.missing(self._name)
        return derivative.record(self._operator, *self._split(values))


def _device_types(device_types: DeviceTypes) -> list[str]:
    if device_types is None:
        return ["cpu", "cuda"]
    named = [device_types] if isinstance(device_types, str) else [*device_types]
    if not set(named) <= {"cpu", "cuda"}:
        raise ValueError(
            f"device_types is {device_types!r}.\nExpected 'cpu', 'cuda', both or None."
        )
    return named


@overload
def custom_op(
    name: str,
    fn: Callable[..., Any],
    /,
    *,
    mutates_args: str | Iterable[str],
    device_types: DeviceTypes = None,
    schema: str | None = None,
) -> CustomOpDef: ...
@overload
def custom_op(
    name: str,
    /,
    *,
    mutates_args: str | Iterable[str],
    device_types: DeviceTypes = None,
    schema: str | None = None,
) -> Callable[[Callable[..., Any]], CustomOpDef]: ...
def custom_op(
    name: str,
    fn: Callable[..., Any] | None = None,
    /,
    *,
    mutates_args: str | Iterable[str],
    device_types: DeviceTypes = None,
    schema: str | None = None,
) -> Any:
    """Turns a function into the operator `name`, which is of the form `"namespace::name"`.

    Unless `schema` is given, it is inferred. Autograd does not look inside the function, and no
    result may share memory with an argument. A name can be defined again, as when a notebook's
    cell is run again, if its schema stays the same.
    """

    def define(fn: Callable[..., Any]) -> CustomOpDef:
        if name.count("::") != 1:
            raise ValueError(f"custom_op: the name is {name!r}.\nExpected 'namespace::name'.")
        devices = _device_types(device_types)
        text = schema or infer_schema(fn, mutates_args=mutates_args)
        if name not in _DEFINED:
            _DEFINED[name] = CustomOpDef(name, text)
        operator = _DEFINED[name]
        if operator._schema != text:
            raise RuntimeError(
                f"custom_op: {name} is already defined, as {operator._schema}.\n"
                "To change the schema, choose another name or restart Python."
            )
        operator._kernels, operator._derivative = {}, None
        operator.register_kernel(devices, fn)
        operator.__doc__ = fn.__doc__
        return operator

    return define if fn is None else define(fn)


def _find(op: str | CustomOpDef) -> CustomOpDef:
    found = op if isinstance(op, CustomOpDef) else _DEFINED.get(op)
    if found is None:
        raise ValueError(f"{op!r} is not a custom operator.\nDefine it first, with `custom_op`.")
    return found


def register_kernel(op: str | CustomOpDef, device_types: DeviceTypes, func: Any = None, /) -> Any:
    """`CustomOpDef.register_kernel`, for an operator or its name."""
    return _find(op).register_kernel(device_types, func)


def register_fake(op: str | CustomOpDef, func: Any = None, /) -> Any:
    """`CustomOpDef.register_fake`, for an operator or its name. It is a decorator too."""
    # A library may do this at import for a C++ operator, which we cannot load and so never call.
    if _missing.is_standing_in() and isinstance(op, str) and op not in _DEFINED:
        return func or (lambda func: func)
    return _find(op).register_fake if func is None else _find(op).register_fake(func)


def register_autograd(
    op: str | CustomOpDef,
    backward: Callable[..., Any],
    /,
    *,
    setup_context: Callable[..., Any] | None = None,
) -> None:
    """`CustomOpDef.register_autograd`, for an operator or its name."""
    _find(op).register_autograd(backward, setup_context=setup_context)
