"""The layers for signals, images and volumes, where PyTorch's own samples do not reach."""

import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch

pytestmark = pytest.mark.filterwarnings("ignore")

FOLDER = Path(__file__).parent
LINES = (FOLDER / "vision_cases.txt").read_text("utf-8").splitlines()
CALLS = [line for line in LINES if line and line[0] not in "#!"]
REFUSALS = [line[2:].split(" # ") for line in LINES if line.startswith("!")]
#: Each with its arguments, and the sizes of an input.
MODULES = [
    ("Conv1d", (2, 4, 3, 2, 1, 2, 2, False, "reflect"), (2, 2, 7)),
    ("Conv3d", (2, 4, 2, 1, "same"), (2, 3, 3, 3)),
    ("ConvTranspose2d", (2, 4, 3, 2, 1, 1, 2, True, 2), (1, 2, 3, 3)),
    ("BatchNorm1d", (3, 1e-3, None), (4, 3)),
    ("BatchNorm2d", (3, 1e-3, 0.3, False, False), (2, 3, 2, 2)),
    ("InstanceNorm2d", (3, 1e-3, 0.3, True, True), (3, 2, 2)),
    ("GroupNorm", (2, 4), (2, 4, 3)),
    ("RMSNorm", (3,), (2, 3)),
    ("LocalResponseNorm", (2,), (2, 4, 3)),
    ("MaxPool3d", (2,), (1, 2, 2, 4)),
    ("AvgPool3d", (2,), (1, 2, 2, 4)),
    ("AdaptiveAvgPool2d", ((2, None),), (1, 3, 4)),
    ("AdaptiveAvgPool3d", (2,), (1, 3, 4, 2)),
    ("AdaptiveMaxPool1d", (2,), (1, 5)),
    ("FractionalMaxPool2d", (2, None, 0.5), (1, 2, 6, 6)),
    ("Upsample", (None, 2, "linear"), (1, 2, 3)),
    ("UpsamplingNearest2d", ((3, 5),), (1, 2, 3, 2)),
    ("UpsamplingBilinear2d", (None, (2, 3)), (1, 2, 3, 2)),
    ("PixelShuffle", (2,), (4, 2, 2)),
    ("PixelUnshuffle", (2,), (1, 2, 2)),
    ("ChannelShuffle", (2,), (1, 4, 2)),
    ("Unfold", (2, 1, 1), (1, 2, 3, 3)),
    ("Fold", (3, 2), (1, 4, 4)),
    ("ReflectionPad3d", (1,), (1, 2, 2, 2)),
]


def evaluate(line: str, library: Any) -> tuple[list[Any], list[Any]]:
    """Returns the line's results, and the inputs that it made to require grad."""
    inputs = []

    def constant(*sizes: int) -> Any:
        return library.randn(sizes, dtype=library.float64)

    def tracked(x: Any) -> Any:
        inputs.append(x.requires_grad_())
        return x

    def odd(*sizes: int) -> Any:
        values = [0, 1, 2, 3] * 5 + [float(it) for it in ("inf", "-inf", "nan")]
        choices = library.randint(len(values), sizes)
        return tracked(library.tensor(values, dtype=library.float64)[choices])

    names = {
        "torch": library,
        "nn": library.nn,
        "F": library.nn.functional,
        "aten": library.ops.aten,
        "c": constant,
        "r": lambda *sizes: tracked(constant(*sizes)),
        "odd": odd,
        "last": lambda x: x.contiguous(memory_format=library.channels_last),
    }
    results = [eval(line, names)]
    while any(isinstance(it, tuple) for it in results):
        results = [part for it in results for part in (it if isinstance(it, tuple) else [it])]
    return results, inputs


def gradients(library: Any, outputs: list[Any], inputs: list[Any]) -> list[Any]:
    """Returns the gradients of a random sum of `outputs`, with their graph."""
    # Every input takes part, so that one without any effect gets zeros.
    total = sum(x.flatten()[:0].sum() for x in inputs)
    for output in (it for it in outputs if it.is_floating_point()):
        total = total + (output * library.randn(output.shape, dtype=output.dtype)).sum()
    return list(library.autograd.grad(total, inputs, create_graph=True))


