"""PyTorch's own samples, for every name that we offer. `conform.py` runs chosen ones."""

import os
from pathlib import Path

import pytest
from both import REACHED
from conformance import coverage
from conformance.known import KNOWN
from conformance.running import Verdict, run_in_processes

import minitorch

LEAST_SHARE = 0.98


@pytest.fixture(scope="module")
def verdicts() -> list[Verdict]:
    return list(run_in_processes([], "cpu", min(os.cpu_count() or 1, 8)))


def test_each_entry_agrees_or_is_listed(verdicts: list[Verdict]) -> None:
    unlisted = [it for it in verdicts if it.failures and it.name not in KNOWN]
    if unlisted:
        pytest.fail("\n\n".join(f"{it.name}: {it.first_failure}" for it in unlisted), pytrace=False)


def test_each_listed_entry_still_disagrees(verdicts: list[Verdict]) -> None:
    assert KNOWN.keys() - {it.name for it in verdicts if it.failures} == set()


def test_nearly_all_entries_agree(verdicts: list[Verdict]) -> None:
    offered = [it for it in verdicts if it.is_offered]
    assert [it.name for it in offered if not it.cases] == []
    assert sum(not it.failures for it in offered) >= LEAST_SHARE * len(offered)


def test_the_coverage_page_is_current(verdicts: list[Verdict]) -> None:
    is_current = coverage.PAGE.read_text("utf-8") == coverage.text(verdicts)
    assert is_current, "run conform.py with `--write-book`"


def test_a_comparison_reaches_each_operator_of_the_long_tail(
    verdicts: list[Verdict], request: pytest.FixtureRequest
) -> None:
    """They have no recordings. One that has no OpInfo either needs a test that calls `agree`."""
    if {it.path for it in request.session.items} < set(Path(__file__).parent.glob("test_*.py")):
        pytest.skip("only some of the tests ran")
    reached = REACHED.union(*(it.reached for it in verdicts))
    unreached = []
    for overload, _, _ in minitorch._C.built_in_operators():
        name = overload.name.partition(".")[0]
        # One kernel serves every variant that writes the result of another entry to an argument.
        is_variant = "(a!)" in overload.schema and (
            not name.endswith("_") or hasattr(minitorch.ops.aten, name[len("aten::") : -1])
        )
        if overload.is_long_tail and not is_variant and overload.name not in reached:
            unreached.append(overload.name)
    assert not unreached, " ".join(unreached)
