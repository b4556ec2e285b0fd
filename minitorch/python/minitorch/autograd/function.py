"""Functions with a derivative of your own."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from .. import _C, _missing
from .._C import Tensor


class FunctionCtx:
    """What `forward` leaves for `backward`. Tensors go through `save_for_backward`, and anything
    else may be set as an attribute."""

    def __init__(self, inputs: tuple[object, ...]) -> None:
        self.needs_input_grad = tuple(isinstance(x, Tensor) and x.requires_grad for x in inputs)
        self._to_save: tuple[Tensor | None, ...] = ()
        self._saved: tuple[Any, ...] | None = None
        self._dirty: tuple[Tensor, ...] = ()
        self._non_differentiable: tuple[Tensor, ...] = ()
        self._materialize = True

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keeps tensors. If one is written to before `backward` runs, that is an error."""
        for place, tensor in enumerate(tensors):
            if not isinstance(tensor, Tensor | None):
                raise TypeError(
                    f"save_for_backward: argument {place} is a `{type(tensor).__name__}`.\n"
                    "Expected a Tensor or None. Keep anything else as an attribute of `ctx`."
                )
        self._to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        if self._saved is None:
            raise RuntimeError("`saved_tensors` can be read only inside `backward`.")
        return self._saved

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Says that `forward` has written to these inputs, which it must also return."""
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Says that these results have no gradient."""
        self._non_differentiable = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """Sets whether `backward` gets zeros, or else None, for a result that went unused."""
        self._materialize = value

    if TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any: ...
        def __setattr__(self, name: str, value: Any) -> None: ...


