"""The ways in which a script can write one call. PyTorch decides which exist, and we must follow."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import torch
from operators.declarations import Operator

Arguments = dict[str, Any]

# Where the public function is not the dispatcher's operator with `self` called `input`.
FUNCTIONAL_NAMES = {"cross_entropy_loss": "cross_entropy"}
KEYWORDS = {
    "copy_": {"src": "other"},
    "embedding": {"self": "weight"},
    "scaled_dot_product_attention": {"self": "query"},
    "split": {"self": "tensor", "split_size": "split_size_or_sections"},
}
# These names are public in PyTorch only by accident, or mean something else there.
INTERNAL = {
    "to",
    "index",
    "slice",
    "_conj",
    "_conj_physical",
    "_neg_view",
    "max_pool2d_with_indices",
    "broadcast_tensors",
}


@dataclass(frozen=True)
class Spelling:
    #: The attributes that lead from the library to the function, such as `nn.functional.pad`.
    path: str
    by_keyword: bool

    def __call__(self, library: Any, operator: Operator, arguments: Arguments) -> Any:
        function: Callable[..., Any] = reduce(getattr, self.path.split("."), library)
        is_method, is_aten = self.path.startswith("Tensor."), self.path.startswith("ops.")
        named = dict(arguments)
        if operator.variant == "out" and "out" not in named:
            named["out"] = named.pop("values"), named.pop("indices")
        leads = operator.arguments[0].name == "self"
        is_positional = is_method or (is_aten and leads) or self.path.startswith("linalg.")
        positional = [named.pop("self")] if is_positional and "self" in named else []
        if not self.by_keyword:
            positional += [named.pop(name) for name in positional_names(operator) if name in named]
        is_renamed = not (is_method and operator.name == "split")
        names = {"self": "input"} | (KEYWORDS.get(operator.name, {}) if is_renamed else {})
        return function(*positional, **{names.get(name, name): x for name, x in named.items()})


def positional_names(operator: Operator) -> list[str]:
    declared = operator.schema.partition(") -> ")[0].partition("*")[0]
    return [a.name for a in operator.arguments if f" {a.name}" in declared]


def spellings_of(operator: Operator) -> list[Spelling]:
    suffix = "_" * (operator.variant == "inplace")
    spellings = spellings_under(operator, operator.name + suffix)
    # An alias may call its arguments something else.
    for alias in operator.aliases:
        spellings += (it for it in spellings_under(operator, alias + suffix) if not it.by_keyword)
    return spellings


def spellings_under(operator: Operator, name: str) -> list[Spelling]:
    paths = [name.replace("_", ".", 1)] if name.startswith("linalg_") else []
    is_internal = name in INTERNAL or name.endswith("_backward")
    if not is_internal and (name, operator.variant) != ("relu", "out"):
        functional = FUNCTIONAL_NAMES.get(name, name)
        is_layer = operator.family != "views" and operator.variant != "out"
        if hasattr(torch, name) and not name.endswith("_"):
            paths.append(name)
        elif is_layer and hasattr(torch.nn.functional, functional):
            function = getattr(torch.nn.functional, functional)
            path = f"nn.functional.{functional}"
            if inspect.isfunction(function):
                # A wrapper in Python has its own order of parameters.
                return [Spelling(path, by_keyword=True)]
            paths.append(path)
        is_method = callable(getattr(torch.Tensor, name, None)) and operator.argument("self")
        if is_method and operator.variant != "out":
            paths.append(f"Tensor.{name}")
    if not paths:
        return [Spelling(f"ops.aten.{name}", by_keyword=False)]
    return [Spelling(path, by_keyword) for path in paths for by_keyword in (False, True)]
