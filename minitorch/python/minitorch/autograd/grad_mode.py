"""Whether this thread records what it computes: as a `with` block, or as a decorator."""

import functools
import inspect
from collections.abc import Callable, Generator
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .. import _C

if TYPE_CHECKING:
    from typing import Self

Decorated = TypeVar("Decorated", bound=Callable[..., Any])


def is_grad_enabled() -> bool:
    """Returns this thread's grad mode. Inside `inference_mode` nothing is recorded, even so."""
    return _C.grad_mode()


class _Mode:
    """A block. As a decorator, it runs each call in a `clone` of itself, which threads do not share."""

    def __enter__(self) -> None:
        raise NotImplementedError

    def __exit__(self, *_exception: object) -> None:
        raise NotImplementedError

    def clone(self) -> "Self":
        return type(self)()

    def __call__(self, function: Decorated) -> Decorated:
        def run(step: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
            with self.clone():
                return step(*args, **kwargs)

        def call(*args: Any, **kwargs: Any) -> Any:
            return run(function, *args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            # The mode holds inside each step, and not while the caller has the item.
            generator = function(*args, **kwargs)
            resume, sent = generator.send, None
            while True:
                try:
                    item = run(resume, sent)
                except StopIteration as stop:
                    return stop.value
                try:
                    resume, sent = generator.send, (yield item)
                except BaseException as error:  # noqa: BLE001 (it is passed on)
                    resume, sent = generator.throw, error

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        return cast(Decorated, functools.wraps(function)(wrapper))


class _BareDecorator(_Mode):
    """Allows `@no_grad` for `@no_grad()`."""

    def __new__(cls, function: Any = None, /, *_args: object, **_keywords: object) -> Any:
        return cls()(function) if callable(function) else super().__new__(cls)


class _GradMode(_Mode):
    mode: bool
    #: A stack, so that one object may be entered again from inside its own block.
    _previous: tuple[bool, ...] = ()

    def __enter__(self) -> None:
        self._previous += (_C.grad_mode(),)
        _C.set_grad_enabled(self.mode)

    def __exit__(self, *_exception: object) -> None:
        _C.set_grad_enabled(self._previous[-1])
        self._previous = self._previous[:-1]


class no_grad(_GradMode, _BareDecorator):
    """Records nothing."""

    mode = False


class enable_grad(_GradMode, _BareDecorator):
    """Records, even inside `no_grad`, but not inside `inference_mode`."""

    mode = True


class set_grad_enabled(_GradMode):
    """Sets the mode at once: for good if merely called, and otherwise for a block or a function."""

    def __init__(self, mode: bool) -> None:
        self.mode = mode
        super().__enter__()

    def __enter__(self) -> None:
        if self._previous:
            _C.set_grad_enabled(self.mode)
        else:
            super().__enter__()

    def clone(self) -> "Self":
        return type(self)(self.mode)

    def __call__(self, function: Decorated) -> Decorated:
        if self._previous:
            self.__exit__()
        return super().__call__(function)


class inference_mode(_BareDecorator):
    """Records nothing, and marks the tensors that are made in it, so that autograd refuses them."""

    def __init__(self, mode: bool = True) -> None:
        self.mode = mode
        self._previous: list[tuple[bool, bool]] = []

    def __enter__(self) -> None:
        self._previous.append((_C.is_inference_mode_enabled(), _C.grad_mode()))
        _C.set_modes(inference=self.mode, grad=not self.mode)

    def __exit__(self, *_exception: object) -> None:
        _C.set_modes(*self._previous.pop())

    def clone(self) -> "Self":
        return type(self)(self.mode)
