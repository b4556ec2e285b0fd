"""The methods that a subclass overrides are called as PyTorch calls them."""

# mypy: disable-error-code="misc, name-defined"

import copy
from pathlib import Path
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch


def with_extra_state(torch: Any, note: object) -> Any:
    class Noted(torch.nn.Linear):
        def get_extra_state(self) -> object:
            return self.note

        def set_extra_state(self, state: object) -> None:
            self.note = state

    layer = Noted(2, 2)
    layer.note = note
    return torch.nn.Sequential(torch.nn.Linear(2, 2), layer)


def versioned(torch: Any) -> Any:
    """Version 1 of this module called its bias `shift`, and kept its negative."""

    class Versioned(torch.nn.Module):
        _version = 2

        def __init__(self) -> None:
            super().__init__()
            self.inner = torch.nn.Linear(2, 2)
            self.seen: list[object] = []

        def _load_from_state_dict(self, state: Any, prefix: str, metadata: Any, *rest: Any) -> None:
            self.seen.append((prefix, metadata.get("version"), [*state], rest[0]))
            if metadata.get("version", 1) < 2:
                state[f"{prefix}inner.bias"] = -state.pop(f"{prefix}shift")
            super()._load_from_state_dict(state, prefix, metadata, *rest)

    return torch.nn.Sequential(torch.nn.Linear(2, 2), Versioned())


def test_extra_state_goes_through_a_file(tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        saved = with_extra_state(torch, {"steps": 3, "mean": torch.rand(2)}).state_dict()
        torch.save(saved, tmp_path / "state")
        target = with_extra_state(torch, None)
        keys = target.load_state_dict(torch.load(tmp_path / "state"))
        return saved, tuple(keys), target[1].note

    agree(program)


def test_extra_state_can_be_missing_or_unexpected() -> None:
    def program(torch: Any) -> Any:
        noted = with_extra_state(torch, 1)
        plain = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2))
        strays = {"1.weight.x": 1, "2.bias": 1, "0": 1, "0.odd": 1}
        missing = noted.load_state_dict(plain.state_dict(), strict=False)
        unexpected = plain.load_state_dict(noted.state_dict() | strays, strict=False)
        return tuple(missing), tuple(unexpected)

    agree(program)
    both_refuse(lambda torch: with_extra_state(torch, 1).load_state_dict({}), "1._extra_state")


def test_a_module_converts_only_an_old_state(tmp_path: Path) -> None:
    def program(torch: Any) -> Any:
        model = versioned(torch)
        old = dict(model.state_dict())
        old["1.shift"] = old.pop("1.inner.bias").clone()
        model.load_state_dict(old, strict=False)
        torch.save(model.state_dict(), tmp_path / "state")
        model.load_state_dict(torch.load(tmp_path / "state"))
        return model.state_dict(), [*old], model[1].seen

    agree(program)


def test_a_checkpoint_keeps_the_versions(tmp_path: Path) -> None:
    model = versioned(minitorch)
    minitorch.checkpoint.save(tmp_path / "state", model, metadata={"step": "1"})
    assert minitorch.checkpoint.restore(tmp_path / "state", model) == {"step": "1"}
    assert model[1].seen[0][:2] == ("1.", 2)


def test_a_module_chooses_what_it_saves() -> None:
    def program(torch: Any) -> Any:
        class Packed(torch.nn.Linear):
            def _save_to_state_dict(self, destination: Any, prefix: str, keep_vars: bool) -> None:
                super()._save_to_state_dict(destination, prefix, keep_vars)
                destination[f"{prefix}weight"] = self.weight.detach().half()

            def _load_from_state_dict(self, *args: Any) -> None:
                super()._load_from_state_dict(*args)
                self.total = self.weight.detach().sum()

        class Public(torch.nn.Linear):
            def state_dict(self, **options: Any) -> Any:
                state = super().state_dict(**options)
                del state[f"{options['prefix']}bias"]
                return state

        source, target = (torch.nn.Sequential(Packed(2, 2), Public(2, 2)) for _ in range(2))
        keys = target.load_state_dict(source.state_dict(), strict=False)
        return source.state_dict(prefix="net."), tuple(keys), target[0].total

    agree(program)


