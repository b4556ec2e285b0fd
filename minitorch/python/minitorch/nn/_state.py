"""A module's state as one flat dictionary, and back."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

import minitorch as torch
from minitorch import Tensor

from ._hooks import Hooks, RemovableHandle
from ._members import Members
from .parameter import Parameter

_EXTRA_STATE = "_extra_state"


class IncompatibleKeys(NamedTuple):
    """The names that only the module has, and those that only the loaded dictionary has."""

    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not self.missing_keys and not self.unexpected_keys:
            return "<All keys matched successfully>"
        missing_keys, unexpected_keys = self
        return f"IncompatibleKeys({missing_keys=}, {unexpected_keys=})"


class Stateful(Members):
    """The part of `Module` that saves and loads. Each module handles its own entries."""

    #: Saved with the state, so that `_load_from_state_dict` can recognise an older layout.
    _version: int = 1
    _state_dict_pre_hooks: Hooks
    _state_dict_hooks: Hooks
    _load_state_dict_pre_hooks: Hooks
    _load_state_dict_post_hooks: Hooks

    def register_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(module, prefix, keep_vars)` before the module adds its entries."""
        return RemovableHandle(self._state_dict_pre_hooks, hook)

    def register_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(module, state_dict, prefix, local_metadata)`, which may change the entries."""
        return RemovableHandle(self._state_dict_hooks, hook)

    def register_load_state_dict_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(module, ...)` before loading, with the arguments of `_load_from_state_dict`."""
        return RemovableHandle(self._load_state_dict_pre_hooks, hook)

    def register_load_state_dict_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(module, incompatible_keys)` after loading. It may change those two lists."""
        return RemovableHandle(self._load_state_dict_post_hooks, hook)

    def _register_load_state_dict_pre_hook(
        self, hook: Callable[..., Any], with_module: bool = False
    ) -> RemovableHandle:
        """PyTorch's older name for this, which many libraries still call."""
        return self.register_load_state_dict_pre_hook(
            hook if with_module else partial(_without_module, hook)
        )

    def state_dict(
        self,
        *,
        destination: dict[str, Any] | None = None,
        prefix: str = "",
        keep_vars: bool = False,
    ) -> dict[str, Any]:
        """Returns the parameters, persistent buffers and extra state by name, without copying."""
        if destination is None:
            destination = OrderedDict()
            vars(destination)["_metadata"] = OrderedDict()
        metadata = {"version": self._version}
        if hasattr(destination, "_metadata"):
            destination._metadata[prefix[:-1]] = metadata
        for hook in [*self._state_dict_pre_hooks.values()]:
            hook(self, prefix, keep_vars)
        self._save_to_state_dict(destination, prefix, keep_vars)
        for name, child in self._modules.items():
            if child is not None:
                child_prefix = f"{prefix}{name}."
                child.state_dict(destination=destination, prefix=child_prefix, keep_vars=keep_vars)
        for hook in [*self._state_dict_hooks.values()]:
            if hook(self, destination, prefix, metadata) is not None:
                raise RuntimeError(
                    "a hook of `state_dict` returned a value.\nChange the dictionary in place."
                )
        return destination

    def load_state_dict(
        self, state_dict: Mapping[str, Any], strict: bool = True, assign: bool = False
    ) -> IncompatibleKeys:
        """Copies in each tensor of a `state_dict` that fits, and then reports what did not.

        With `assign`, the module takes the tensors themselves, with their dtypes and devices.
        """
        if not isinstance(state_dict, Mapping):
            raise TypeError(
                f"load_state_dict: got a {type(state_dict).__name__}.\n"
                "Expected a dictionary, such as the result of `state_dict()`."
            )
        loading = _Loading(getattr(state_dict, "_metadata", None) or {}, assign)
        loading.visit(self, OrderedDict(state_dict), "")
        return loading.report(self, strict, amount="only what fits")

    def _check_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Raises what `load_state_dict` would, but loads nothing.

        A module that overrides its loading decides what fits only as it loads, so it passes.
        """
        loading = _Loading({}, assign=False)
        for name, module in self.named_modules(remove_duplicate=False):
            if _has_own_loading(module):
                return
            _, keys, faults = _match(module, state_dict, f"{name}." if name else "")
            loading.keys.missing_keys.extend(keys.missing_keys)
            loading.keys.unexpected_keys.extend(keys.unexpected_keys)
            loading.faults += faults
        loading.report(self, strict=True, amount="nothing")

    def get_extra_state(self) -> Any:
        """Override it to add any object to the `state_dict`, and `set_extra_state` to load that."""
        raise RuntimeError(f"{type(self).__name__} has no extra state.\nOverride this method.")

    def set_extra_state(self, state: Any) -> None:
        """Receives, from `load_state_dict`, what `get_extra_state` returned."""
        raise RuntimeError(f"{type(self).__name__} has no extra state.\nOverride this method.")

    def _save_to_state_dict(
        self, destination: dict[str, Any], prefix: str, keep_vars: bool
    ) -> None:
        """Adds this module's own entries, and not those of its children."""
        for name, tensor in _own_tensors(self).items():
            destination[prefix + name] = tensor if keep_vars else tensor.detach()
        if _overrides(self, "get_extra_state"):
            destination[prefix + _EXTRA_STATE] = self.get_extra_state()

    def _load_from_state_dict(
        self,
        state_dict: dict[str, Any],
        prefix: str,
        local_metadata: dict[str, Any],
        strict: bool,
        missing_keys: list[str],
        unexpected_keys: list[str],
        error_msgs: list[str],
    ) -> None:
        """Loads this module's own entries, and adds whatever is wrong to the three lists.

        An override may change `state_dict`, which is a copy, and the children see the change.
        """
        for hook in [*self._load_state_dict_pre_hooks.values()]:
            reports = (missing_keys, unexpected_keys, error_msgs)
            hook(self, state_dict, prefix, local_metadata, strict, *reports)
        fitting, keys, faults = _match(self, state_dict, prefix)
        error_msgs += faults
        if strict:
            missing_keys += keys.missing_keys
            unexpected_keys += keys.unexpected_keys
        for name, own, given in fitting:
            if not local_metadata.get("assign_to_params_buffers"):
                with torch.no_grad():
                    own.copy_(given)
            elif not isinstance(own, Parameter):
                setattr(self, name, given)
            elif isinstance(given, Parameter):
                setattr(self, name, given.requires_grad_(own.requires_grad))
            else:
                setattr(self, name, Parameter(given, own.requires_grad))
        if _overrides(self, "set_extra_state") and prefix + _EXTRA_STATE in state_dict:
            self.set_extra_state(state_dict[prefix + _EXTRA_STATE])


