"""What every optimizer has: groups of parameters with their options, and state for each."""

from __future__ import annotations

import copy
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar

import minitorch as torch
from minitorch import Tensor
from minitorch.nn._common import refuse_options
from minitorch.nn.utils import _clear_gradients

Group: TypeAlias = dict[str, Any]
Params: TypeAlias = Iterable[Tensor] | Iterable[Group]
Loss = TypeVar("Loss")


class Optimizer:
    """The base class. A subclass passes its options as `defaults`, and writes `step`.

    `params` holds tensors, or dictionaries with `"params"` and the options that differ for those.
    """

    def __init__(self, params: Params, defaults: Group) -> None:
        self.defaults = defaults
        self.state: defaultdict[Tensor, dict[str, Any]] = defaultdict(dict)
        self.param_groups: list[Group] = []
        if isinstance(params, Tensor):
            raise TypeError(f"{self._name}: `params` is one tensor.\nPut it in a list.")
        listed: list[Any] = [*params]
        if not listed:
            raise ValueError(
                f"{self._name}: got an empty parameter list.\n"
                "Layers that a module keeps in a plain list are not found: use `nn.ModuleList`."
            )
        for group in listed if isinstance(listed[0], dict) else [{"params": listed}]:
            self.add_param_group(group)

    @property
    def _name(self) -> str:
        return type(self).__name__

    def _parameters(self) -> list[Tensor]:
        return [parameter for group in self.param_groups for parameter in group["params"]]

    def add_param_group(self, param_group: Group) -> None:
        """Adds parameters. Options that the group leaves out take their defaults."""
        given = param_group["params"]
        if isinstance(given, set):
            raise TypeError(
                f"{self._name}: the parameters are a set, whose order varies.\nUse a list."
            )
        parameters = [given] if isinstance(given, Tensor) else [*given]
        known = set(map(id, self._parameters()))
        for parameter in parameters:
            if not isinstance(parameter, Tensor):
                raise TypeError(
                    f"{self._name}: a parameter is a {type(parameter).__name__}.\n"
                    "Expected tensors, such as those of `model.parameters()`."
                )
            if not parameter.is_leaf:
                raise ValueError(
                    f"{self._name}: a parameter is not a leaf, so it gets no `grad`.\n"
                    "Move or convert a tensor before it is told to require grad, or `detach` it."
                )
            if id(parameter) in known:
                raise ValueError(f"{self._name}: a parameter is in more than one group.\nPick one.")
        param_group["params"] = parameters
        for name, default in self.defaults.items():
            param_group.setdefault(name, default)
        self.param_groups.append(param_group)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forgets the gradients, to which `backward` would otherwise add."""
        _clear_gradients(self._parameters(), set_to_none)

    def step(self, closure: Callable[[], Loss] | None = None) -> Loss | None:
        """Updates each parameter that has a gradient, after calling `closure` for the loss."""
        loss = None
        if closure is not None:
            with torch.enable_grad():
                loss = closure()
        with torch.no_grad():
            for group in self.param_groups:
                refuse_options(self._name, differentiable=group.get("differentiable"))
                for parameter in group["params"]:
                    if (grad := parameter.grad) is not None:
                        self._update(parameter, -grad if group.get("maximize") else grad, group)
        return loss

    def _update(self, parameter: Tensor, grad: Tensor, group: Group) -> None:
        """Moves one parameter in place. It must not write to `grad`, or keep it."""
        raise NotImplementedError(f"{self._name} has no `step`.\nDefine that method.")

    def state_dict(self) -> dict[str, Any]:
        """Returns the options and the state, with each parameter's number in its place."""
        numbers = {id(parameter): number for number, parameter in enumerate(self._parameters())}
        return {
            "state": {numbers.get(id(key), key): it for key, it in self.state.items()},
            "param_groups": [
                {**group, "params": [numbers[id(it)] for it in group["params"]]}
                for group in self.param_groups
            ],
        }

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes a `state_dict`. It shares each tensor that is already like its parameter."""
        saved = copy.deepcopy(state_dict["param_groups"])
        got, expected = (
            [len(it["params"]) for it in groups] for groups in (saved, self.param_groups)
        )
        if got != expected:
            raise ValueError(
                f"{self._name}: the saved groups have {got} parameters.\n"
                f"Expected {expected}. Make the optimizer as the saved one was made."
            )
        numbers = [number for group in saved for number in group["params"]]
        parameters = dict(zip(numbers, self._parameters(), strict=True))
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, entries in state_dict["state"].items():
            if key in parameters:
                state[parameters[key]] = _beside(parameters[key], entries)
            else:
                state[key] = entries
        for group, options in zip(self.param_groups, saved, strict=True):
            options["params"] = group["params"]
        self.__setstate__({"state": state, "param_groups": saved})

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Ends both loading and unpickling. A subclass overrides it to correct what was saved."""
        vars(self).update(state)

    def __repr__(self) -> str:
        lines = []
        for number, group in enumerate(self.param_groups):
            options = [f"    {name}: {group[name]}" for name in sorted(group) if name != "params"]
            lines += [f"Parameter Group {number}", *options]
        return "\n".join([f"{self._name} (", *lines, ")"])


def _beside(parameter: Tensor, value: object, name: object = None) -> object:
    """Gives the tensors in `value` the parameter's device and, if that is floating-point, dtype."""
    if isinstance(value, dict):
        return {key: _beside(parameter, item, key) for key, item in value.items()}
    if isinstance(value, list | tuple | deque):
        return type(value)(_beside(parameter, item) for item in value)
    # The count of steps stays on the host, where reading it waits for nothing.
    if not isinstance(value, Tensor) or name == "step":
        return value
    return value.to(parameter.device, parameter.dtype if parameter.is_floating_point() else None)


def check_not_negative(optimizer: str, **options: float) -> None:
    for name, value in options.items():
        if not value >= 0:
            raise ValueError(f"{optimizer}: {name} is {value}.\nExpected 0 or more.")
