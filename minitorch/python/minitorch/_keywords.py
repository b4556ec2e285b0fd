"""Keywords of PyTorch's that no schema declares. A call that has one is sent here by its name."""

from typing import Any

from . import _C, random
from ._dtypes import strided

Arguments = tuple[object, ...]
# How the names of the random operators begin.
RANDOM = (
    *("rand", "normal", "uniform_", "bernoulli", "multinomial", "binomial", "poisson"),
    *("exponential_", "cauchy_", "log_normal_", "geometric_"),
    *("_standard_gamma", "_sample_dirichlet", "rrelu"),
)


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
    device = next(
        (it.device for it in operands if isinstance(it, _C.Tensor)), _C.get_default_device()
    )
    if kwargs.get("device") is not None:
        device = _C.device(kwargs["device"])
    if device.type not in (generator.device.type, "meta"):
        raise RuntimeError(
            f"{name}: the generator is for {generator.device}, but the tensor is on {device}.\n"
            f"Pass a `Generator({device.type!r})`, or leave `generator` out."
        )
    return generator._serve(lambda: function(*args, **kwargs))
