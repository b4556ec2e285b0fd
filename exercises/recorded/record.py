"""Records what PyTorch does, so that the tests need no Python.

Each module beside this one has a `record()`, whose result is saved under its name as JSON.
The package `operators` saves a file for each family of operators, such as `operators/reduce`.

    python exercises/recorded/record.py [--check] [NAME ...]
"""

import argparse
import importlib
import json
import os
import sys
from pathlib import Path

# Many samples are calls that PyTorch warns about. It reads this as it loads.
os.environ.setdefault("TORCH_CPP_LOG_LEVEL", "ERROR")

import operators
import torch
from operators.notation import first_difference

FOLDER = Path(__file__).parent
TORCH_VERSION = "2.11"


def to_text(recording: dict[str, object]) -> str:
    """Writes one case a line, so that a change shows as a small diff."""

    def compact(value: object) -> str:
        return json.dumps(value, separators=(",", ":"), allow_nan=False)

    def entry(name: str, value: object) -> str:
        if isinstance(value, list) and value and isinstance(value[0], (dict, list)):
            return f'"{name}":[\n' + ",\n".join(map(compact, value)) + "\n]"
        return f'"{name}":{compact(value)}'

    return "{\n" + ",\n".join(entry(*item) for item in recording.items()) + "\n}\n"


def agree(saved: object, fresh: object) -> bool:
    """Compares recordings, allowing for floats that round differently on another CPU."""
    if isinstance(saved, float) and isinstance(fresh, float):
        return abs(saved - fresh) <= 1e-4 * max(1.0, abs(saved))
    if isinstance(saved, list) and isinstance(fresh, list):
        return len(saved) == len(fresh) and all(map(agree, saved, fresh))
    if isinstance(saved, dict) and isinstance(fresh, dict):
        return saved.keys() == fresh.keys() and all(agree(saved[k], fresh[k]) for k in saved)
    return saved == fresh


def update(name: str, check: bool) -> str | None:
    """Saves a recording or, when checking, says how the saved one differs."""
    folder, _, family = name.rpartition("/")
    if folder:
        files = {f"{folder}/{file}.txt": text for file, text in operators.record(family).items()}
    else:
        files = {f"{name}.json": to_text(importlib.import_module(name).record())}
    for file, text in files.items():
        path = FOLDER / file
        if not check:
            path.write_text(text)
        elif not path.exists():
            return f"{file} has not been saved"
        elif folder and (difference := first_difference(path.read_text(), text)):
            return difference
        elif not folder and not agree(json.loads(path.read_text()), json.loads(text)):
            return "values differ"
    return None


def main() -> int:
    families = [f"operators/{name}" for name in operators.names()]
    chapters = sorted(path.stem for path in FOLDER.glob("*.py") if path.stem != "record")
    known = [*chapters, "operators", *families]
    parser = argparse.ArgumentParser(description="Record PyTorch's results for the tests.")
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    args = parser.parse_args()
    if unknown := set(args.names) - set(known):
        parser.error(f"no recording is named {min(unknown)}; choose from {', '.join(known)}")
    if not torch.__version__.startswith(TORCH_VERSION + "."):
        parser.error(f"found PyTorch {torch.__version__}; install torch=={TORCH_VERSION}.*")

    status = 0
    for chosen in args.names or [*chapters, "operators"]:
        for name in families if chosen == "operators" else [chosen]:
            if difference := update(name, args.check):
                print(f"PyTorch disagrees with {name}. Record it again.", file=sys.stderr)
                print(difference, file=sys.stderr)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
