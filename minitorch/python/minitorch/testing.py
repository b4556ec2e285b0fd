"""Comparing results in tests."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _C, _missing
from ._C import Tensor
from ._create import tensor

# Relative and absolute, as PyTorch has them. Any other dtype must match exactly.
_TOLERANCES = {
    _C.float16: (1e-3, 1e-5),
    _C.bfloat16: (1.6e-2, 1e-5),
    _C.float32: (1.3e-6, 1e-5),
    _C.float64: (1e-7, 1e-7),
    _C.complex64: (1.3e-6, 1e-5),
    _C.complex128: (1e-7, 1e-7),
}


def assert_close(
    actual: Any,
    expected: Any,
    *,
    rtol: float | None = None,
    atol: float | None = None,
    equal_nan: bool = False,
    check_device: bool = True,
    check_dtype: bool = True,
    check_stride: bool = False,
    msg: str | Callable[[str], str] | None = None,
) -> None:
    """Checks tensors, arrays or numbers, which may be in sequences and mappings."""
    if (rtol is None) != (atol is None):
        raise ValueError("assert_close: got only one of `rtol` and `atol`.\nPass both, or neither.")

    def problems(a: Any, b: Any, place: str) -> Iterator[str]:
        if isinstance(a, Mapping) and isinstance(b, Mapping):
            if a.keys() != b.keys():
                yield f"{place} has the keys {list(a)}.\nExpected {list(b)}."
            for key in b:
                yield from problems(a[key], b[key], f"{place}[{key!r}]")
        elif isinstance(a, list | tuple) and isinstance(b, Sequence):
            if len(a) != len(b):
                yield f"{place} has {len(a)} items.\nExpected {len(b)}."
            for n, pair in enumerate(zip(a, b, strict=True)):
                yield from problems(*pair, f"{place}[{n}]")
        elif a is not None or b is not None:
            x, y = _as_tensor(a), _as_tensor(b)
            for is_checked, name, got, wanted in [
                (True, "sizes", list(x.shape), list(y.shape)),
                (check_device, "device", x.device, y.device),
                (check_dtype, "dtype", x.dtype, y.dtype),
                (check_stride, "strides", x.stride(), y.stride()),
            ]:
                if is_checked and got != wanted:
                    yield f"{place} has the {name} {got}.\nExpected {wanted}."
            yield from _differences(x, y, place, rtol, atol, equal_nan)

    if problem := next(problems(actual, expected, "`actual`"), None):
        raise AssertionError(msg(problem) if callable(msg) else msg or problem)


def _as_tensor(x: Any) -> Tensor:
    if isinstance(x, Tensor):
        return x.detach()
    return tensor(x, dtype=_C.as_dtype(type(x)) if type(x) in (float, complex) else None)


def _differences(
    x: Tensor, y: Tensor, place: str, rtol: float | None, atol: float | None, equal_nan: bool
) -> Iterator[str]:
    if rtol is None or atol is None:
        rtol, atol = max(_TOLERANCES.get(it.dtype, (0.0, 0.0)) for it in (x, y))
    dtype = _C.promote_types(x.dtype, y.dtype)
    x, y = x.to("cpu", dtype), y.to("cpu", dtype)
    is_close = x.isclose(y, rtol, atol, equal_nan)
    if len(wrong := (~is_close).nonzero()):
        first = tuple(wrong[0].tolist())
        yield (
            f"{place} is not close in {len(wrong)} of {x.numel()} elements, with rtol={rtol} and "
            f"atol={atol}.\nThe first is at {first}: expected {y[first].item()}, got {x[first].item()}."
        )


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
