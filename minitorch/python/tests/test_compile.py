"""A compiled function gives what an eager call would, whatever has changed since it was traced."""

import copy
import dataclasses
import functools
import gc
import math
import pickle
import random
import types
import warnings
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pytest
from both import agree

import minitorch
from minitorch import nn

pytestmark = pytest.mark.filterwarnings("ignore:compile")

PRELUDE = """
nn, F = torch.nn, torch.nn.functional
x = torch.rand(4, 3)
scale, seen, table = 2.0, [], {"a": 1.0}
settings = types.SimpleNamespace(rate=0.5)
weight = torch.rand(3)

@dataclasses.dataclass
class Config:
    width: int = 3

class Net(nn.Module):
    gain = 1.5
    def __init__(self):
        super().__init__()
        print("a side effect outside `forward` does not matter")
        self.config = Config()
        self.layers = nn.Sequential(nn.Linear(3, 3), nn.Dropout(), nn.LayerNorm(3))
    def helper(self, x):
        return x * self.gain + self.config.width
    def forward(self, x):
        return self.helper(self.layers(x)).tanh()

net = Net().requires_grad_(False)
"""


def outcomes(library: Any, source: str, change: str, wrap: Callable[[Any], Any]) -> Any:
    """Calls `f` twice, makes the change, and calls it twice more. Also returns what `f` affected."""
    modules = [dataclasses, functools, math, random, types]
    scope = {"torch": library, "np": np, "__name__": __name__}
    scope |= {module.__name__: module for module in modules}
    random.seed(0)
    exec(PRELUDE + source, scope)
    function = wrap(scope["f"])
    results = []
    for step in range(4):
        if step == 2:
            exec(change, scope)
        results.append(copy.deepcopy(function(scope["x"])))
    effects = [scope[name] for name in ("x", "scale", "seen", "table", "weight")]
    return results, effects, scope["net"].state_dict(), library.rand(2)


def check(source: str, change: str = "") -> tuple[list[str], list[str]]:
    """Compares our compiled `f` with PyTorch's eager one, and returns its plans and its warnings."""
    made = []

    def wrap(function: Any) -> Any:
        made.append(minitorch.compile(function))
        return made[0]

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        agree(lambda it: outcomes(it, source, change, wrap if it is minitorch else lambda f: f))
    plans = getattr(made[0], "_compiled", made[0]).plans()
    return plans, [str(it.message) for it in caught if "compile" in str(it.message)]


@pytest.mark.parametrize(
    ("source", "change", "count"),
    [
        ("f = lambda x: (x * scale + math.pi).relu()", "x = x + 1", 1),
        ("f = lambda x: x * scale", "scale = 3.0", 2),
        ("f = lambda x: {'y': [x * 2, None], 'rows': len(x), 'x': x}", "x = x[:2]", 2),
        ("f = lambda x: x * table['a']", "table['a'] = -0.0", 2),
        ("f = lambda x: x * settings.rate", "settings.rate = 4", 2),
        ("f = lambda x: x * len(seen)", "seen.append(1)", 2),
        ("f = lambda x: x * weight + 1", "weight.mul_(2)", 1),
        ("f = lambda x: x * weight + 1", "weight.data = weight + 1", 2),
        ("f = lambda x: x * weight.dim()", "weight.unsqueeze_(0)", 2),
        ("f = lambda x, by=1: x * by", "f.__defaults__ = (2,)", 2),
        ("g = lambda x: x + 1\nf = lambda x: g(x) * 2", "g = torch.sin", 2),
        ("f = lambda x: abs(x - 1)", "abs = torch.cos", 2),
        ("f = lambda x: x.mul_(2).add_(1) * 3", "", 1),
        ("f = lambda x: (torch.rand(2), x + torch.randn_like(x))[1]", "", 1),
        ("f = functools.partial(F.softmax, dim=0)", "f.keywords['dim'] = 1", 2),
        ("f = torch.no_grad()(lambda x: net(x))", "net.requires_grad_()", 2),
        ("f = net", "net.layers[0].weight.add_(1)", 1),
        ("f = net", "net.eval()", 2),
        ("f = net", "net.double(); x = x.double()", 2),
        ("f = net", "net.layers[0].bias = nn.Parameter(weight, False)", 2),
        ("f = net", "net.layers[2] = nn.ReLU()", 2),
        ("f = net", "net.config.width = 7", 2),
        ("f = net", "Net.gain = 0.1", 2),
        ("f = net", "Net.helper = lambda self, x: x", 2),
        ("f = net", "net.layers.register_forward_hook(lambda module, args, y: -y)", 2),
    ],
)
def test_it_is_traced_again_only_if_it_must_be(source: str, change: str, count: int) -> None:
    plans, said = check(source, change)
    assert (len(plans), said) == (count, [])


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        ("def f(x):\n global scale\n scale += 1\n return x * scale", "assigns to `scale`"),
        ("def f(x):\n net.last = x * 2\n return net.last", "assigns to `last`"),
        ("f = lambda x: seen.append(x + 1)", "changes a list"),
        ("def f(x):\n table['a'] += 1\n return x * table['a']", "changes a list"),
        ("f = lambda x: net.train(not net.training)(x)", "changes a list"),
        ("f = lambda x: seen", "did not make"),
        ("f = lambda x: x * random.random()", "uses"),
        ("counter = iter(range(9))\nf = lambda x: x * next(counter)", "range_iterator"),
        ("array = np.ones(3, 'f')\nf = lambda x: x * torch.tensor(array)", "ndarray"),
        ("f = lambda x: (print(), x)[1]", "print"),
        ("f = lambda x: x if x.sum() > 6 else -x", "reads"),
        ("f = lambda x: x * float(weight[0])", "reads"),
        ("def f(x):\n try: return x * float(x[0, 0])\n except Exception: return x", "reads"),
        ("f = lambda x: x[x > 0.5]", ""),
        ("f = lambda x: f'{x.shape}'", "returns a `str`"),
        ("f = lambda x: x + weight.add_(1)", "writes to a tensor"),
        ("f = lambda x: x.t_() + 1", "t_"),
        ("f = lambda x: (torch.manual_seed(1), torch.rand(2))[1]", "manual_seed"),
        ("own = torch.Generator()\nf = lambda x: torch.rand(2, generator=own)", "Generator"),
    ],
)
def test_what_no_plan_can_repeat_runs_eagerly_and_says_so_once(source: str, reason: str) -> None:
    plans, said = check(source, "x = x * 0.5; weight.add_(1)")
    assert plans == [] and len(said) == 1 and reason in said[0]


