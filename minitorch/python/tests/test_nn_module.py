"""`Module` and its containers against PyTorch's."""

import copy
import pickle
from collections import OrderedDict
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch


def model(torch: Any) -> Any:
    """A tree with a shared layer, tied weights, a missing bias, and both kinds of buffer."""
    nn = torch.nn

    class Model(nn.Module):  # type: ignore[misc, name-defined]
        def __init__(self) -> None:
            super().__init__()
            self.scale = nn.Parameter(torch.rand(3))
            self.register_buffer("count", torch.arange(3))
            self.register_buffer("shift", torch.rand(3), persistent=False)
            self.blocks = nn.ModuleList([nn.Linear(3, 3), nn.Linear(3, 3), nn.Tanh()])
            self.parts = nn.ModuleDict({"again": self.blocks[0], "drop": nn.Dropout(0.0)})
            self.head = nn.Sequential(OrderedDict(last=nn.Linear(3, 3, bias=False)))
            self.head.last.weight = self.blocks[1].weight

        def forward(self, x: Any) -> Any:
            for layer in [*self.blocks, *self.parts.values()]:
                x = layer(x)
            return self.head(x * self.scale + self.shift)

    return Model()


@pytest.mark.parametrize(
    "question",
    [
        "repr(m)",
        "m.state_dict()",
        "m.state_dict(prefix='net.', keep_vars=True)",
        "[*m.named_parameters()]",
        "[*m.named_parameters('net', remove_duplicate=False)]",
        "[*m.parameters(recurse=False)], [*m.named_buffers()]",
        "[name for name, _ in [*m.named_modules(), *m.named_children()]]",
        "m.get_submodule('parts.again') is m.blocks[0], m.get_parameter('head.last.weight')",
        "m.get_buffer('shift'), 'scale' in dir(m), m.head.last.bias",
        "[it.training for it in m.eval().blocks.train().modules()], m.head.training",
        "[it.requires_grad for it in m.head.requires_grad_(False) and m.parameters()]",
        "m.double().state_dict(), m.shift",
        "m.to('meta', torch.float16).state_dict()",
        "repr(m.blocks[1:]), repr(m.blocks[-1]), len(m.blocks), [*m.parts], 'drop' in m.parts",
        "repr(m.head.append(nn.ReLU()).extend([nn.Tanh()])), repr(m.head[1:])",
        "m.blocks.insert(1, nn.ReLU()) and None, repr(m.blocks.pop(0)), repr(m.blocks)",
        "setattr(m, 'scale', None), delattr(m, 'head'), [*m.state_dict()]",
        "setattr(m, 'count', nn.Parameter(torch.rand(2))), [*m.state_dict()], [*m.buffers()]",
    ],
)
def test_question(question: str) -> None:
    agree(lambda torch: eval(question, {"m": model(torch), "torch": torch, "nn": torch.nn}))


@pytest.mark.parametrize(
    ("mistake", "word"),
    [
        ("m.scale = torch.rand(3)", "scale"),
        ("m.head = 3", "head"),
        ("m.count = [1]", "count"),
        ("m.register_buffer('a.b', None)", "a.b"),
        ("m.register_parameter('head', None)", "head"),
        ("m.nothing", "nothing"),
        ("m.get_submodule('head.first')", "head.first"),
        ("m.blocks[3]", "3"),
        ("m.blocks(1)", "forward"),
        ("m.to(torch.int32)", "int32"),
        ("m.to(torch.float64, False, True)", "copy"),
        ("m.train('yes')", "yes"),
        ("nn.Sequential(nn.ReLU(), len)", "Module"),
        ("nn.Module.__new__(nn.Module).layer = nn.ReLU()", "__init__"),
        ("nn.Parameter(torch.arange(3))", "int64"),
        ("m.load_state_dict([])", "list"),
        ("m.load_state_dict({})", "blocks.0.weight"),
        ("m.load_state_dict({**m.state_dict(), 'extra': m.scale})", "extra"),
        ("m.load_state_dict({'scale': torch.rand(4)}, strict=False)", "size mismatch for scale"),
    ],
)
def test_refusal(mistake: str, word: str) -> None:
    both_refuse(lambda it: exec(mistake, {"m": model(it), "torch": it, "nn": it.nn}), word)


def test_loading_copies_and_reports() -> None:
    def program(torch: Any) -> Any:
        source, target = model(torch).double(), model(torch)
        whole = repr(target.load_state_dict(source.state_dict()))
        partial = target.load_state_dict({"scale": torch.rand(3), "odd": 1}, strict=False)
        return whole, tuple(partial), target.state_dict(), source.scale

    agree(program)


def test_a_failed_load_copies_what_fits() -> None:
    def program(torch: Any) -> Any:
        target = model(torch)
        state = {name: it + 1 for name, it in model(torch).state_dict().items()}
        with pytest.raises(RuntimeError, match="size mismatch for count"):
            target.load_state_dict(state | {"count": torch.rand(9)})
        return target.state_dict()

    agree(program)


