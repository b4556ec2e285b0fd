"""Every operator of the table, called in both libraries as a script would call it.

Results, dtypes, strides, aliasing, gradients and exception types must all be PyTorch's.
"""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pytest
import torch
from differences import DIFFERENCES, Failure, is_deliberate
from operators import declarations, fused, notation
from operators.declarations import Operator
from operators.inputs import Input
from operators.variations import changed
from outcomes import compare
from samples import SEED, generate
from spellings import Spelling, spellings_of

import minitorch

pytestmark = pytest.mark.filterwarnings("ignore")

OPERATORS = {
    operator.schema.partition("(")[0]: operator
    for family in declarations.families()
    for operator in declarations.read(family)
}
# Only Python has `t_` and its kin. They are tried on the samples of their views.
IN_PLACE_VIEWS = {
    name.replace(f"::{operator.name}", f"::{operator.name}_"): operator
    for name, operator in OPERATORS.items()
    if operator.has_inplace_view
}
BOOK = Path(__file__).parents[3] / "book/src"


def call(spelling: Spelling, operator: Operator, library: Any, arguments: dict[str, Any]) -> Any:
    """Leaves out the arguments that have their defaults, so that the defaults are compared too."""
    if library is torch and operator.name in fused.STAND_INS:
        return fused.STAND_INS[operator.name](**arguments)
    arguments = dict(arguments)
    for argument in reversed(operator.arguments):
        value = arguments[argument.name]
        if argument.default is None:
            break
        default = argument.default_value()
        if type(value) is type(default) and value == default:
            del arguments[argument.name]
        elif not spelling.by_keyword:
            break
    return spelling(library, operator, arguments)


def without_many_values(x: Input) -> Input:
    return replace(x, values=None) if len(x.values or ()) > 12 else x


@pytest.mark.parametrize("name", OPERATORS)
def test_operator(name: str, monkeypatch: pytest.MonkeyPatch) -> None:
    # Which calls go to oneDNN depends on the CPU, and its kernels differ from PyTorch's own.
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    operator = OPERATORS[name]
    spellings, samples = spellings_of(operator), list(generate(operator))
    assert samples, "it has no samples: add some to exercises/recorded/operators/samples"
    failures = []
    for number, sample in enumerate(samples):
        spelling = spellings[(number + int(SEED)) % len(spellings)]
        mismatch = compare(
            partial(call, spelling, operator),
            sample,
            has_elements="empty" not in name,
            writes="!" in operator.schema,
        )
        if mismatch:
            text = notation.arguments(changed(sample, without_many_values))
            if not is_deliberate(Failure(operator, text, mismatch)):
                failures.append(f"{spelling}: {text}\n  {mismatch.aspect}: {mismatch.details:.400}")
    if failures:
        heading = f"{len(failures)} of {len(samples)} calls differ, with seed {SEED}:"
        pytest.fail("\n".join([heading, *failures[:5]]), pytrace=False)


@pytest.mark.parametrize("name", IN_PLACE_VIEWS)
def test_in_place_view(name: str) -> None:
    operator = IN_PLACE_VIEWS[name]

    def change_a_copy(library: Any, arguments: dict[str, Any]) -> Any:
        x, *others = arguments.values()
        copy = x.clone()
        assert getattr(copy, f"{operator.name}_")(*others) is copy
        return copy

    for sample in generate(operator):
        mismatch = compare(change_a_copy, sample, has_elements=True, writes=False)
        assert mismatch is None, notation.arguments(sample)


def test_no_operator_is_left_out() -> None:
    overloads = [overload for overload, _, _ in minitorch._C.built_in_operators()]
    bound = {overload.name for overload in overloads if not overload.is_long_tail}
    assert bound == {*OPERATORS, *IN_PLACE_VIEWS}


def test_the_book_lists_each_difference() -> None:
    pages = ("reference/differences.md", "manuals/python.md")
    text = "".join((BOOK / page).read_text("utf-8") for page in pages)
    assert [reason for reason in DIFFERENCES if reason not in text] == []
