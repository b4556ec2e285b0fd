"""Runs Python with this checkout's `minitorch` importable, and nothing installed.

    python3 minitorch/python/run.py [SCRIPT | -c CODE | -m MODULE] [ARGUMENT...]

It builds the extension module first, unless MINITORCH_EXTENSION names one that is built already.
With no arguments it opens a prompt. `-m minitorch` runs other people's programs, so for that it also
builds the long tail of operators.
"""

import code
import importlib.machinery
import importlib.util
import os
import runpy
import subprocess
import sys
import traceback
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).resolve().parent
LIBRARY = {"darwin": "libminitorch_python.dylib", "win32": "minitorch_python.dll"}


def build(has_long_tail: bool) -> str:
    target = FOLDER.parents[1] / "target"
    command = ["cargo", "build", "--package=minitorch-python", "--features=bindings"]
    if has_long_tail:
        command.append("--features=long-tail")
    # One build serves every Python, so PyO3 need not look for one.
    environment = {**os.environ, "PYO3_NO_PYTHON": "1"}
    if subprocess.call([*command, f"--target-dir={target}"], cwd=FOLDER, env=environment) != 0:
        sys.exit("The extension module did not build. It needs chapter 22 to be unlocked.")
    return str(target / "debug" / LIBRARY.get(sys.platform, "libminitorch_python.so"))


class ExtensionFinder:
    """Finds `minitorch._C` where cargo left it."""

    @staticmethod
    def find_spec(name: str, *_: object) -> importlib.machinery.ModuleSpec | None:
        if name != "minitorch._C":
            return None
        loader = importlib.machinery.ExtensionFileLoader(name, os.environ["MINITORCH_EXTENSION"])
        return importlib.util.spec_from_loader(name, loader)


def run(arguments: list[str]) -> None:
    match arguments:
        case []:
            code.interact("Try `import minitorch as torch`.", exitmsg="")
        case ["-c", source, *rest]:
            sys.argv = ["-c", *rest]
            exec(compile(source, "<string>", "exec"), {"__name__": "__main__"})
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            sys.path.append(os.getcwd())
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *_] if os.path.isfile(script):
            sys.argv = arguments
            sys.path.insert(1, os.path.dirname(os.path.abspath(script)))
            runpy.run_path(script, run_name="__main__")
        case [other, *_]:
            sys.exit(f"There is no script {other}.\n{__doc__}")


def show_without_this_file(kind: type[BaseException], error: BaseException, frames: Any) -> None:
    while frames and frames.tb_frame.f_globals.get("__file__") in (__file__, runpy.__file__):
        frames = frames.tb_next
    traceback.print_exception(kind, error, frames)


if __name__ == "__main__":
    if not os.environ.get("MINITORCH_EXTENSION"):
        os.environ["MINITORCH_EXTENSION"] = build(sys.argv[1:3] == ["-m", "minitorch"])
    sys.meta_path.insert(0, ExtensionFinder)
    sys.excepthook = show_without_this_file
    run(sys.argv[1:])
