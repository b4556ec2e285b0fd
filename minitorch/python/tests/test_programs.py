"""The programs in `programs/` are written for PyTorch, and print its numbers under minitorch too."""

import importlib.util
from pathlib import Path

import pytest
from running import MINITORCH, PYTORCH, run

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.py"))


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)
def test_it_follows_pytorch(program: Path, tmp_path: Path) -> None:
    if program.stem == "pictures" and not importlib.util.find_spec("torchvision"):
        pytest.skip("it needs torchvision")
    printed = []
    for name, command in {"theirs": PYTORCH, "ours": MINITORCH}.items():
        (folder := tmp_path / name).mkdir()
        printed.append([float(it) for it in run(command, program, folder=folder).stdout.split()])
    expected, got = printed
    assert len(expected) >= 10
    assert got == pytest.approx(expected, rel=1e-4, abs=1e-5)
