"""Compares minitorch with the installed PyTorch on PyTorch's own test samples.

    python3 minitorch/python/run.py minitorch/python/tests/conform.py [NAME...]

It prints the first disagreement of each entry, and fails if one is not in conformance/known.py.
"""

import argparse
import json
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

from conformance import coverage
from conformance.known import KNOWN, KNOWN_ON_A_GPU
from conformance.running import Verdict, is_chosen, run_here, run_in_processes


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="entries such as cumsum, relu, 'max_pool*', 'special.*', LSTM or Adam (default: all)",
    )
    parser.add_argument("--device", default="cpu", help="cpu (the default) or cuda")
    parser.add_argument("--jobs", type=int, default=1, help="how many processes to use")
    parser.add_argument("--verbose", action="store_true", help="list the entries that agree too")
    parser.add_argument("--part", nargs=3, help=argparse.SUPPRESS)
    parser.add_argument("--write-book", action="store_true", help="write the coverage page again")
    options = parser.parse_args()
    if options.write_book and (options.names or options.device != "cpu"):
        parser.error("the coverage page is of all the entries, on the CPU")
    return options


def report(verdict: Verdict, known: dict[str, str], is_verbose: bool) -> None:
    if verdict.failures:
        note = f" (known: {known[verdict.name]})" if verdict.name in known else ""
        print(f"{verdict.name}: {verdict.failures} of {verdict.cases} cases disagree{note}")
        print(textwrap.indent(verdict.first_failure, "    "), flush=True)
    elif is_verbose and verdict.is_offered:
        print(
            f"{verdict.name}: {verdict.cases} cases agree, in {verdict.seconds:.1f} s", flush=True
        )


def main() -> int:
    options = parse_options()
    if options.part:
        part, parts, path = options.part
        found = run_here(options.names, options.device, int(part), int(parts))
        Path(path).write_text(json.dumps([asdict(verdict) for verdict in found]), "utf-8")
        return 0
    if options.jobs > 1:
        found = run_in_processes(options.names, options.device, options.jobs)
    else:
        found = run_here(options.names, options.device)
    known = KNOWN if options.device == "cpu" else KNOWN_ON_A_GPU
    verdicts = []
    for verdict in found:
        report(verdict, known, options.verbose)
        verdicts.append(verdict)

    if options.write_book:
        coverage.PAGE.write_text(coverage.text(verdicts), "utf-8")
    for pattern in options.names:
        if not any(is_chosen(verdict.name, [pattern]) for verdict in verdicts):
            print(f"PyTorch has no entry named {pattern}.")
    if options.names and (lacking := [it.name for it in verdicts if not it.is_offered]):
        print(f"minitorch lacks {', '.join(lacking)}.")
    offered = [verdict for verdict in verdicts if verdict.is_offered]
    agreeing = sum(not verdict.failures for verdict in offered)
    cases = sum(verdict.cases for verdict in offered)
    print(f"{agreeing} of {len(offered)} entries agree on every sample, in {cases} cases.")
    return not offered or any(it.failures and it.name not in known for it in offered)


if __name__ == "__main__":
    sys.exit(main())
