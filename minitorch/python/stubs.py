"""Writes `minitorch/_operators.pyi`, the type stubs of the functions and methods in the table.

Run it after a change to the table: `python3 minitorch/python/run.py minitorch/python/stubs.py`.
"""

import keyword
import re
from collections.abc import Iterator
from pathlib import Path

from minitorch._C import Overload
from minitorch._keywords import RANDOM
from minitorch._table import FUNCTIONS, METHODS, short_name

STUB = Path(__file__).parent / "minitorch/_operators.pyi"
HEADER = """\
# Written by stubs.py, from the operator table. Do not edit.
# ruff: noqa
# fmt: off
# mypy: disable-error-code="overload-overlap, overload-cannot-match"

from builtins import complex as Number
from collections.abc import Sequence
from typing import overload

from ._C import Tensor, device as Device, dtype as DType, memory_format as MemoryFormat
from .random import Generator
from .return_types import ValuesAndIndices
"""
TYPES = {
    "Operand": "Tensor | Number",
    "Scalar": "Number | Tensor",
    "ScalarType": "DType",
    "Device": "Device | str | int",
    "Tensor[]": "Sequence[Tensor]",
    "int[]": "Sequence[int]",
    "float[]": "Sequence[float]",
}


def python_type(name: str, declared: str) -> str:
    if declared.endswith("?"):
        return f"{python_type(name, declared[:-1]).removesuffix(' | None')} | None"
    plain = declared.lstrip("*").replace("SymInt", "int")
    if plain.startswith("int[") and (name == "dim" or plain != "int[]"):
        return "int | Sequence[int]" + (" | None" if name == "dim" else "")
    if plain.startswith("bool["):
        return "Sequence[bool]"
    return TYPES.get(plain, plain)


def result_type(schema: str) -> str:
    declared = re.sub(r"\([ab]!?\)", "", schema.rpartition(" -> ")[2])
    if declared == "(Tensor values, Tensor indices)":
        return "ValuesAndIndices"
    if declared == "Scalar":
        return "Number"
    if declared == "()":
        return "None"
    return declared if declared.isalpha() else "tuple[Tensor, ...]"


def signatures(overload: Overload, is_method: bool) -> Iterator[str]:
    """Yields the overload's signature, and then one with its list spread out, if it can be."""
    parameters = overload.parameters[is_method:]
    if re.search(r"Tensor\(b!\) \w+\)$", overload.schema):
        parameters = [*parameters[:-2], ("out", "tuple[Tensor, Tensor]", False, True)]
    required = [n for n, (_, _, default, named) in enumerate(parameters) if not (default or named)]
    positional = ["self"] * is_method
    keywords = ["generator: Generator | None = ..."] * short_name(overload).startswith(RANDOM)
    spread = None
    for place, (name, declared, has_default, is_named) in enumerate(parameters):
        default = " = ..." if has_default and place > max(required, default=-1) else ""
        text = f"{name}{'_' * keyword.iskeyword(name)}: {python_type(name, declared)}{default}"
        if declared.startswith("*"):
            spread = [*positional, f"*{name}: int"]
        (keywords if is_named else positional).append(text)
    for head in [positional + ["*"] * bool(keywords), *([spread] if spread else [])]:
        yield f"({', '.join(head + keywords)}) -> {result_type(overload.schema)}"


def definitions(table: dict[str, list[Overload]], is_method: bool) -> Iterator[str]:
    indent = "    " * is_method
    for name, overloads in sorted(table.items()):
        forms = dict.fromkeys(form for one in overloads for form in signatures(one, is_method))
        for form in forms:
            yield from [f"{indent}@overload"] * (len(forms) > 1)
            yield f"{indent}def {name}{form}: ..."


def text() -> str:
    names = f"__all__ = {sorted(FUNCTIONS)}"
    lines = [HEADER, names, "", *definitions(FUNCTIONS, False), "", "class Methods:"]
    return "\n".join([*lines, *definitions(METHODS, True), ""])


if __name__ == "__main__":
    STUB.write_text(text())
