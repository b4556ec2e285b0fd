"""Activations, losses, embeddings, recurrent layers and attention, beyond PyTorch's own samples."""

import importlib
import io
import math
from pathlib import Path
from typing import Any

import pytest
import torch
from both import agree, both_refuse
from test_vision import gradients

import minitorch

pytestmark = pytest.mark.filterwarnings("ignore")

LINES = (Path(__file__).parent / "sequence_cases.txt").read_text("utf-8").splitlines()
CALLS = [line for line in LINES if line and line[0] not in "#!"]
REFUSALS = [line[2:].split(" # ") for line in LINES if line.startswith("!")]
#: PyTorch has no second derivative of these, or one that is not the derivative of its first.
ONCE_DIFFERENTIABLE = (
    "by_freq",
    "prelu(edges",
    "hardsigmoid",
    "ctc_loss",
    "embedding_bag",
    "multilabel_margin",
    "is_causal",
)
EDGES = [-800.0, -3, -0.5, 0, 0.5, 3, 6, 30]
#: Each with its arguments, and the sizes of its inputs.
MODULES = [
    ("Threshold", (0.1, 2.0), [(2, 3)]),
    ("Hardtanh", (-0.5, 0.5), [(2, 3)]),
    ("ReLU6", (True,), [(2, 3)]),
    ("Hardswish", (True,), [(2, 3)]),
    ("LeakyReLU", (0.2, True), [(2, 3)]),
    ("RReLU", (), [(2, 3)]),
    ("PReLU", (3,), [(2, 3)]),
    ("Softshrink", (), [(2, 3)]),
    ("Softplus", (2,), [(2, 3)]),
    ("CELU", (), [(2, 3)]),
    ("Dropout1d", (), [(2, 3, 2)]),
    ("Dropout2d", (0.3,), [(2, 3, 2, 2)]),
    ("Dropout3d", (), [(2, 3, 1, 2, 2)]),
    ("AlphaDropout", (), [(2, 3)]),
    ("Hardsigmoid", (), [(2, 3)]),
    ("TripletMarginWithDistanceLoss", (), [(2, 3)] * 3),
    ("FeatureAlphaDropout", (), [(2, 3, 2)]),
    ("SmoothL1Loss", (), [(2, 3)] * 2),
    ("BCEWithLogitsLoss", (), [(2, 3)] * 2),
    ("TripletMarginLoss", (), [(2, 3)] * 3),
    ("CosineSimilarity", (), [(2, 3)] * 2),
    ("PairwiseDistance", (), [(2, 3)] * 2),
    ("Bilinear", (3, 3, 2), [(2, 3)] * 2),
    ("RNNCell", (3, 4, False, "relu"), [(2, 3)]),
    ("GRUCell", (3, 4), [(2, 3)]),
    ("LSTMCell", (3, 4), [(2, 3)]),
    ("RNN", (3, 4, 2, "relu"), [(5, 2, 3)]),
    ("GRU", (3, 4, 2, True, True, 0.5, True), [(5, 2, 3)]),
    ("LSTM", (3, 4, 2, True, False, 0.5), [(5, 2, 3)]),
    ("MultiheadAttention", (4, 2, 0.1), [(3, 2, 4)] * 3),
    ("TransformerEncoderLayer", (4, 2, 6, 0.1, "gelu"), [(3, 2, 4)]),
    ("Transformer", (4, 2, 2, 1, 6), [(3, 2, 4)] * 2),
]


def tensors_in(x: Any) -> list[Any]:
    if isinstance(x, tuple | list):
        return [tensor for part in x for tensor in tensors_in(part)]
    return [] if x is None else [x]


def evaluate(line: str, library: Any) -> tuple[list[Any], list[Any]]:
    """Returns the line's results, and the inputs that it made to require grad."""
    inputs = []

    def constant(*sizes: int) -> Any:
        return library.randn(sizes, dtype=library.float64)

    def tracked(x: Any) -> Any:
        inputs.append(x.requires_grad_())
        return x

    names = {
        "torch": library,
        "nn": library.nn,
        "F": library.nn.functional,
        "rnn": library.nn.utils.rnn,
        "aten": library.ops.aten,
        "inf": math.inf,
        "t": library.tensor,
        "c": constant,
        "r": lambda *sizes: tracked(constant(*sizes)),
        "edges": lambda: tracked(library.tensor(EDGES, dtype=library.float64)),
    }
    return tensors_in(eval(line, names)), inputs


@pytest.mark.parametrize("line", CALLS)
def test_results_and_two_derivatives(line: str) -> None:
    def program(library: Any) -> dict[str, Any]:
        results, inputs = evaluate(line, library)
        found = {"results": results}
        if inputs:
            first = gradients(library, results, inputs)
            found["gradients"] = [x.detach() for x in first]
            if not any(name in line for name in ONCE_DIFFERENTIABLE):
                found["second gradients"] = [x.detach() for x in gradients(library, first, inputs)]
        return found

    agree(program, tolerance=1e-7)


