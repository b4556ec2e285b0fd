"""Checkpoints cross to PyTorch and back, and resume a run."""

import os
from pathlib import Path
from typing import Any

import pytest
import safetensors.torch
import torch

import minitorch
from minitorch import checkpoint

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64"]
DTYPES += ["float16", "bfloat16", "float32", "float64", "complex64"]


@pytest.fixture
def file(tmp_path: Path) -> Path:
    return tmp_path / "não.safetensors"


def network(library: Any, seed: int, hidden: int = 7) -> Any:
    library.manual_seed(seed)
    nn = library.nn
    return nn.Sequential(nn.Linear(5, hidden), nn.ReLU(), nn.Linear(hidden, 3))


def train(model: Any, optimizer: Any, steps: range) -> list[float]:
    losses = []
    for step in steps:
        minitorch.manual_seed(step)
        loss = model(minitorch.rand(11, 5)).sub(1).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def test_every_dtype_and_layout_crosses_both_ways(file: Path) -> None:
    def tensors(library: Any) -> dict[str, Any]:
        table = library.arange(15).view(3, 5)
        typed = {name: table.to(getattr(library, name))[1:, ::2].t() for name in DTYPES}
        return typed | {"none": library.zeros(0, 2), "one": library.tensor(2.5), "row": table[2]}

    def facts(named: dict[str, Any]) -> dict[str, object]:
        return {
            name: (str(it.dtype).rpartition(".")[2], tuple(it.shape), it.tolist())
            for name, it in named.items()
        }

    checkpoint.save_file(tensors(minitorch), file)
    assert facts(safetensors.torch.load_file(file)) == facts(tensors(torch))
    safetensors.torch.save_file(
        {name: it.contiguous() for name, it in tensors(torch).items()}, file
    )
    assert facts(checkpoint.load_file(file)) == facts(tensors(torch))


def test_a_model_gives_the_same_outputs_in_the_other_library(file: Path) -> None:
    inputs = torch.rand(4, 5, generator=torch.Generator().manual_seed(0))

    def check(ours: Any, theirs: Any) -> None:
        outputs = torch.tensor(ours(minitorch.tensor(inputs.tolist())).tolist())
        torch.testing.assert_close(outputs, theirs(inputs))

    ours, theirs = network(minitorch, 1), network(torch, 2)
    checkpoint.save(file, ours)
    theirs.load_state_dict(safetensors.torch.load_file(file))
    check(ours, theirs)
    theirs = network(torch, 3)
    safetensors.torch.save_file(theirs.state_dict(), file)
    checkpoint.restore(file, ours)
    check(ours, theirs)


@pytest.mark.parametrize(("kind", "options"), [("AdamW", {}), ("SGD", {"momentum": 0.9})])
def test_resuming_gives_the_losses_of_never_stopping(
    file: Path, kind: str, options: dict[str, float]
) -> None:
    make = getattr(minitorch.optim, kind)
    model = network(minitorch, 1)
    optimizer = make(model.parameters(), lr=0.05, **options)
    train(model, optimizer, range(3))
    checkpoint.save(file, model, optimizer, {"step": "3"})
    expected = train(model, optimizer, range(3, 7))

    model = network(minitorch, 2)
    optimizer = make(model.parameters(), lr=1.0)
    assert checkpoint.restore(file, model, optimizer) == {"step": "3"}
    assert train(model, optimizer, range(3, 7)) == expected


def test_a_refused_checkpoint_changes_nothing(file: Path) -> None:
    saved, model = network(minitorch, 1), network(minitorch, 2)
    before = model[0].weight.tolist()
    for optimizer in [None, minitorch.optim.Adam(saved.parameters())]:
        checkpoint.save(file, saved, optimizer)
        with pytest.raises(ValueError, match="no state for this SGD"):
            checkpoint.restore(file, model, minitorch.optim.SGD(model.parameters(), lr=0.1))
    checkpoint.save(file, network(minitorch, 1, hidden=6))
    with pytest.raises(RuntimeError, match=r"size mismatch for 0\.weight"):
        checkpoint.restore(file, model)
    file.write_bytes(file.read_bytes()[:-1])
    with pytest.raises(OSError, match="truncated"):
        checkpoint.restore(file, model)
    torch.save(network(torch, 1).state_dict(), file)
    with pytest.raises(OSError, match="not a safetensors file"):
        checkpoint.restore(file, model)
    assert model[0].weight.tolist() == before


def test_a_refused_save_keeps_the_old_file(file: Path) -> None:
    checkpoint.save_file({"x": minitorch.ones(2)}, file)
    wrong: Any = {"step": 3}
    with pytest.raises(TypeError, match="'step' holds a builtins.int"):
        checkpoint.save_file(wrong, file)
    with pytest.raises(TypeError, match="json.dumps"):
        checkpoint.save_file({}, file, wrong)
    with pytest.raises(TypeError, match="view_as_real"):
        checkpoint.save_file({"x": minitorch.ones(2, dtype=minitorch.complex128)}, file)
    assert checkpoint.load_file(file)["x"].tolist() == [1, 1]
    assert [*file.parent.iterdir()] == [file]


@pytest.mark.skipif(os.name != "posix", reason="it needs POSIX modes and links")
def test_saving_keeps_a_file_s_mode_and_goes_through_a_link(file: Path) -> None:
    minitorch.save(1, file)
    file.chmod(0o600)
    (link := file.with_name("latest")).symlink_to(file)
    minitorch.save(2, link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777, minitorch.load(file)) == (
        True,
        0o600,
        2,
    )
