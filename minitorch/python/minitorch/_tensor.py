"""The methods of `Tensor` that are not operators: conversions, properties and copying."""

# mypy: disable-error-code="misc, no-any-return"

import builtins
import copy
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from . import _C, _create, _dtypes, _legacy, _missing, _storage, autograd
from ._C import Tensor
from ._extend import extends_tensor
from .ops import aten
from .overrides import _overridable

Subclass = TypeVar("Subclass", bound=Tensor)
Device = _C.device | str | int


class Target(NamedTuple):
    """The arguments of `to`. Each is None if it was not given."""

    device: _C.device | None
    dtype: _C.dtype | None
    memory_format: _C.memory_format | None
    copy: bool | None


def _parse_to(
    *args: object, memory_format: _C.memory_format | None = None, **kwargs: Any
) -> Target:
    """Reads the arguments of `to`. The first one decides which of its three forms is meant."""
    first = args[0] if args else kwargs.get("tensor")
    if isinstance(first, Tensor):
        names = ["tensor", "non_blocking", "copy"]
    elif isinstance(first, _C.dtype | type):
        names = ["dtype", "non_blocking", "copy"]
    else:
        names = ["device", "dtype", "non_blocking", "copy"]
    given: dict[str, Any] = dict(zip(names, args, strict=False)) | kwargs
    device = given.get("device")
    dtype = given.get("dtype")
    # A surplus argument, or one that is given twice, leaves `given` short.
    if (
        len(given) != len(args) + len(kwargs)
        or not given.keys() <= {*names}
        or not isinstance(device, Device | None)
        or not isinstance(given.get("non_blocking", False), bool)
        or not isinstance(given.get("copy", False), bool)
    ):
        got = [*map(repr, args), *(f"{name}={it!r}" for name, it in kwargs.items())]
        raise TypeError(
            f"to: got ({', '.join(got)}).\n"
            "Expected a device and a dtype, a dtype, or a tensor; then `non_blocking` and `copy`."
        )
    if "tensor" in given:
        device = given["tensor"].device
        dtype = given["tensor"].dtype
    return Target(
        None if device is None else _C.device(device),
        None if dtype is None else _C.as_dtype(dtype),
        memory_format,
        given.get("copy"),
    )


def is_already(
    x: Tensor, device: _C.device | None, dtype: _C.dtype | None, order: _C.memory_format
) -> bool:
    # A new tensor shows which GPU a device with no index means.
    is_there = device is None or aten.empty(0, device=device).device == x.device
    return is_there and dtype in (None, x.dtype) and x._follows(order)


def refuse_setting(name: str) -> property:
    """Returns a property of PyTorch's that we lack. Without it, setting that would go unnoticed."""

    def refuse(self: Tensor, value: object = None) -> None:
        raise _missing.attribute("Tensor", name)

    return property(refuse, refuse)


def converter(dtype: _C.dtype) -> Callable[..., Tensor]:
    def convert(self: Tensor, *, memory_format: _C.memory_format | None = None) -> Tensor:
        if memory_format is None:
            return aten.to.dtype(self, dtype)
        return self.to(dtype, memory_format=memory_format)

    return convert


def rebuild(
    cls: type[Subclass], data: bytes, like: tuple[Any, ...], strides: Sequence[int] | None = None
) -> Subclass:
    dtype, sizes, device, requires_grad = like
    tensor = Tensor._from_bytes(data, dtype, sizes).to(device)
    if strides is not None:
        nbytes = _storage.span(sizes, strides) * dtype.itemsize
        tensor = _storage.write(tensor, tensor.new_zeros(nbytes, dtype=_C.uint8), strides, 0)
    return Tensor._make_subclass(cls, tensor, requires_grad)


def state_of(x: Tensor) -> Any:
    """Returns the attributes for `pickle`, which a subclass may choose with `__getstate__`."""
    return x.__getstate__() if hasattr(x, "__getstate__") else vars(x) or None


def set_state(x: Tensor, state: Any) -> None:
    if hasattr(x, "__setstate__"):
        x.__setstate__(state)
        return
    # A class with `__slots__` has two dictionaries.
    for attributes in state if isinstance(state, tuple) else [state]:
        for name, value in (attributes or {}).items():
            setattr(x, name, value)