@pytest.mark.parametrize(("line", "words"), REFUSALS)
def test_refusals(line: str, words: str) -> None:
    both_refuse(lambda library: evaluate(line, library), words)


@pytest.mark.parametrize(
    "name",
    [
        "hardtanh",
        "hardsigmoid",
        "leaky_relu",
        "elu",
        "softplus",
        "logsigmoid",
        "hardshrink",
        "softshrink",
    ],
)
def test_an_activation_at_infinity(name: str) -> None:
    def program(library: Any) -> Any:
        function = getattr(library.nn.functional, name)
        x = library.tensor([-math.inf, math.inf], requires_grad=True)
        function(x).sum().backward()
        return function(x), x.grad, function(library.tensor(math.nan))

    agree(program)


def test_binary_cross_entropy_has_a_finite_gradient_at_0_and_1() -> None:
    def program(library: Any) -> Any:
        x = library.tensor([0.0, 1, 0, 1], requires_grad=True)
        library.nn.BCELoss()(x, library.tensor([0.0, 0, 1, 1])).backward()
        return x.grad

    agree(program)


@pytest.mark.parametrize("norm_first", [False, True])
@pytest.mark.parametrize("padding", [[False, True, True], [True, False, True]])
def test_an_encoder_in_inference_treats_padding_as_pytorch_does(
    norm_first: bool, padding: list[bool]
) -> None:
    def program(library: Any) -> Any:
        nn = library.nn
        layer = nn.TransformerEncoderLayer(4, 2, 6, batch_first=True, norm_first=norm_first)
        encoder = nn.TransformerEncoder(layer, 2, nn.Linear(4, 4)).eval()
        inputs = library.randn(2, 3, 4), None, library.tensor([[False] * 3, padding])
        with library.no_grad():
            inferred = encoder(*inputs)
        return inferred, encoder(*inputs)

    agree(program, tolerance=1e-4)


@pytest.mark.parametrize("name", ["GRU", "GRUCell", "LSTM", "LSTMCell"])
def test_under_autocast_a_recurrent_layer_takes_a_half_precision_input(name: str) -> None:
    def program(library: Any) -> Any:
        with library.autocast("cpu", library.bfloat16):
            outputs = getattr(library.nn, name)(3, 4)(library.randn(2, 3).bfloat16())
        return [x.dtype == library.bfloat16 for x in tensors_in(outputs)]

    agree(program)


def test_choosing_an_attention_kernel_changes_no_result() -> None:
    def program(library: Any) -> Any:
        attention = importlib.import_module(f"{library.__name__}.nn.attention")
        with attention.sdpa_kernel(attention.SDPBackend.MATH):
            return library.nn.functional.scaled_dot_product_attention(*library.randn(3, 2, 4, 2))

    agree(program)


def test_a_sparse_gradient_is_refused() -> None:
    table = minitorch.rand(3, 2, requires_grad=True)
    with pytest.raises(NotImplementedError, match="sparse"):
        minitorch.nn.functional.embedding(minitorch.tensor([1]), table, sparse=True)


@pytest.mark.parametrize(("name", "arguments", "sizes"), MODULES)
def test_a_module_prints_trains_and_evaluates(name: str, arguments: Any, sizes: Any) -> None:
    def program(library: Any) -> Any:
        module = getattr(library.nn, name)(*arguments)
        inputs = [library.randn(it).requires_grad_() for it in sizes]
        outputs = tensors_in(module(*(x * 1 for x in inputs)))
        grads = gradients(library, outputs, [*inputs, *module.parameters()])
        evaluated = module.eval()(*(x * 1 for x in inputs))
        return repr(module), outputs, [x.detach() for x in grads], module.state_dict(), evaluated

    agree(program, tolerance=1e-4)


@pytest.mark.parametrize(("name", "arguments", "sizes"), MODULES)
def test_a_module_under_autocast_and_on_meta(name: str, arguments: Any, sizes: Any) -> None:
    def program(library: Any) -> Any:
        module = getattr(library.nn, name)(*arguments).eval()
        with library.autocast("cpu", library.bfloat16):
            outputs = tensors_in(module(*(library.randn(it) for it in sizes)))
        on_meta = module.to("meta")(*(library.empty(it, device="meta") for it in sizes))
        return [str(x.dtype).rpartition(".")[2] for x in outputs], on_meta

    agree(program)


@pytest.mark.parametrize(("name", "arguments", "sizes"), MODULES)
def test_each_library_runs_the_module_that_the_other_saved(
    name: str, arguments: Any, sizes: Any
) -> None:
    def program(library: Any) -> Any:
        other: Any = minitorch if library is torch else torch
        other.manual_seed(1)
        other.save(getattr(other.nn, name)(*arguments).eval(), file := io.BytesIO())
        module = library.load(io.BytesIO(file.getvalue()), weights_only=False)
        library.manual_seed(2)
        return module(*(library.randn(it) for it in sizes))

    agree(program, tolerance=1e-4)
