"""Runs a PyTorch program with `torch` standing for minitorch.

    python -m minitorch (SCRIPT | -m MODULE | -c CODE) [ARGUMENT...]

Neither the program nor anything that it imports has to change, and PyTorch need not be installed.
"""

import builtins
import os
import runpy
import sys
from types import ModuleType

from . import _stand_in


def run_as_main(source: str | bytes, path: str | None) -> None:
    # The module stays after the program's last line, for `pickle` in threads and exit handlers.
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main)["__builtins__"] = builtins
    if path is not None:
        main.__file__ = path
    exec(compile(source, path or "<string>", "exec"), vars(main))  # noqa: S102


def run(arguments: list[str]) -> None:
    match arguments:
        case ["-h" | "--help", *_]:
            print(__doc__)
        case ["-c", source, *rest]:
            sys.argv = ["-c", *rest]
            run_as_main(source, None)
        case ["-m", module, *rest]:
            sys.argv = [module, *rest]
            runpy.run_module(module, run_name="__main__", alter_sys=True)
        case [script, *_] if os.path.isfile(script):
            sys.argv = arguments
            # As with `python SCRIPT`, imports look in its folder, and not in the current one.
            if os.getcwd() in sys.path[:2]:
                sys.path.remove(os.getcwd())
            sys.path.insert(1, os.path.dirname(os.path.realpath(script)))
            with open(script, "rb") as file:
                text = file.read()
            run_as_main(text, os.path.abspath(script))
        case [other, *_]:
            print(f"There is no script {other}.\n\n{__doc__}", file=sys.stderr)
            sys.exit(2)
        case []:
            print(__doc__, file=sys.stderr)
            sys.exit(2)


def main() -> None:
    _stand_in.install()
    try:
        run(sys.argv[1:])
    except Exception as error:  # noqa: BLE001 (it is shown as Python would show it)
        frames = error.__traceback__
        while frames and frames.tb_frame.f_globals.get("__file__") in (__file__, runpy.__file__):
            frames = frames.tb_next
        sys.excepthook(type(error), error.with_traceback(frames), frames)
        sys.exit(1)


if __name__ == "__main__":
    main()
