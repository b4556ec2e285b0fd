"""Running a program in a process of its own, on either library."""

import os
import subprocess
import sys
from pathlib import Path

RUN = Path(__file__).parents[1] / "run.py"
PYTORCH = [sys.executable]
MINITORCH = [*PYTORCH, *[str(RUN)] * ("MINITORCH_EXTENSION" in os.environ), "-m", "minitorch"]


def run(
    command: list[str], *arguments: object, folder: Path | None = None, status: int = 0
) -> subprocess.CompletedProcess[str]:
    done = subprocess.run(
        [*command, *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"OMP_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done
