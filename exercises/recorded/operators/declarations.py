"""Reading minitorch's operator table. PyTorch's own parser reads the arguments."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import torch
from torchgen import model

TABLE = Path(__file__).parents[3] / "minitorch/src/ops/native_functions"
NAMED_DEFAULTS = {"contiguous_format": torch.contiguous_format}


@dataclass(frozen=True)
class Argument:
    name: str
    # Without its `?`, alias mark or list length, and with `int` for `SymInt`.
    type: str
    optional: bool
    default: str | None

    def default_value(self) -> object:
        text = self.default or "None"
        value = NAMED_DEFAULTS[text] if text in NAMED_DEFAULTS else ast.literal_eval(text)
        return [value] if self.type == "int[]" and isinstance(value, int) else value


@dataclass(frozen=True)
class Operator:
    family: str
    name: str
    overload: str
    schema: str
    arguments: tuple[Argument, ...]
    # The arguments for which a caller may pass a plain number in place of a tensor.
    numbers: tuple[str, ...]
    # "", "inplace" or "out". A variant keeps the name and the arguments of its entry.
    variant: str = ""
    # Other names under which Python has it.
    aliases: tuple[str, ...] = ()
    has_inplace_view: bool = False

    def argument(self, name: str) -> Argument | None:
        return next((argument for argument in self.arguments if argument.name == name), None)


def families() -> list[str]:
    return sorted(path.stem for path in TABLE.glob("*.txt"))


def read(family: str) -> Iterator[Operator]:
    for line in (TABLE / f"{family}.txt").read_text().splitlines():
        if line.strip() and not line.startswith(("#", "///")):
            yield from parse_entry(family, line.strip())


def parse_entry(family: str, line: str) -> Iterator[Operator]:
    schema, _, tag_text = line.partition(";")
    full_name, _, rest = schema.partition("(")
    listed = rest.partition(") -> ")[0]
    name, _, overload = full_name.partition(".")
    tags = [tag.partition("=") for tag in tag_text.split()]
    numbers = tuple(value or "other" for tag, _, value in tags if tag == "numbers")
    arguments = tuple(map(describe, model.Arguments.parse(listed).flat_all))
    declared = Operator(family, name, overload, f"aten::{schema}", arguments, numbers)
    aliases = tuple(value for tag, _, value in tags if tag == "alias")
    declared = replace(declared, aliases=aliases, has_inplace_view="inplace_view" in tag_text)
    yield declared

    for tag, _, _ in tags:
        results = "Tensor(a!)"
        if tag == "inplace":
            written = listed.replace("Tensor self", "Tensor(a!) self", 1)
            head = f"{full_name.replace(name, name + '_', 1)}({written})"
        elif tag == "out":
            star = "" if "*" in listed else ", *"
            outs = "Tensor(a!) out"
            if schema.endswith("indices)"):
                outs = "Tensor(a!) values, Tensor(b!) indices"
                results = f"({outs})"
            head = f"{full_name}{'_' if overload else '.'}out({listed}{star}, {outs})"
        else:
            continue
        yield replace(declared, schema=f"aten::{head} -> {results}", variant=tag)


def describe(argument: model.Argument) -> Argument:
    optional = isinstance(argument.type, model.OptionalType)
    plain = re.sub(r"\d|\?", "", str(argument.type)).replace("SymInt", "int")
    return Argument(argument.name, plain, optional, argument.default)
