"""Seeded numbers on the CPU are PyTorch's, and random state can be saved and restored."""

import copy
import pickle
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
import torch

import minitorch
from minitorch import checkpoint

LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "large": lambda x: x,
    "small": lambda x: x[0, 0, :5],
    "one group": lambda x: x.view(-1)[3:19],
    "permuted": lambda x: x.permute(2, 0, 1),
    "with gaps": lambda x: x[:, ::2, 1:].transpose(0, 2),
}
DRAWS: dict[str, Callable[[Any, Any], Any]] = {
    "uniform_": lambda library, x: x.uniform_(-0.7, 2.3),
    "normal_": lambda library, x: x.normal_(0.3, 1.7),
    "rand_like": lambda library, x: library.rand_like(x),
    "randn_like": lambda library, x: library.randn_like(x),
    "dropout": lambda library, x: library.nn.functional.dropout(x, 0.5),
}
DTYPES = ["float16", "bfloat16", "float32", "float64", "complex64", "complex128"]


@pytest.fixture(params=["cpu", "cuda"])
def device(request: pytest.FixtureRequest) -> str:
    if request.param == "cuda" and not minitorch.cuda.is_available():
        pytest.skip("it needs a GPU or the simulator")
    return str(request.param)


@pytest.mark.parametrize(
    ("draw", "dtype"),
    [(d, t) for d in DRAWS for t in DTYPES if d != "dropout" or not t.startswith("complex")],
)
def test_a_seed_gives_pytorchs_numbers_and_state(draw: str, dtype: str) -> None:
    for name, layout in LAYOUTS.items():
        outcomes = []
        for library in (torch, minitorch):
            library.manual_seed(11)
            x = layout(library.ones(7, 5, 23, dtype=getattr(library, dtype)))
            outcomes.append((DRAWS[draw](library, x).tolist(), library.get_rng_state().tolist()))
        (expected, their_state), (got, our_state) = outcomes
        # PyTorch's float32 normal numbers come from approximations that vary with the processor.
        within = 1e-5 if dtype in ("float32", "complex64") else 1e-13
        got, expected = (torch.tensor(it, dtype=torch.complex128) for it in (got, expected))
        torch.testing.assert_close(got, expected, rtol=0, atol=within, msg=name)
        # The cached normal number is a float64, whose last bits may differ.
        assert our_state[:5024] == their_state[:5024], name


@pytest.mark.parametrize(("saver", "loader"), [(torch, minitorch), (minitorch, torch)])
@pytest.mark.parametrize("count", [0, 1, 3, 312, 700])
def test_either_library_goes_on_from_the_others_state(saver: Any, loader: Any, count: int) -> None:
    saver.manual_seed(2**40 + 5)
    saver.randn(count, dtype=saver.float64)
    loader.set_rng_state(loader.tensor(saver.get_rng_state().tolist(), dtype=loader.uint8))
    assert loader.initial_seed() == 2**40 + 5
    assert loader.randn(3).tolist() == pytest.approx(saver.randn(3).tolist())
    assert loader.rand(700).tolist() == saver.rand(700).tolist()


def draws(device: str, **generator: Any) -> list[Any]:
    return [
        minitorch.randn(3, device=device, **generator).tolist(),
        minitorch.randint(0, 99, (5,), device=device, **generator).tolist(),
        minitorch.randperm(9, device=device, **generator).tolist(),
    ]


def test_a_restored_state_repeats_the_numbers(device: str) -> None:
    module: Any = minitorch.cuda if device == "cuda" else minitorch
    minitorch.randn(1, device=device)
    state = module.get_rng_state()
    first = draws(device)
    assert all(new != old for new, old in zip(draws(device), first, strict=True))
    module.set_rng_state(state)
    assert draws(device) == first


def test_a_generator_leaves_the_default_ones_alone(device: str) -> None:
    minitorch.manual_seed(4)
    generator = minitorch.Generator(device).manual_seed(4)
    own = draws(device, generator=generator)
    assert draws(device) == own
    twins = [generator.clone_state(), copy.deepcopy(generator)]
    twins.append(pickle.loads(pickle.dumps(generator)))
    expected = draws(device, generator=generator)
    assert [draws(device, generator=twin) for twin in twins] == [expected] * 3


def test_fork_rng_puts_the_state_back_after_an_error(device: str) -> None:
    with pytest.raises(KeyError), minitorch.random.fork_rng():
        inside = draws(device)
        raise KeyError
    assert draws(device) == inside


def test_each_gpu_has_a_state_of_its_own() -> None:
    if minitorch.cuda.device_count() < 2:
        pytest.skip("it needs two GPUs or the simulator")
    minitorch.manual_seed(8)
    on_cpu, states = minitorch.get_rng_state().tolist(), minitorch.cuda.get_rng_state_all()
    with minitorch.cuda.device(1):
        first = draws("cuda")
        minitorch.cuda.manual_seed(9)
        assert minitorch.cuda.initial_seed() == 9
        named = minitorch.device("cuda")
    assert named == minitorch.device("cuda")
    minitorch.default_generator.manual_seed(8)
    assert minitorch.cuda.get_rng_state(0).tolist() == states[0].tolist()
    assert minitorch.cuda.get_rng_state(1).tolist() != states[1].tolist()
    assert minitorch.get_rng_state().tolist() == on_cpu
    minitorch.cuda.set_rng_state_all(states)
    assert draws("cuda:1") == first


def test_a_wrong_state_or_generator_is_refused_and_changes_nothing(device: str) -> None:
    generator = minitorch.Generator(device).manual_seed(1)
    state = generator.get_state()
    with pytest.raises(TypeError, match="uint8"):
        generator.set_state(state.float())
    for wrong in (state[1:], minitorch.full_like(state, 255)):
        with pytest.raises(RuntimeError, match="random state"):
            generator.set_state(wrong)
    assert generator.get_state().tolist() == state.tolist()
    if device == "cuda":
        x = minitorch.zeros(3)
        with pytest.raises(RuntimeError, match="generator is for cuda"):
            x.normal_(generator=generator)
        assert x.tolist() == [0, 0, 0]


def test_a_resumed_run_with_dropout_has_the_same_losses(device: str, tmp_path: Path) -> None:
    def start(seed: int) -> tuple[Any, Any]:
        minitorch.manual_seed(seed)
        nn = minitorch.nn
        model = nn.Sequential(nn.Linear(3, 7), nn.Dropout(0.4), nn.Linear(7, 1)).to(device)
        return model, minitorch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)

    def step(model: Any, optimizer: Any) -> float:
        loss = model(minitorch.randn(5, 3).to(device)).square().mean()
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float(loss.item())

    path, run = tmp_path / "run.safetensors", start(1)
    step(*run)
    checkpoint.save(path, *run)
    expected = [step(*run) for _ in range(3)]

    run = start(2)
    before = minitorch.get_rng_state().tolist()
    checkpoint.restore(path, run[0])
    assert minitorch.get_rng_state().tolist() == before
    checkpoint.restore(path, *run)
    assert [step(*run) for _ in range(3)] == expected
