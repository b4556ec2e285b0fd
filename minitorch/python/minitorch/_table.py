"""The overloads of the operator table, sorted under the names that Python has for them."""

from collections import defaultdict

from . import _C

Overloads = defaultdict[str, list[_C.Overload]]

FUNCTIONS: Overloads = defaultdict(list)
METHODS: Overloads = defaultdict(list)
# All of them, the hidden ones too, under names such as `aten::add`.
BUILT_IN: Overloads = defaultdict(list)


def short_name(overload: _C.Overload) -> str:
    return overload.name.partition("::")[2].partition(".")[0]


def all_names(overload: _C.Overload) -> list[str]:
    name = short_name(overload)
    suffix = "_" if name.endswith("_") else ""
    return [name, *(alias + suffix for alias in overload.aliases)]


def count_tensors(overload: _C.Overload) -> int:
    tensors = ("Tensor", "Tensor?", "Operand")
    return sum(declared in tensors for _, declared, _, _ in overload.parameters)


def make_function(name: str, overloads: list[_C.Overload], is_method: bool) -> _C.Function:
    function = _C.Function(name, overloads, is_method)
    entries = (f"{overload.schema}\n    {overload.doc}".rstrip() for overload in overloads)
    vars(function).update(__doc__="\n".join(entries), __module__="minitorch")
    return function


# A 0-d tensor may stand for a number, so an overload that takes a tensor there is tried first.
_OPERATORS = sorted(_C.built_in_operators(), key=lambda entry: -count_tensors(entry[0]))

for _overload, _is_function, _is_method in _OPERATORS:
    for _name in all_names(_overload):
        BUILT_IN[f"aten::{_name}"].append(_overload)
        if _is_function:
            FUNCTIONS[_name].append(_overload)
        if _is_method:
            METHODS[_name].append(_overload)
