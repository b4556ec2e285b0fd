"""What `import torch` finds in a process that was started under `python -m minitorch`."""

import importlib.util
import os
import sys
from pathlib import Path

_ROOT = Path(__file__).parents[3]

# In a checkout nothing is installed, and `run.py` knows where the extension module is.
if "MINITORCH_EXTENSION" in os.environ and (_ROOT / "run.py").exists():
    _spec = importlib.util.spec_from_file_location("run", _ROOT / "run.py")
    assert _spec and _spec.loader
    _spec.loader.exec_module(_run := importlib.util.module_from_spec(_spec))
    sys.meta_path.insert(0, _run.ExtensionFinder)
    sys.path.append(str(_ROOT))

importlib.import_module("minitorch._stand_in").install()
