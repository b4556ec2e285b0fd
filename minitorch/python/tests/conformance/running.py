"""Choosing entries, and running them in this process or in several."""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

TESTS = Path(__file__).parents[1]


@dataclass
class Verdict:
    """How one entry fared."""

    kind: str
    name: str
    is_offered: bool
    cases: int = 0
    failures: int = 0
    #: The first call that disagrees, and how.
    first_failure: str = ""
    seconds: float = 0.0
    #: The operators of the table that its cases called.
    reached: list[str] = field(default_factory=list)


def is_chosen(name: str, patterns: list[str]) -> bool:
    """`relu` chooses `nn.functional.relu`, `Linear` `nn.Linear`, and `div` each variant of `div`."""
    for prefix in ("", "nn.functional.", "nn.", "optim."):
        for pattern in patterns:
            if fnmatchcase(name, prefix + pattern) or fnmatchcase(name, f"{prefix}{pattern}.*"):
                return True
    return not patterns


def run_here(patterns: list[str], device: str, part: int = 0, parts: int = 1) -> Iterator[Verdict]:
    # These take seconds to import, which a process that only starts others can spare itself.
    import numpy
    import torch

    from . import module_info, op_info, optimizer_info
    from .comparison import disagreement, reference_device

    warnings.simplefilter("ignore")
    torch.set_num_threads(1)
    # Which calls go to oneDNN depends on the CPU, and TF32 drops digits that we keep.
    torch.backends.mkldnn.set_flags(False)
    torch._C._set_cudnn_allow_tf32(False)

    entries = [*op_info.entries(), *module_info.entries(), *optimizer_info.entries()]
    for entry in [it for it in entries if is_chosen(it.name, patterns)][part::parts]:
        verdict = Verdict(entry.kind, entry.name, entry.is_offered)
        if not entry.is_offered:
            yield verdict
            continue
        start = time.process_time()
        torch.manual_seed(0)
        random.seed(0)
        numpy.random.seed(0)
        # All are made before any runs, since running one seeds the generator again.
        cases = list(entry.cases(reference_device(device)))
        verdict.cases = len(cases)
        reached: set[str] = set()
        for case in cases:
            if problem := disagreement(case, device, reached):
                verdict.failures += 1
                verdict.first_failure = verdict.first_failure or f"{case.describe()}\n{problem}"
        verdict.reached = sorted(reached)
        verdict.seconds = time.process_time() - start
        yield verdict


def run_in_processes(patterns: list[str], device: str, count: int) -> Iterator[Verdict]:
    launcher = [str(TESTS.parent / "run.py")] if "MINITORCH_EXTENSION" in os.environ else []
    command = [sys.executable, *launcher, str(TESTS / "conform.py"), f"--device={device}"]
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, str(part)) for part in range(count)]
        workers = []
        for part, path in enumerate(paths):
            options = ["--part", str(part), str(count), str(path)]
            workers.append(subprocess.Popen([*command, *options, *patterns]))
        if any([worker.wait() for worker in workers]):  # noqa: C419 (each must be waited for)
            raise RuntimeError("a worker stopped early.\nRun with `--jobs 1` to see where.")
        for path in paths:
            yield from (Verdict(**fields) for fields in json.loads(path.read_text("utf-8")))