@pytest.mark.parametrize("line", CALLS)
def test_results_layouts_and_two_derivatives(line: str) -> None:
    def program(library: Any) -> dict[str, Any]:
        results, inputs = evaluate(line, library)
        if not library.is_tensor(results[0]):
            return {"dtype": str(results[0]).rpartition(".")[2]}
        formats = (library.contiguous_format, library.channels_last)
        found = {
            "results": results,
            "formats": [
                [x.is_contiguous(memory_format=it) for it in formats] for x in results if x.numel()
            ],
        }
        if inputs:
            first = gradients(library, results, inputs)
            found["gradients"] = [x.detach() for x in first]
            # PyTorch has no second derivative of `grid_sampler`.
            if "grid_sample" not in line:
                found["second gradients"] = [x.detach() for x in gradients(library, first, inputs)]
        return found

    agree(program, tolerance=1e-8)


@pytest.mark.parametrize(("line", "words"), REFUSALS)
def test_refusals(line: str, words: str) -> None:
    both_refuse(lambda library: evaluate(line, library), words)


@pytest.mark.parametrize(("name", "arguments", "sizes"), MODULES)
def test_a_module_prints_trains_and_evaluates(name: str, arguments: Any, sizes: Any) -> None:
    def program(library: Any) -> Any:
        module = getattr(library.nn, name)(*arguments)
        # As in a GAN, several calls come before one backward pass.
        inputs = [library.randn(sizes).requires_grad_() for _ in range(2)]
        outputs = [module(x) for x in inputs]
        (outputs[0] * outputs[1]).sum().backward()
        grads = [x.grad for x in (*inputs, *module.parameters())]
        return repr(module), outputs, grads, module.state_dict(), module.eval()(inputs[0])

    agree(program, tolerance=1e-4)


@pytest.mark.parametrize(("name", "arguments", "sizes"), MODULES)
def test_a_module_under_autocast_and_on_meta(name: str, arguments: Any, sizes: Any) -> None:
    def program(library: Any) -> Any:
        module = getattr(library.nn, name)(*arguments).eval()
        with library.autocast("cpu", library.bfloat16):
            dtype = module(library.randn(sizes).bfloat16()).dtype
        return str(dtype).rpartition(".")[2], module.to("meta")(library.empty(sizes, device="meta"))

    agree(program)


def test_batch_norm_loads_weights_that_lack_the_counter() -> None:
    def program(library: Any) -> Any:
        module = library.nn.BatchNorm1d(2)
        names = ("weight", "bias", "running_mean", "running_var")
        module.load_state_dict({name: library.rand(2) for name in names})
        return module.state_dict()

    agree(program)


def test_batch_norm_misses_the_counter_in_weights_of_its_own_version() -> None:
    def program(library: Any) -> None:
        module = library.nn.BatchNorm1d(2)
        state = module.state_dict()
        del state["num_batches_tracked"]
        module.load_state_dict(state)

    both_refuse(program, "num_batches_tracked")


@pytest.mark.parametrize("name", ["batch_norm", "instance_norm"])
def test_compile_keeps_the_writes_to_running_statistics(name: str) -> None:
    def program(library: Any) -> Any:
        norm = getattr(library.nn.functional, name)

        def update(x: Any, mean: Any, variance: Any) -> Any:
            before = mean * 2
            norm(x, mean, variance, None, None, True)
            return before + mean

        if library is minitorch:
            update = library.compile(update, fullgraph=True)
        running = [library.rand(3), library.rand(3)]
        return [update(library.randn(2, 3, 4), *running) for _ in range(3)], running

    agree(program)


OVERRIDE = """
import minitorch as torch
from minitorch import nn

def convolution(x, weight, *rest):
    return x.new_full([len(x), len(weight), *x.shape[2:]], 7)

def batch_norm(x, *rest):
    return x.new_full(x.shape, 8), x.new_zeros(1), x.new_ones(1)

torch.ops.aten.convolution.default.register(["Cpu"], convolution)
torch.ops.aten.native_batch_norm.default.register(["Cpu"], batch_norm)
layers = [nn.Conv1d(1, 1, 1), nn.Conv2d(1, 1, 1), nn.ConvTranspose2d(1, 1, 1), nn.BatchNorm1d(1)]
print(*(layer(torch.ones(1, 1, 2)).mean().item() for layer in layers))
"""


def test_a_back_end_overrides_every_form_with_one_kernel() -> None:
    # A kernel cannot be removed again, so this takes a process of its own.
    command = [sys.executable, str(FOLDER.parent / "run.py"), "-c", OVERRIDE]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.stdout.split() == ["7.0", "7.0", "7.0", "8.0"], finished.stderr
