"""Calling PyTorch's operator of the same name, with the same arguments by name."""

from collections.abc import Callable
from typing import Any

import torch

from . import fused
from .declarations import Operator

Arguments = dict[str, Any]
REDUCTIONS = ["none", "mean", "sum"]

# For an operator whose declaration cannot be PyTorch's, by its name with or without the overload.
STAND_INS: dict[str, Callable[..., Any]] = {
    **fused.STAND_INS,
    "to.device": lambda self, device: self.to(device),
    "lp_pool1d": lambda self, norm_type, kernel_size, **rest: torch.nn.functional.lp_pool1d(
        self, float(norm_type), kernel_size[0], **rest
    ),
    "lp_pool2d": lambda self, norm_type, **rest: torch.nn.functional.lp_pool2d(
        self, float(norm_type), **rest
    ),
    # As Python's functions call them: aten's own gradient is wrong for operands that broadcast,
    # and to aten a dtype of `None` means float32.
    "mse_loss": lambda self, **rest: torch.nn.functional.mse_loss(self, **rest),
    "randint": torch.randint,
}


def call(operator: Operator, arguments: Arguments) -> Any:
    stand_in = STAND_INS.get(f"{operator.name}.{operator.overload}", STAND_INS.get(operator.name))
    if stand_in:
        return stand_in(**arguments)
    if operator.variant == "out" and operator.family != "elementwise":
        return call_with_out(operator, arguments)
    name = operator.name + ("_" if operator.variant == "inplace" else "")
    if not hasattr(torch.ops.aten, name):
        first, *_ = arguments
        return getattr(torch.nn.functional, name)(arguments.pop(first), **arguments)

    packet = getattr(torch.ops.aten, name)
    overload = getattr(packet, operator.overload or "default", None)
    if overload is not None:
        types = {argument.name: str(argument.type) for argument in overload._schema.arguments}
        # We call the first argument `self` wherever the operator is a method.
        if "self" in arguments and "self" not in types:
            arguments[next(iter(types))] = arguments.pop("self")
        if types.get("reduction") == "int" and arguments.get("reduction") in REDUCTIONS:
            arguments["reduction"] = REDUCTIONS.index(arguments["reduction"])
    # PyTorch has overloads of its own for these, which the packet chooses.
    has_number = any(
        isinstance(arguments[name], int | float | complex) for name in operator.numbers
    )
    if overload is None or has_number or operator.variant == "out":
        return packet(**arguments)
    return overload(**arguments)


def call_with_out(operator: Operator, arguments: Arguments) -> Any:
    """Goes through Python's function, whose keywords are those of the operator without `out`."""
    named = {"input" if name == "self" else name: x for name, x in arguments.items()}
    if "out" not in named:
        named["out"] = named.pop("values"), named.pop("indices")
    module = torch.linalg if operator.name.startswith("linalg_") else torch
    return getattr(module, operator.name.removeprefix("linalg_"))(**named)
