"""The functions that a module calls before and after its `forward`, and the tables of all hooks."""

from __future__ import annotations

import contextlib
from collections import OrderedDict
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ._backward_hooks import BackwardHooks

if TYPE_CHECKING:
    from typing import Self

Args: TypeAlias = tuple[Any, ...]
Kwargs: TypeAlias = dict[str, Any]
#: A forward hook is kept as a `Hook`, and any other as the function itself.
Hooks: TypeAlias = "OrderedDict[RemovableHandle, Any]"

#: The attributes in which a module keeps its hooks.
TABLES = (
    "_forward_pre_hooks",
    "_forward_hooks",
    "_backward_pre_hooks",
    "_backward_hooks",
    "_state_dict_pre_hooks",
    "_state_dict_hooks",
    "_load_state_dict_pre_hooks",
    "_load_state_dict_post_hooks",
)


class Hook(NamedTuple):
    function: Callable[..., Any]
    with_kwargs: bool
    always_call: bool = False

    def before(self, module: object, args: Args, kwargs: Kwargs) -> tuple[Args, Kwargs]:
        """Returns the arguments to go on with."""
        if not self.with_kwargs:
            changed = self.function(module, args)
            if changed is None:
                return args, kwargs
            return changed if isinstance(changed, tuple) else (changed,), kwargs
        changed = self.function(module, args, kwargs)
        if changed is None:
            return args, kwargs
        if not (isinstance(changed, tuple) and len(changed) == 2):
            raise RuntimeError(
                f"a forward pre-hook returned {changed!r}.\nExpected None, or `(args, kwargs)`."
            )
        return changed

    def after(self, module: object, args: Args, kwargs: Kwargs, result: Any) -> Any:
        """Returns the result to go on with."""
        given = (args, kwargs) if self.with_kwargs else (args,)
        changed = self.function(module, *given, result)
        return result if changed is None else changed


class RemovableHandle:
    """Takes a hook off its module, on `remove()` or at the end of a `with` block."""

    def __init__(self, hooks: Hooks, hook: object, prepend: bool = False) -> None:
        self._hooks = hooks
        hooks[self] = hook
        hooks.move_to_end(self, last=not prepend)

    def remove(self) -> None:
        self._hooks.pop(self, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


def call_with_hooks(module: Any, args: Args, kwargs: Kwargs) -> Any:
    result = None
    called = []
    backward = None
    try:
        # A hook may remove itself, so these loops go over copies.
        for hook in [*module._forward_pre_hooks.values()]:
            args, kwargs = hook.before(module, args, kwargs)
        if module._backward_pre_hooks or module._backward_hooks:
            backward = BackwardHooks(module)
            args = backward.watch_inputs(args)
        result = module.forward(*args, **kwargs)
        for handle, hook in [*module._forward_hooks.items()]:
            called.append(handle)
            result = hook.after(module, args, kwargs, result)
    except Exception:
        for handle, hook in [*module._forward_hooks.items()]:
            if hook.always_call and handle not in called:
                # The first exception is the one to report.
                with contextlib.suppress(Exception):
                    result = hook.after(module, args, kwargs, result)
        raise
    return result if backward is None else backward.watch_outputs(result)
