"""`save` and `load` bring back what PyTorch's do, from a file of another format."""

import collections
import copy
import pickle
import sys
from pathlib import Path
from typing import Any, NamedTuple

import pytest
import safetensors.torch
import torch
from both import agree

import minitorch


def test_training_resumes(tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        def train(model: Any, optimizer: Any) -> None:
            model(torch.arange(6.0).view(2, 3)).square().sum().backward()
            optimizer.step()
            optimizer.zero_grad()

        first, second = torch.nn.Linear(3, 2), torch.nn.Linear(3, 2)
        train(first, optimizer := torch.optim.Adam(first.parameters(), lr=0.1))
        state = {"model": first.state_dict(), "optimizer": optimizer.state_dict()}
        extras = {"epoch": 3, 7: (None, "a", [float("inf")]), "model.bias": first.weight}
        torch.save(state | extras, tmp_path / "run.pt")

        loaded = torch.load(tmp_path / "run.pt", map_location="cpu", weights_only=True)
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
def test_views_still_share_memory(views: str, tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        torch.save(eval(views, {"x": torch.rand(4, 6), "torch": torch}), tmp_path / "views")
        loaded = torch.load(tmp_path / "views")
        before = [it.clone() for it in loaded]
        loaded[0][-1].add_(1)
        return before, loaded, [it.stride() for it in loaded if it.numel()]

    agree(program)


def test_a_parameter_stays_one_and_stays_tied(tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        weight = torch.nn.Parameter(torch.rand(2))
        weight.decay = 0.5
        weight.sum().backward()
        frozen = torch.nn.Parameter(torch.arange(2), requires_grad=False)
        torch.save({"a": weight, "b": weight, "c": frozen, "d": weight * 2}, tmp_path / "parts")
        module = torch.nn.Module()
        for name, tensor in torch.load(tmp_path / "parts").items():
            setattr(module, name, tensor)
        return [*module.named_parameters()], module.a is module.b, module.a.decay, module.a.grad

    agree(program)


class Point(NamedTuple):
    x: Any
    y: Any


def test_containers_keep_their_class_and_their_identity(tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        losses = [0.5, torch.rand(2)]
        parts = [Point(losses, 2), torch.Size([2, 3]), collections.Counter("aab"), {"b": losses}]
        torch.save(parts, tmp_path / "parts")
        loaded = torch.load(tmp_path / "parts", weights_only=False)
        return loaded, [type(it).__name__ for it in loaded], loaded[0].x is loaded[3]["b"]

    agree(program)
    with pytest.raises(TypeError, match="`counts` is a `defaultdict`"):
        minitorch.save({"counts": collections.defaultdict(int)}, tmp_path / "parts")


def test_a_subclass_keeps_its_class_and_chooses_its_state(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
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
        torch.save(length, tmp_path / "length")
        loaded = torch.load(tmp_path / "length", weights_only=False)
        twins = [loaded, pickle.loads(pickle.dumps(length)), copy.copy(length)]
        return [(type(it) is measured, it.unit, it.tolist()) for it in twins]

    agree(program)
    monkeypatch.undo()
    with pytest.raises(AttributeError, match="import that class first"):
        minitorch.load(tmp_path / "length")


def test_other_readers_find_every_tensor_under_its_name(tmp_path: Path) -> None:
    x = minitorch.arange(4)
    minitorch.save({"x": x, "tied": x, "odd": x[1::2]}, tmp_path / "views")
    found = safetensors.torch.load_file(tmp_path / "views")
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


def test_refusals_lose_nothing(tmp_path: Path) -> None:
    minitorch.save(minitorch.arange(3), path := tmp_path / "model.pt")
    with pytest.raises(TypeError, match="`net` is a `Linear`"):
        minitorch.save({"net": minitorch.nn.Linear(1, 1)}, path)
    assert minitorch.load(path).tolist() == [0, 1, 2]
    torch.save(torch.ones(2), path)
    with pytest.raises(NotImplementedError, match="PyTorch's own format"):
        minitorch.load(path)
    with pytest.raises(FileNotFoundError):
        minitorch.load(tmp_path / "absent")
