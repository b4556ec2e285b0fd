"""What every optimizer has: groups of parameters with their options, and state for each."""

from __future__ import annotations

import copy
import functools
import warnings
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias, TypeVar, cast

import minitorch as torch
from minitorch import Tensor
from minitorch.nn._common import refuse_options
from minitorch.nn._hooks import Hook, Hooks, RemovableHandle
from minitorch.nn.parameter import _clear_gradients

Group: TypeAlias = dict[str, Any]
State: TypeAlias = dict[str, Any]
Params: TypeAlias = Iterable[Tensor] | Iterable[Group] | Iterable[tuple[str, Tensor]]
Loss = TypeVar("Loss")
Step = TypeVar("Step", bound=Callable[..., Any])

_NOT_NEGATIVE = "lr eps weight_decay momentum lr_decay initial_accumulator_value momentum_decay"


def _with_hooks(step: Step) -> Step:
    @functools.wraps(step)
    def step_with_hooks(self: Optimizer, *args: Any, **kwargs: Any) -> Any:
        # A subclass may call its base's `step`, and the hooks run only around the outer call.
        if type(self).step is not step_with_hooks or "_hooks" not in vars(self):
            return step(self, *args, **kwargs)
        args = (self, *args)
        for hook in self._functions("before step"):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        loss = step(*args, **kwargs)
        for hook in self._functions("after step"):
            hook(self, args, kwargs)
        return loss

    return cast(Step, step_with_hooks)