@pytest.mark.parametrize(
    "draw",
    ["torch.bernoulli(x)", "torch.multinomial(x, 2)", "torch.normal(x, 1.0)", "torch.poisson(x)"],
)
def test_a_draw_that_is_not_used_still_moves_the_generator(draw: str) -> None:
    check(f"f = lambda x: ({draw}, x + torch.rand(3))[1]")


def test_elementwise_operators_are_fused() -> None:
    @minitorch.compile(mode="default")  # type: ignore[untyped-decorator]
    def function(x: Any) -> Any:
        return (x * 2 + 1).relu()

    x = minitorch.rand(3)
    function(x)
    _, trace = minitorch._C.trace(lambda: function(x))
    assert "launch" in trace and "relu" not in trace


def test_training_and_evaluating_in_turn() -> None:
    def program(torch: Any) -> Any:
        model = torch.nn.Sequential(torch.nn.Linear(3, 2), torch.nn.Dropout(), torch.nn.Tanh())
        compiled = torch.compile(model, disable=torch is not minitorch)
        optimizer = torch.optim.SGD(compiled.parameters(), lr=0.5)
        results = []
        for x in torch.rand(3, 4, 3):
            compiled.train()(x).sum().backward()
            optimizer.step()
            with torch.no_grad():
                results.append(compiled.eval()(x))
        assert torch is not minitorch or len(compiled._compiled.plans()) == 1
        return results

    with pytest.warns(UserWarning, match="`Sequential` uses a tensor that requires grad"):
        agree(program)


@pytest.fixture
def no_grad() -> Iterator[None]:
    with minitorch.no_grad():
        yield


@pytest.mark.usefixtures("no_grad")
@pytest.mark.parametrize("in_place", [False, True])
def test_a_copy_of_a_compiled_module_uses_its_own_weights(in_place: bool) -> None:
    model: Any = nn.Linear(2, 2)
    if in_place:
        model.compile()
    else:
        model = minitorch.compile(model)
    x = minitorch.ones(2)
    before = model(x).tolist()
    assert next(iter(model.state_dict())) == ("weight" if in_place else "_orig_mod.weight")
    for twin in (copy.deepcopy(model), pickle.loads(pickle.dumps(model))):
        twin.bias = None
        twin.weight.zero_()
        assert twin(x).tolist() == [0, 0] and model(x).tolist() == before


def test_a_method_inside_another_compiled_function_is_part_of_its_plan() -> None:
    class Scaler:
        by = 2

        @minitorch.compile
        def scale(self, x: Any) -> Any:
            return x * self.by

    scaler = Scaler()
    outer = minitorch.compile(lambda x: scaler.scale(x) + 1)
    assert outer(minitorch.ones(())).item() == 3
    scaler.by = 5
    assert outer(minitorch.ones(())).item() == 6
    assert len(outer.plans()) == 2 and Scaler.scale.plans() == []


def test_arguments_that_are_equal_but_differ() -> None:
    function = minitorch.compile(lambda x, by, y=None: (1 / (x * by), x is y))
    x = minitorch.ones((), dtype=minitorch.int64)
    assert [function(x, by)[0].item() for by in (0.0, -0.0)] == [math.inf, -math.inf]
    assert [function(x, 1, y)[1] for y in (x, x + 0)] == [True, False]
    with pytest.warns(UserWarning, match="8 other states"):
        assert [function(x, 2.0**-n)[0].item() for n in range(9)] == [2**n for n in range(9)]
    xs = [x]
    minitorch.compile(lambda xs: xs.append(xs[0] + 1))(xs)
    assert [it.item() for it in xs] == [1, 2]


def test_an_error_is_the_eager_one() -> None:
    function = minitorch.compile(lambda x, index: x[index] + 1)
    x = minitorch.ones(2)
    assert function(x, minitorch.tensor([1])).tolist() == [2]
    for index in (5, minitorch.tensor([5])):
        with pytest.raises(IndexError):
            function(x, index)


@pytest.mark.usefixtures("no_grad")
def test_a_compiled_module_is_freed() -> None:
    model = nn.Linear(2, 2)
    model.compile()
    model(minitorch.ones(2))
    reference = weakref.ref(model)
    del model
    gc.collect()
    assert reference() is None