@extends_tensor
class Conversions:
    @_overridable
    def to(self: Tensor, *args: object, **kwargs: Any) -> Tensor:
        """Returns the tensor with another dtype, device or memory format: itself, if it has them."""
        device, dtype, order, copy = _parse_to(*args, **kwargs)
        if copy or (order is not None and not is_already(self, device, dtype, order)):
            return aten._to_copy(self, dtype=dtype, device=device, memory_format=order)
        moved = self if device is None else aten.to.device(self, device)
        return moved if dtype is None else aten.to.dtype(moved, dtype)

    def type(
        self: Tensor,
        dtype: _C.dtype | _legacy.TensorType | str | None = None,
        non_blocking: builtins.bool = False,
    ) -> Any:
        """Converts the tensor or, with no argument, returns a name like `torch.FloatTensor`."""
        return _legacy.type_of(self) if dtype is None else _legacy.convert(self, dtype)

    def cpu(self: Tensor, *, memory_format: _C.memory_format | None = None) -> Tensor:
        return self.to("cpu", memory_format=memory_format)

    def cuda(
        self: Tensor,
        device: Device | None = None,
        non_blocking: builtins.bool = False,
        *,
        memory_format: _C.memory_format | None = None,
    ) -> Tensor:
        target = _C.device("cuda" if device is None else device)
        if target.type != "cuda":
            raise RuntimeError(f"cuda: {target} is no GPU.\nUse `to` for any other device.")
        return self.to(target, memory_format=memory_format)

    def pin_memory(self: Tensor) -> Tensor:
        """Returns a copy. PyTorch's lies in memory from which it reaches a GPU sooner."""
        if not self.is_cpu:
            raise RuntimeError(f"pin_memory: the tensor is on {self.device}.\nCall `cpu` first.")
        return self.clone()

    def new_tensor(self: Tensor, data: object, **options: Any) -> Tensor:
        given = {name: value for name, value in options.items() if value is not None}
        return _create.tensor(data, **{"dtype": self.dtype, "device": self.device, **given})

    bool = converter(_C.bool)
    byte = converter(_C.uint8)
    char = converter(_C.int8)
    short = converter(_C.int16)
    int = converter(_C.int32)
    long = converter(_C.int64)
    half = converter(_C.float16)
    bfloat16 = converter(_C.bfloat16)
    float = converter(_C.float32)
    double = converter(_C.float64)
    cfloat = converter(_C.complex64)
    cdouble = converter(_C.complex128)


@extends_tensor
class Properties:
    @property
    def ndim(self: Tensor) -> int:
        return self.dim()

    def ndimension(self: Tensor) -> int:
        return self.dim()

    def nelement(self: Tensor) -> int:
        return self.numel()

    def element_size(self: Tensor) -> int:
        return self.dtype.itemsize

    itemsize = property(element_size)
    layout = property(lambda self: _dtypes.strided)
    is_sparse = is_quantized = is_nested = is_mkldnn = property(lambda self: False)
    is_mps = is_xpu = property(lambda self: False)
    grad_dtype = refuse_setting("grad_dtype")
    _grad = refuse_setting("_grad")
    names = refuse_setting("names")

    def get_device(self: Tensor) -> int:
        """Returns the index of the tensor's GPU, or -1."""
        return -1 if self.device.index is None else self.device.index

    @property
    def nbytes(self: Tensor) -> int:
        return self.numel() * self.dtype.itemsize

    @property
    def is_cpu(self: Tensor) -> bool:
        return self.device.type == "cpu"

    @property
    def is_cuda(self: Tensor) -> bool:
        return self.device.type == "cuda"

    @property
    def is_meta(self: Tensor) -> bool:
        return self.device.type == "meta"

    @property
    def is_leaf(self: Tensor) -> bool:
        return self.grad_fn is None

    @property
    def T(self: Tensor) -> Tensor:
        return aten.numpy_T(self)

    @property
    def mT(self: Tensor) -> Tensor:
        return aten.mT(self)

    @property
    def real(self: Tensor) -> Tensor:
        return aten.real(self)

    @real.setter
    def real(self: Tensor, value: Tensor | builtins.float) -> None:
        aten.real(self)[...] = value

    @property
    def imag(self: Tensor) -> Tensor:
        return aten.imag(self)

    @imag.setter
    def imag(self: Tensor, value: Tensor | builtins.float) -> None:
        aten.imag(self)[...] = value

    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> object:
            raise _missing.attribute("Tensor", name)


@extends_tensor
class History:
    def requires_grad_(self: Subclass, requires_grad: bool = True) -> Subclass:
        self.requires_grad = requires_grad
        return self

    def backward(
        self: Tensor,
        gradient: Tensor | None = None,
        retain_graph: bool | None = None,
        create_graph: bool = False,
        inputs: Tensor | Sequence[Tensor] | None = None,
    ) -> None:
        """Adds this tensor's gradient to the `grad` of each leaf that it depends on."""
        autograd.backward(self, [gradient], retain_graph, create_graph, inputs=inputs)

    @staticmethod
    def _make_subclass(cls: type[Subclass], data: Tensor, require_grad: bool = False) -> Subclass:
        """Returns a leaf of the class `cls` that shares the elements of `data`."""
        with _C.DisableTorchFunctionSubclass():
            leaf = Tensor.__new__(cls, detached := data.detach())
            # What `__new__` makes is a view, with a base.
            leaf._become(detached)
            return leaf.requires_grad_(require_grad)

    def __copy__(self: Subclass) -> Subclass:
        twin = Tensor._make_subclass(type(self), self, self.requires_grad)
        set_state(twin, state_of(self))
        return twin

    @_overridable
    def __deepcopy__(self: Subclass, memo: dict[Any, object]) -> Subclass:
        if not self.is_leaf:
            raise RuntimeError("only a leaf can be deep-copied.\nUse `clone`, or `detach` first.")
        twin = Tensor._make_subclass(type(self), _storage.deep_copy(self, memo), self.requires_grad)
        memo[id(self)] = twin
        if (grad := self.grad) is not None:
            twin.grad = copy.deepcopy(grad, memo)
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin

    def __reduce__(self: Tensor) -> tuple[object, ...]:
        like = (self.dtype, tuple(self.shape), self.device, self.requires_grad)
        strides = None if self.is_contiguous() else self.stride()
        return rebuild, (type(self), self._to_bytes(), like, strides), state_of(self)