@pytest.mark.parametrize(
    "call",
    [
        "m.double()",
        "m.half().float()",
        "m.bfloat16().cpu()",
        "m.to('cpu', torch.float64, True)",
        "m._apply(lambda it: it * 2)",
        "m._apply(lambda it: it * 2, recurse=False)",
    ],
)
def test_every_conversion_goes_through_apply(call: str) -> None:
    def program(torch: Any) -> Any:
        calls = []

        class Cached(torch.nn.Linear):
            table: Any

            def _apply(self, fn: Any) -> Any:
                calls.append(self.table.tolist())
                self.table = fn(self.table)
                return super()._apply(fn)

        layer = Cached(2, 2)
        layer.table = torch.ones(2)
        layer.register_buffer("phase", torch.tensor([1j]))
        m = torch.nn.Sequential(layer)
        m(torch.ones(2)).sum().backward()
        eval(call, {"m": m, "torch": torch})
        return calls, layer.table, m.state_dict(), layer.bias.grad

    agree(program)


@pytest.mark.parametrize(("saver", "loader"), [("Adam", "AdamW"), ("AdamW", "Adam")])
def test_an_optimizer_loads_the_state_of_its_relative(saver: str, loader: str) -> None:
    def program(torch: Any) -> Any:
        weight = torch.nn.Parameter(torch.rand(3))
        weight.grad = torch.rand(3)
        first = getattr(torch.optim, saver)([weight], lr=0.1, weight_decay=0.5)
        first.step()
        second = getattr(torch.optim, loader)([weight])
        second.load_state_dict(first.state_dict())
        second.step()
        return weight, second.param_groups[0]["decoupled_weight_decay"]

    agree(program)


@pytest.mark.parametrize(
    ("base", "method", "use"),
    [
        ("nn.Linear", "register_parameter", "m = C(2, 2); m.bias = None"),
        ("nn.Module", "register_buffer", "m = C(); m.register_buffer('b', None); m.b = x"),
        ("nn.Linear", "named_modules", "[*nn.Sequential(C(2, 2)).parameters()]"),
        ("nn.Linear", "named_parameters", "C(2, 2).zero_grad()"),
        ("nn.Linear", "named_children", "C(2, 2).eval().double()"),
        ("nn.Linear", "train", "nn.Sequential(C(2, 2)).eval()"),
        ("nn.Linear", "_call_impl", "C(2, 2)(x)"),
        ("nn.Linear", "_get_name", "repr(C(2, 2))"),
        ("nn.Linear", "__setstate__", "copy.deepcopy(C(2, 2))"),
        ("nn.Conv2d", "_conv_forward", "C(1, 1, 1)(x[None])"),
        ("nn.Embedding", "_fill_padding_idx_with_zero", "C(3, 2, 0)"),
        ("nn.Sequential", "append", "m = C(nn.ReLU()); m += m[:]; m.extend([nn.ReLU()])"),
        ("nn.ModuleList", "append", "C([nn.ReLU()]).extend([nn.ReLU()])"),
        ("nn.ModuleList", "extend", "m = C([nn.ReLU()]); m += [nn.ReLU()]"),
        ("optim.SGD", "add_param_group", "C([x])"),
        ("optim.SGD", "__getstate__", "copy.deepcopy(C([x]))"),
        ("optim.lr_scheduler.StepLR", "_initial_step", "C(torch.optim.SGD([x]), 2)"),
        ("utils.data.DataLoader", "_get_iterator", "[*C([1, 2])]"),
    ],
)
def test_an_overridden_method_is_called_as_often(base: str, method: str, use: str) -> None:
    def program(torch: Any) -> Any:
        calls = []
        parent = eval(f"torch.{base}")

        def counted(self: Any, *args: Any, **kwargs: Any) -> Any:
            calls.append(method)
            return getattr(parent, method)(self, *args, **kwargs)

        names = {"torch": torch, "nn": torch.nn, "copy": copy, "x": torch.rand(2, 2)}
        exec(use, names | {"C": type("C", (parent,), {method: counted})})
        return calls

    agree(program)
