"""`save` and `load` bring back what PyTorch's do."""

import collections
import copy
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pytest
import safetensors.torch
from both import agree

import minitorch

PathFor = Callable[[Any], Path]


@pytest.fixture(params=[".pt", ".safetensors"])
def path_for(request: pytest.FixtureRequest, tmp_path: Path) -> PathFor:
    """Each of our formats is compared with PyTorch's one."""
    return lambda library: tmp_path / ("ours" + request.param if library is minitorch else "theirs")


def test_training_resumes(path_for: PathFor) -> None:
    def program(torch: Any) -> Any:
        def train(model: Any, optimizer: Any) -> None:
            model(torch.arange(6.0).view(2, 3)).square().sum().backward()
            optimizer.step()
            optimizer.zero_grad()

        first, second = torch.nn.Linear(3, 2), torch.nn.Linear(3, 2)
        train(first, optimizer := torch.optim.Adam(first.parameters(), lr=0.1))
        state = {"model": first.state_dict(), "optimizer": optimizer.state_dict()}
        extras = {"epoch": 3, 7: (None, "a", [float("inf")]), "model.bias": first.weight}
        torch.save(state | extras, path_for(torch))

        loaded = torch.load(path_for(torch), map_location="cpu", weights_only=True)
        second.load_state_dict(loaded.pop("model"))
        (optimizer := torch.optim.Adam(second.parameters())).load_state_dict(
            loaded.pop("optimizer")
        )
        train(second, optimizer)
        return loaded, second.state_dict()

    agree(program)


@pytest.mark.parametrize(
    "views",
    [
        "[x, x[1], x.t(), x.detach(), x.clone()]",
        "[x[2:, 1::2], x[1:, 3], x[0, 0]]",
        "[x[1].expand(3, 6), x.view(-1).unfold(0, 3, 2), x[:0]]",
        "[x.t()]",
        "[torch.nn.Parameter(x, requires_grad=False), x[3]]",
    ],
)
def test_views_still_share_memory(views: str, path_for: PathFor) -> None:
    def program(torch: Any) -> Any:
        torch.save(eval(views, {"x": torch.rand(4, 6), "torch": torch}), path_for(torch))
        loaded = torch.load(path_for(torch))
        before = [it.clone() for it in loaded]
        loaded[0][-1].add_(1)
        return before, loaded, [it.stride() for it in loaded if it.numel()]

    agree(program)


def test_a_parameter_stays_one_and_stays_tied(path_for: PathFor) -> None:
    def program(torch: Any) -> Any:
        weight = torch.nn.Parameter(torch.rand(2))
        weight.decay = 0.5
        weight.sum().backward()
        frozen = torch.nn.Parameter(torch.arange(2), requires_grad=False)
        torch.save({"a": weight, "b": weight, "c": frozen, "d": weight * 2}, path_for(torch))
        module = torch.nn.Module()
        for name, tensor in torch.load(path_for(torch)).items():
            setattr(module, name, tensor)
        return [*module.named_parameters()], module.a is module.b, module.a.decay, module.a.grad

    agree(program)


class Point(NamedTuple):
    x: Any
    y: Any


def test_containers_keep_their_class_and_their_identity(path_for: PathFor) -> None:
    def program(torch: Any) -> Any:
        losses = [0.5, torch.rand(2)]
        parts = [Point(losses, 2), torch.Size([2, 3]), collections.Counter("aab"), {"b": losses}]
        torch.save(parts, path_for(torch))
        loaded = torch.load(path_for(torch), weights_only=False)
        return loaded, [type(it).__name__ for it in loaded], loaded[0].x is loaded[3]["b"]

    agree(program)


def test_a_subclass_keeps_its_class_and_chooses_its_state(
    path_for: PathFor, monkeypatch: pytest.MonkeyPatch
) -> None:
    def program(torch: Any) -> Any:
        members = {
            "__getstate__": lambda self: {"unit": self.unit.upper()},
            "__setstate__": lambda self, state: setattr(self, "unit", state["unit"] + "!"),
            "__module__": __name__,
        }
        measured = type("Measured", (torch.Tensor,), members)
        monkeypatch.setattr(sys.modules[__name__], "Measured", measured, raising=False)
        length = torch.rand(2).as_subclass(measured)
        length.unit = "m"
        torch.save(length, path_for(torch))
        loaded = torch.load(path_for(torch), weights_only=False)
        twins = [loaded, pickle.loads(pickle.dumps(length)), copy.copy(length)]
        return [(type(it) is measured, it.unit, it.tolist()) for it in twins]

    agree(program)
    monkeypatch.undo()
    with pytest.raises((AttributeError, pickle.UnpicklingError), match="Measured"):
        minitorch.load(path_for(minitorch))


def test_other_readers_find_every_tensor_under_its_name(tmp_path: Path) -> None:
    x = minitorch.arange(4)
    minitorch.save({"x": x, "tied": x, "odd": x[1::2]}, tmp_path / "views.safetensors")
    found = safetensors.torch.load_file(tmp_path / "views.safetensors")
    assert {name: it.tolist() for name, it in found.items()} == {
        "x": [0, 1, 2, 3],
        "tied": [0, 1, 2, 3],
        "odd": [1, 3],
    }


def test_a_file_of_format_1_loads_whole() -> None:
    def program(torch: Any) -> Any:
        if torch is minitorch:
            return torch.load(Path(__file__).parent / "files" / "format_1.bin")
        # Version 0.1.0 wrote the file from this object.
        x = torch.arange(6.0).view(2, 3)
        weights = {"w": torch.nn.Parameter(x), "column": x[:, 1], "flags": x > 2}
        return {"model": weights, "model.w": x.half(), 7: (None, "a", [1.5, True, "same"])}

    agree(program)


def test_any_safetensors_file_is_a_dict(tmp_path: Path) -> None:
    minitorch.checkpoint.save_file({"x": minitorch.arange(3)}, path := tmp_path / "plain")
    assert minitorch.load(path)["x"].tolist() == [0, 1, 2]


def test_a_file_is_replaced_in_its_place(tmp_path: Path) -> None:
    (path := tmp_path / "model.pt").touch(0o600)
    (link := tmp_path / "latest.pt").symlink_to(path)
    (abandoned := tmp_path / "model.pt.0123abcd.partial").touch()
    os.utime(abandoned, (0, 0))
    minitorch.save([1], link)
    assert link.is_symlink() and minitorch.load(path) == [1] and not abandoned.exists()
    assert path.stat().st_mode & 0o777 == 0o600


def test_refusals_lose_nothing(path_for: PathFor) -> None:
    minitorch.save(minitorch.arange(3), path := path_for(minitorch))
    with pytest.raises(TypeError, match="generator"):
        minitorch.save({"batches": (it for it in "ab")}, path)
    assert [*path.parent.iterdir()] == [path]
    with open(path, "rb") as file:
        assert minitorch.load(file).tolist() == [0, 1, 2]
    with pytest.raises(FileNotFoundError):
        minitorch.load(path.with_name("absent"))