class _Loading:
    """One walk over a tree of modules, parents first, with all that it has found wrong."""

    def __init__(self, metadata: Mapping[str, dict[str, Any]], assign: bool) -> None:
        self.metadata = metadata
        self.assign = assign
        self.keys = IncompatibleKeys([], [])
        self.faults: list[str] = []

    def visit(self, module: Stateful, state: dict[str, Any], prefix: str) -> None:
        metadata = dict(self.metadata.get(prefix[:-1], {}))
        if self.assign:
            metadata["assign_to_params_buffers"] = True
        # As in PyTorch, `strict` is always True here: the keys are reported either way.
        module._load_from_state_dict(state, prefix, metadata, True, *self.keys, self.faults)
        for name, child in module._modules.items():
            if child is not None:
                child_prefix = f"{prefix}{name}."
                below = {key: it for key, it in state.items() if key.startswith(child_prefix)}
                self.visit(child, below, child_prefix)
        for hook in [*module._load_state_dict_post_hooks.values()]:
            if hook(module, self.keys) is not None:
                # The type is PyTorch's.
                raise AssertionError(
                    "a hook of `load_state_dict` returned a value.\nChange the lists in place."
                )

    def report(self, root: Stateful, strict: bool, amount: str) -> IncompatibleKeys:
        for kind, names in zip(("Missing", "Unexpected"), self.keys, strict=True):
            if strict and names:
                self.faults.append(f"{kind} key(s): {names}. To allow that, pass strict=False.")
        if self.faults:
            lines = "".join(f"\n  {fault}" for fault in self.faults)
            raise RuntimeError(
                f"load_state_dict: {amount} was loaded into {type(root).__name__}.{lines}"
            )
        return self.keys


def _without_module(hook: Callable[..., Any], _: Stateful, *args: Any) -> None:
    hook(*args)


def _overrides(module: Stateful, method: str) -> bool:
    return getattr(type(module), method) is not getattr(Stateful, method)


def _has_own_loading(module: Stateful) -> bool:
    if module._load_state_dict_pre_hooks or module._load_state_dict_post_hooks:
        return True
    methods = ("load_state_dict", "_load_from_state_dict", "set_extra_state")
    return any(_overrides(module, name) or name in vars(module) for name in methods)


def _own_tensors(module: Stateful) -> dict[str, Tensor]:
    skipped = module._non_persistent_buffers_set
    buffers = {name: it for name, it in module._buffers.items() if name not in skipped}
    return {name: it for name, it in {**module._parameters, **buffers}.items() if it is not None}


def _match(
    module: Stateful, state: Mapping[str, Any], prefix: str
) -> tuple[list[tuple[str, Tensor, Tensor]], IncompatibleKeys, list[str]]:
    """Returns the module's tensors with their names and values, the unpaired keys, and the misfits."""
    own = {prefix + name: tensor for name, tensor in _own_tensors(module).items()}
    expected = [*own, prefix + _EXTRA_STATE] if _overrides(module, "set_extra_state") else [*own]
    keys = IncompatibleKeys([key for key in expected if key not in state], [])
    for key in state:
        child, dot, _ = key.removeprefix(prefix).partition(".")
        is_for_child = bool(dot) and child in module._modules
        if key.startswith(prefix) and key not in expected and not is_for_child:
            keys.unexpected_keys.append(key)

    fitting = []
    faults = []
    for key, tensor in own.items():
        if key not in state:
            continue
        given = state[key]
        # Early versions of PyTorch saved a number as a tensor of one element.
        if isinstance(given, Tensor) and tensor.dim() == 0 and given.shape == (1,):
            given = given[0]
        if fault := _misfit(key, tensor, given):
            faults.append(fault)
        else:
            fitting.append((key.removeprefix(prefix), tensor, given))
    return fitting, keys, faults


def _misfit(name: str, own: Tensor, given: object) -> str | None:
    if not isinstance(given, Tensor):
        kind = f"{type(given).__module__}.{type(given).__name__}"
        return f"{name} is a {kind}, not a minitorch tensor. Convert it with `from_dlpack`."
    if given.shape != own.shape:
        return f"size mismatch for {name}: got {list(given.shape)}, expected {list(own.shape)}."
    return None
