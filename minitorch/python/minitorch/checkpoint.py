"""Checkpoints as safetensors files, which PyTorch and minitorch's Rust side read and write too.

Whenever a process stops, a path that it was saving to holds the old file or the new, whole.
"""

from __future__ import annotations

import json
import os
from collections import OrderedDict
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _C
from ._C import Tensor
from .random import Generator

if TYPE_CHECKING:
    from .nn import Module
    from .optim import Optimizer

__all__ = ["load_file", "restore", "save", "save_file"]

_Path = str | os.PathLike[str]
_TRAINING = "training."
_STATE = "training.optimizer."
_RANDOM = "training.random."
_GROUPS = "training.param_groups"
_VERSIONS = "training.module_versions"


def save_file(
    tensors: Mapping[str, Tensor], filename: _Path, metadata: Mapping[str, str] | None = None
) -> None:
    """Like `safetensors.torch.save_file`, but the tensors may have any strides and share memory."""
    for name, tensor in tensors.items():
        _check_entry(name, tensor, Tensor, "Pass a `state_dict()`; put the rest in `metadata`.")
    for name, text in (metadata or {}).items():
        _check_entry(name, text, str, "Convert it with `str` or `json.dumps`.")
    _C.save_checkpoint(os.fspath(filename), dict(tensors), dict(metadata or {}))


def load_file(filename: _Path, device: str | _C.device = "cpu") -> dict[str, Tensor]:
    """Like `safetensors.torch.load_file`."""
    tensors, _ = _C.load_checkpoint(os.fspath(filename))
    return {name: tensor.to(device) for name, tensor in tensors.items()}


def save(
    filename: _Path,
    model: Module,
    optimizer: Optimizer | None = None,
    metadata: Mapping[str, str] | None = None,
) -> None:
    """Writes a model's state. Put the step in `metadata`.

    With an optimizer it saves a run: the optimizer's state and the random state, under `training.`.
    """
    weights = model.state_dict()
    tensors, notes = dict(weights), dict(metadata or {})
    # Without its version, a module's `_load_from_state_dict` would take this for an old file.
    versions = getattr(weights, "_metadata", {})
    if any(it != {"version": 1} for it in versions.values()):
        notes[_VERSIONS] = json.dumps(versions)
    if optimizer is not None:
        saved = optimizer.state_dict()
        for number, entries in saved["state"].items():
            tensors |= {f"{_STATE}{number}.{name}": it for name, it in entries.items()}
        notes[_GROUPS] = json.dumps(saved["param_groups"], default=float)
        for generator in _generators(model):
            tensors[f"{_RANDOM}{generator.device}"] = generator.get_state()
    save_file(tensors, filename, notes)


def restore(filename: _Path, model: Module, optimizer: Optimizer | None = None) -> dict[str, str]:
    """Copies back what `save` wrote, and returns its metadata.

    An error changes nothing, unless a module overrides how it is loaded.
    """
    tensors, metadata = _C.load_checkpoint(os.fspath(filename))
    groups = metadata.pop(_GROUPS, None)
    weights = OrderedDict(it for it in tensors.items() if not it[0].startswith(_TRAINING))
    vars(weights)["_metadata"] = json.loads(metadata.pop(_VERSIONS, "{}"))
    state = None if optimizer is None else _optimizer_state(optimizer, tensors, groups)
    random_states = [] if optimizer is None else _random_states(model, tensors)
    model._check_state_dict(weights)
    model.load_state_dict(weights)
    if optimizer is not None and state is not None:
        optimizer.load_state_dict(state)
    for generator, random_state in random_states:
        generator.set_state(random_state)
    return metadata


def _generators(model: Module) -> list[Generator]:
    """Returns the default generators of the CPU and of the devices that the model is on."""
    devices = {str(it.device) for it in (*model.parameters(), *model.buffers())}
    return [Generator._default_of(it) for it in sorted((devices | {"cpu"}) - {"meta"})]


def _random_states(model: Module, tensors: dict[str, Tensor]) -> list[tuple[Generator, Tensor]]:
    """Finds each generator's saved state. A GPU that has none takes over another GPU's."""
    found = []
    for generator in _generators(model):
        kind = f"{_RANDOM}{generator.device.type}:"
        of_its_kind = next((it for name, it in tensors.items() if name.startswith(kind)), None)
        state = tensors.get(f"{_RANDOM}{generator.device}", of_its_kind)
        if state is not None:
            # A damaged state is refused here, before anything has changed.
            Generator(generator.device).set_state(state)
            found.append((generator, state))
    return found


def _optimizer_state(
    optimizer: Optimizer, tensors: dict[str, Tensor], groups: str | None
) -> dict[str, Any]:
    """Returns a `state_dict` that fits. Rust saves no groups, and then the optimizer's own stay."""
    own = optimizer.state_dict()["param_groups"]
    saved = own if groups is None else json.loads(groups, object_hook=_with_tuples)
    parameters = [it for group in optimizer.param_groups for it in group["params"]]
    shapes = {str(number): it.shape for number, it in enumerate(parameters)}
    fits = _outline(saved) == _outline(own)
    state: dict[int, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        if key.startswith(_STATE):
            number, _, name = key.removeprefix(_STATE).partition(".")
            fits = fits and number in shapes and (name == "step" or tensor.shape == shapes[number])
            if fits:
                state.setdefault(int(number), {})[name] = tensor
    if not fits or (groups is None and not state):
        raise ValueError(
            f"restore: the checkpoint has no state for this {type(optimizer).__name__}.\n"
            "Make it as the saved one was made, or pass no optimizer to load the weights alone."
        )
    return {"state": state, "param_groups": saved}


def _outline(groups: list[dict[str, Any]]) -> list[object]:
    return [(sorted(group), group["params"]) for group in groups]


def _with_tuples(group: dict[str, Any]) -> dict[str, Any]:
    """JSON turns a tuple, such as `betas`, into a list."""
    return {
        name: tuple(it) if isinstance(it, list) and name != "params" else it
        for name, it in group.items()
    }


def _check_entry(name: object, value: object, kind: type, advice: str) -> None:
    if not isinstance(name, str) or not isinstance(value, kind):
        found = f"{type(value).__module__}.{type(value).__name__}"
        raise TypeError(
            f"save_file: {name!r} holds a {found}.\n"
            f"Expected a {kind.__module__}.{kind.__name__}, under a string. {advice}"
        )