class Optimizer:
    """The base class. A subclass passes its options as `defaults`, and writes `step`.

    `params` holds tensors, or dictionaries with `"params"` and the options that differ for those.
    The options `foreach` and `capturable` choose among PyTorch's implementations of one rule, and
    change nothing here.
    """

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        if "step" in vars(cls):
            cls.step = _with_hooks(cls.step)  # type: ignore[method-assign]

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
        names = [it[0] for it in parameters if isinstance(it, tuple)]
        parameters = [it[1] if isinstance(it, tuple) else it for it in parameters]
        is_named = "param_names" in self.param_groups[0] if self.param_groups else bool(names)
        if "param_names" not in param_group and len(names) != len(parameters) * is_named:
            raise ValueError(
                f"{self._name}: only some of the parameters come with a name.\n"
                "Take them all from `parameters()`, or all from `named_parameters()`."
            )
        if len(set(map(id, parameters))) < len(parameters):
            warnings.warn(f"{self._name}: a parameter is in its group twice.", stacklevel=3)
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
        if names:
            param_group["param_names"] = names
        for name, default in self.defaults.items():
            param_group.setdefault(name, default)
        self.param_groups.append(param_group)

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forgets the gradients, to which `backward` would otherwise add."""
        _clear_gradients(self._parameters(), set_to_none)

    @_with_hooks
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

    def _count_step(self, parameter: Tensor, *zeroed: str) -> State:
        """Returns a parameter's state, one step later. The tensors named in `zeroed` begin as 0."""
        if parameter.is_complex():
            raise NotImplementedError(
                f"{self._name}: minitorch has no rule for a complex parameter.\n"
                "Keep its real and imaginary parts as two parameters."
            )
        state = self.state[parameter]
        # As in PyTorch, a saved count of steps may be a plain number.
        if not isinstance(state.get("step"), Tensor):
            state["step"] = host_number(state.get("step", 0))
        for name in zeroed:
            if name not in state:
                state[name] = torch.zeros_like(parameter)
        state["step"].add_(1)
        return state

    def _add_hook(self, event: str, hook: Callable[..., Any], prepend: bool) -> RemovableHandle:
        hooks: dict[str, Hooks] = vars(self).setdefault("_hooks", defaultdict(OrderedDict))
        return RemovableHandle(hooks[event], Hook(hook, with_kwargs=False), prepend)

    def _functions(self, event: str) -> list[Callable[..., Any]]:
        return [hook.function for hook in vars(self).get("_hooks", {}).get(event, {}).values()]

    def register_step_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(optimizer, args, kwargs)` before a step. It may return a new pair of those."""
        return self._add_hook("before step", hook, prepend=False)

    def register_step_post_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Calls `hook(optimizer, args, kwargs)` after a step."""
        return self._add_hook("after step", hook, prepend=False)

    def register_state_dict_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(optimizer)` as `state_dict` begins."""
        return self._add_hook("before saving", hook, prepend)

    def register_state_dict_post_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(optimizer, saved)` as `state_dict` ends. It may return another dictionary."""
        return self._add_hook("after saving", hook, prepend)

    def register_load_state_dict_pre_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(optimizer, saved)` before loading. It may return another dictionary."""
        return self._add_hook("before loading", hook, prepend)

    def register_load_state_dict_post_hook(
        self, hook: Callable[..., Any], prepend: bool = False
    ) -> RemovableHandle:
        """Calls `hook(optimizer)` after loading."""
        return self._add_hook("after loading", hook, prepend)

    def _passed_through(self, event: str, saved: dict[str, Any]) -> dict[str, Any]:
        for hook in self._functions(event):
            if (changed := hook(self, saved)) is not None:
                saved = changed
        return saved

    def state_dict(self) -> dict[str, Any]:
        """Returns the options and the state, with each parameter's number in its place."""
        for hook in self._functions("before saving"):
            hook(self)
        numbers = {id(parameter): number for number, parameter in enumerate(self._parameters())}
        saved = {
            "state": {numbers.get(id(key), key): it for key, it in self.state.items()},
            "param_groups": [
                {**group, "params": [numbers[id(it)] for it in group["params"]]}
                for group in self.param_groups
            ],
        }
        return self._passed_through("after saving", saved)

    def load_state_dict(self, state_dict: Mapping[str, Any]) -> None:
        """Takes a `state_dict`. It shares each tensor that is already like its parameter."""
        state_dict = self._passed_through("before loading", dict(state_dict))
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
            # What an older file lacks stays as it is.
            for name, value in group.items():
                if name in self.defaults or name == "param_names":
                    options.setdefault(name, value)
        self.__setstate__({"state": state, "param_groups": saved})
        for hook in self._functions("after loading"):
            hook(self)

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


def host_number(value: float) -> Tensor:
    """Returns a number of a state as a tensor on the host, where reading it waits for nothing."""
    return torch.tensor(float(value), dtype=torch.float32, device="cpu")


def decayed(grad: Tensor, parameter: Tensor, group: Group) -> Tensor:
    """Applies the weight decay, to the gradient or directly to the parameter."""
    decay = group["weight_decay"]
    if decay and group.get("decoupled_weight_decay"):
        parameter.mul_(1 - float(group["lr"]) * decay)
    elif decay:
        return grad.add(parameter, alpha=decay)
    return grad


def checked(optimizer: str, **options: Any) -> Group:
    """Returns an optimizer's `defaults`, after checking those that several optimizers share."""
    if isinstance(options["lr"], Tensor) and options["lr"].numel() != 1:
        raise ValueError(f"{optimizer}: lr has sizes {[*options['lr'].shape]}.\nExpected a number.")
    for name in _NOT_NEGATIVE.split():
        if not options.get(name, 0) >= 0:
            raise ValueError(f"{optimizer}: {name} is {options[name]}.\nExpected 0 or more.")
    betas = options.get("betas", (0, 0))
    if len(betas) != 2 or not all(0 <= beta < 1 for beta in betas):
        raise ValueError(
            f"{optimizer}: betas is {betas}.\nExpected two numbers from 0 up to, not including, 1."
        )
    if options.get("fused") and options.get("foreach"):
        raise RuntimeError(f"{optimizer}: got both `fused` and `foreach`.\nChoose one.")
    refuse_options(optimizer, differentiable=options.get("differentiable"))
    return options
