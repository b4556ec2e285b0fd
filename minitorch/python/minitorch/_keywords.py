"""Keywords of PyTorch's that no schema declares. A call that has one is sent here by its name."""

from typing import Any

from . import _C, random
from ._C import Tensor
from ._dtypes import strided

Arguments = tuple[object, ...]
RANDOM = ("rand", "normal", "uniform_")


def with_layout(function: _C.Function, args: Arguments, kwargs: dict[str, Any]) -> Any:
    if (layout := kwargs.pop("layout")) is not strided:
        raise TypeError(f"{function.__name__}: `layout` is {layout!r}.\nExpected `strided`.")
    return function(*args, **kwargs)


def with_generator(function: _C.Function, args: Arguments, kwargs: dict[str, Any]) -> Any:
    name, generator = function.__name__, kwargs.pop("generator")
    if not name.startswith(RANDOM):
        raise TypeError(f"{name} draws no random numbers.\nLeave `generator` out.")
    if not isinstance(generator, random.Generator):
        raise TypeError(f"{name}: `generator` is {generator!r}.\nExpected a Generator.")
    # A factory has no tensor, and one such as `rand_like` follows its tensor unless told otherwise.
    operands = (*args, *kwargs.values())
    device = next((it.device for it in operands if isinstance(it, _C.Tensor)), _C.device("cpu"))
    if kwargs.get("device") is not None:
        device = _C.device(kwargs["device"])
    if device.type not in (generator.device.type, "meta"):
        raise RuntimeError(
            f"{name}: the generator is for {generator.device}, but the tensor is on {device}.\n"
            f"Pass a `Generator({device.type!r})`, or leave `generator` out."
        )
    return generator._serve(lambda: function(*args, **kwargs))


def with_out(function: _C.Function, args: Arguments, kwargs: dict[str, Any]) -> Any:
    """Computes the result as usual, and copies it."""
    name, out = function.__name__, kwargs.pop("out")
    if function.is_method:
        raise TypeError(f"Tensor.{name} takes no `out`.\nCall the function of that name.")
    result = function(*args, **kwargs)
    match result, out:
        case Tensor(), Tensor():
            return write(name, result, out)
        case (Tensor() as a, Tensor() as b), (Tensor() as first, Tensor() as second):
            pair = write(name, a, first), write(name, b, second)
            return result._make(pair) if hasattr(result, "_make") else pair
    raise TypeError(
        f"{name}: `out` is a `{type(out).__name__}`.\nExpected a tensor for each result."
    )


def write(name: str, result: Tensor, out: Tensor) -> Tensor:
    if _C.is_grad_enabled() and (result.requires_grad or out.requires_grad):
        raise RuntimeError(f"{name}: a call with `out` has no gradient.\nLeave `out` out.")
    if out.device != result.device or not _C.can_cast(result.dtype, out.dtype):
        raise RuntimeError(
            f"{name}: a {result.dtype} result on {result.device} cannot be written to an `out` of "
            f"{out.dtype} on {out.device}.\nPass one like the result."
        )
    if out.shape == result.shape:
        return out.copy_(result)
    if out.numel() > 0:
        raise RuntimeError(
            f"{name}: the result has sizes {list(result.shape)}, but `out` has {list(out.shape)}.\n"
            "Only an `out` with no elements is resized."
        )
    out.data = result.to(out.dtype, copy=True)
    return out