class Function:
    """Subclass it with static methods `forward(ctx, ...)` and `backward(ctx, ...)`, and call `apply`.

    Alternatively `forward` takes no `ctx`, and `setup_context(ctx, inputs, output)` fills that in.
    """

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("a subclass of Function must define `forward`.")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        raise NotImplementedError("this Function takes `ctx` in `forward`.")

    @staticmethod
    def backward(ctx: Any, *grad_outputs: Any) -> Any:
        raise NotImplementedError("this Function has no derivative: it does not define `backward`.")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Runs `forward` unrecorded, and records it as one step."""
        has_setup = cls.setup_context is not Function.setup_context
        if has_setup:
            bound = inspect.signature(cls.forward).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, bound.kwargs
        if kwargs:
            raise TypeError(
                f"{cls.__name__}.apply got the keywords {list(kwargs)}.\nPass by position."
            )
        ctx = FunctionCtx(args)
        output: Any = None

        def forward() -> _Forward:
            nonlocal output
            output = cls.forward(*args) if has_setup else cls.forward(ctx, *args)
            if has_setup:
                cls.setup_context(ctx, args, output)
            return _report(cls, ctx, args, _as_tuple(output))

        recorded = _C.apply_function(f"{cls.__name__}Backward", _tensors(args), forward)
        results = list(_as_tuple(output))
        # As in PyTorch, a new tensor that is returned twice has the history of its last place.
        finished: dict[int, Tensor] = {}
        for place, result in reversed([*enumerate(results)]):
            if isinstance(result, Tensor):
                history = recorded.pop()
                is_input = any(result is other for other in args)
                if is_input or id(result) not in finished:
                    finished[id(result)] = _with_history(result, history, is_input)
                results[place] = finished[id(result)]
        return tuple(results) if isinstance(output, tuple) else results[0]


def once_differentiable(backward: Callable[..., Any]) -> Callable[..., Any]:
    """Marks a `backward` that autograd cannot follow, so that a second derivative is an error."""

    class Once(Function):
        @staticmethod
        def forward(_ctx: Any, ctx: FunctionCtx, *gradients: Any) -> Any:
            return backward(ctx, *gradients)

        @staticmethod
        def backward(ctx: Any, *gradients: Any) -> Any:
            raise RuntimeError("a function marked `once_differentiable` has no second derivative.")

    return functools.wraps(backward)(lambda *args: Once.apply(*args))


def _with_history(result: Tensor, recorded: Tensor, is_input: bool) -> Tensor:
    """Returns the object that `forward` returned, unless that stands for another tensor already."""
    if not (recorded.requires_grad or result.requires_grad):
        return result
    if is_input or result.requires_grad:
        return recorded
    result._become(recorded)
    return result


def _as_tuple(output: Any) -> tuple[Any, ...]:
    return output if isinstance(output, tuple) else (output,)


def _tensors(values: tuple[Any, ...]) -> list[Tensor]:
    return [value for value in values if isinstance(value, Tensor)]


@dataclass(frozen=True)
class _Forward:
    """What the library needs to know about a call of `forward`. It knows only of tensors."""

    results: list[Tensor]
    to_save: list[Tensor]
    dirty: list[Tensor]
    non_differentiable: list[Tensor]
    materialize_grads: bool
    backward: "_Backward"


def _report(
    function: type[Function], ctx: FunctionCtx, args: tuple[Any, ...], results: tuple[Any, ...]
) -> _Forward:
    report = _Forward(
        results=_tensors(results),
        to_save=_tensors(ctx._to_save),
        dirty=list(ctx._dirty),
        non_differentiable=list(ctx._non_differentiable),
        materialize_grads=bool(ctx._materialize),
        backward=_Backward(function, ctx, args, results),
    )
    # The graph holds `ctx`, which must not hold the graph's tensors in turn.
    ctx._to_save = ctx._dirty = ctx._non_differentiable = ()
    return report


def _with_gaps(tensors: list[Any], is_tensor: list[bool]) -> tuple[Any, ...]:
    """Undoes `_tensors`, with None in the place of whatever it left out."""
    remaining = iter(tensors)
    return tuple(next(remaining) if is_kept else None for is_kept in is_tensor)


class _Backward:
    """Calls a Function's `backward` for the engine."""

    def __init__(
        self,
        function: type[Function],
        ctx: FunctionCtx,
        args: tuple[Any, ...],
        results: tuple[Any, ...],
    ) -> None:
        self.function = function
        self.ctx = ctx
        self.is_tensor = [isinstance(x, Tensor) for x in args]
        self.result_is_tensor = [isinstance(x, Tensor) for x in results]
        self.saved_is_tensor = [x is not None for x in ctx._to_save]
        # `backward` gets the very objects that were saved, but a result would own its own node.
        only_results = {*map(id, results)} - ({*map(id, args)} - {*map(id, ctx._dirty)})
        self.originals = [None if id(x) in only_results else x for x in _tensors(ctx._to_save)]

    def __call__(self, grads: list[Tensor | None], saved: list[Tensor]) -> list[Tensor | None]:
        for place, original in enumerate(self.originals):
            if original is not None:
                saved[place] = original
        outer = self.ctx._saved
        self.ctx._saved = _with_gaps(saved, self.saved_is_tensor)
        try:
            found = self.function.backward(self.ctx, *_with_gaps(grads, self.result_is_tensor))
        finally:
            self.ctx._saved = outer
        return self.for_tensors(_as_tuple(found))

    def for_tensors(self, found: tuple[Any, ...]) -> list[Tensor | None]:
        name = f"{self.function.__name__}.backward"
        count = len(self.is_tensor)
        if len(found) < count or any(extra is not None for extra in found[count:]):
            raise RuntimeError(
                f"{name} returned {len(found)} gradients for {count} arguments.\n"
                "Expected one each, and None for any that has none."
            )
        pairs = list(zip(found, self.is_tensor, strict=False))
        for place, (gradient, is_tensor) in enumerate(pairs):
            if not isinstance(gradient, Tensor | None):
                raise RuntimeError(  # noqa: TRY004 (the type is PyTorch's)
                    f"{name} returned a `{type(gradient).__name__}`.\nExpected tensors or None."
                )
            if gradient is not None and not is_tensor:
                raise RuntimeError(
                    f"{name} gave a gradient to argument {place}, which is no tensor."
                )
        return [gradient for gradient, is_tensor in pairs if is_tensor]


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