def test_an_optimizer_survives_a_conversion() -> None:
    def program(torch: Any) -> Any:
        m, x = model(torch), torch.randn(5, 3)
        optimizer = torch.optim.SGD(m.parameters(), lr=0.1)
        m(x).sum().backward()
        m.double()(x.double()).sum().backward()
        optimizer.step()
        grad = m.scale.grad.clone()
        m.zero_grad(set_to_none=False)
        return m.state_dict(), grad, m.scale.grad

    agree(program)


def test_channels_last_reaches_only_4d_parameters() -> None:
    def program(torch: Any) -> Any:
        conv = torch.nn.Conv2d(3, 5, 2).to(memory_format=torch.channels_last)
        return conv.weight.stride(), conv.bias.stride()

    agree(program)


def test_hooks_and_apply() -> None:
    def program(torch: Any) -> Any:
        m, x, visited = model(torch), torch.randn(5, 3), list[str]()
        m.apply(lambda module: visited.append(type(module).__name__))
        m.head.register_forward_pre_hook(lambda module, args: args[0] * 2)
        with m.blocks[0].register_forward_hook(lambda module, args, result: result + args[0]):
            hooked = m(x)
        return visited, hooked, m(x)

    agree(program)


def test_a_copy_is_independent_and_keeps_tied_weights() -> None:
    original = minitorch.nn.Sequential(minitorch.nn.Linear(3, 3), minitorch.nn.Linear(3, 3))
    original[1].weight = original[0].weight
    for twin in (copy.deepcopy(original), pickle.loads(pickle.dumps(original))):
        assert isinstance(twin[0].weight, minitorch.nn.Parameter)
        assert twin[0].weight is twin[1].weight and twin[0].weight.requires_grad
        assert twin[0].weight.tolist() == original[0].weight.tolist()
        minitorch.nn.init.zeros_(twin[0].weight)
        assert original[0].weight.abs().sum().item() > 0


def test_a_copy_has_no_gradients() -> None:
    def program(torch: Any) -> Any:
        m = model(torch)
        m(torch.randn(5, 3)).sum().backward()
        twin = copy.deepcopy(m)
        return twin.state_dict(keep_vars=True), [it.grad for it in twin.parameters()], m.scale.grad

    agree(program)


@pytest.mark.parametrize(("limit", "order"), [(0.1, 2.0), (1e3, 2.0), (0.1, 1.0), (0.1, "inf")])
def test_clipping(limit: float, order: float | str) -> None:
    def program(torch: Any) -> Any:
        m = model(torch)
        m(torch.randn(5, 3)).sum().backward()
        m.scale.grad = None
        norm = torch.nn.utils.clip_grad_norm_(m.parameters(), limit, order)
        torch.nn.utils.clip_grad_value_(m.head.last.weight, limit / 10)
        return norm, [it.grad for it in m.parameters()], torch.nn.utils.clip_grad_norm_([], 1)

    agree(program)


def test_clipping_can_refuse_nan() -> None:
    def program(torch: Any) -> None:
        weight = torch.nn.Parameter(torch.rand(2))
        weight.grad = torch.tensor([1.0, float("nan")])
        torch.nn.utils.clip_grad_norm_(weight, 1.0, error_if_nonfinite=True)

    both_refuse(program, "nan")


def test_appending_to_a_slice_never_overwrites_a_module() -> None:
    nn = minitorch.nn
    tail = nn.Sequential(nn.ReLU(), nn.Tanh(), nn.Sigmoid())[1:]
    with pytest.raises(KeyError, match="taken"):
        tail.append(nn.ReLU())
    assert [type(it) for it in tail] == [nn.Tanh, nn.Sigmoid]


def test_containers_of_parameters() -> None:
    def program(torch: Any) -> Any:
        weights = torch.nn.ParameterList([torch.rand(2), "a label"])
        weights += [torch.nn.Parameter(torch.rand(1, 3), requires_grad=False)]
        named = torch.nn.ParameterDict({"z": torch.rand(1), "a": torch.rand(2), "m": None})
        named.update([("c", torch.rand(1)), ("b", torch.rand(1))])
        taken = named.pop("c"), named.get("c", 5), weights[-1], [*weights[1:]]
        model = torch.nn.Sequential(weights, named).double()
        return taken, [*model.named_parameters()], [*named.items()], repr(weights), len(named)

    agree(program)
    both_refuse(lambda torch: torch.nn.ParameterList([torch.ones(1)])[1], "index is 1")


@pytest.mark.parametrize("sizes", [(3, 5), (6, 2), (4, 2, 3, 3), (0, 2)])
def test_orthogonal_and_truncated_weights(sizes: tuple[int, ...]) -> None:
    agree(lambda torch: torch.nn.init.orthogonal_(torch.empty(sizes), gain=2))
    agree(lambda torch: torch.nn.init.trunc_normal_(torch.empty(sizes), 1, 0.5, a=0.8))
