"""Each layer, function and initialiser against PyTorch's: weights, results and gradients."""

import re
from pathlib import Path
from typing import Any

import pytest
import test_sequence
import test_vision
import torch
from both import agree, both_refuse

import minitorch

ROWS, SIGNALS, IMAGES = (5, 7), (2, 3, 11), (2, 4, 9, 7)

LAYERS = {
    "Linear(7, 3)": ROWS,
    "Linear(11, 5, bias=False)": SIGNALS,
    "Identity(3, unused=True)": ROWS,
    "LayerNorm(7)": ROWS,
    "LayerNorm((3, 11), eps=0.1, bias=False)": SIGNALS,
    "LayerNorm([7], elementwise_affine=False)": ROWS,
    "Dropout(0.3).eval()": ROWS,
    "Dropout(1.0)": ROWS,
    "Flatten()": IMAGES,
    "Flatten(0, 2)": IMAGES,
    "Unflatten(-3, (2, -1))": IMAGES,
    "ReLU()": ROWS,
    "ReLU(inplace=True)": ROWS,
    "SiLU()": ROWS,
    "SiLU(True)": ROWS,
    "GELU()": ROWS,
    "GELU('tanh')": ROWS,
    "Sigmoid()": ROWS,
    "Tanh()": ROWS,
    "Softmax(0)": ROWS,
    "Softmax()": SIGNALS,
    "LogSoftmax(dim=-1)": SIGNALS,
    "Conv2d(4, 3, 3)": IMAGES,
    "Conv2d(4, 6, (3, 2), (2, 1), (1, 2), (1, 2), groups=2, bias=False)": IMAGES,
    "Conv2d(4, 3, (2, 3), padding='same', dilation=(3, 2))": IMAGES,
    "Conv2d(4, 3, 2, stride=2, padding='valid')": IMAGES,
    "Conv2d(4, 3, 3, padding=(1, 2), padding_mode='reflect')": IMAGES,
    "Conv2d(4, 3, (4, 3), padding='same', padding_mode='circular')": IMAGES,
    "MaxPool2d(2)": IMAGES,
    "MaxPool2d((3, 2), 2, 1, (1, 2), ceil_mode=True)": IMAGES,
    "AvgPool1d(3)": SIGNALS,
    "AvgPool1d(4, 3, 1, True, False)": SIGNALS,
    "AvgPool2d(2)": IMAGES,
    "AvgPool2d((3, 2), 2, 1, True, False, 5)": IMAGES,
    "LPPool1d(2, 3)": SIGNALS,
    "LPPool1d(-2, 4, 3, True)": SIGNALS,
    "LPPool2d(4, (3, 2), stride=2, ceil_mode=True)": IMAGES,
    "ZeroPad1d(2)": SIGNALS,
    "ZeroPad2d((1, 2, 0, -1))": IMAGES,
    "ConstantPad1d((1, 0), 2.5)": SIGNALS,
    "ConstantPad2d(1, -3.0)": IMAGES,
    "ReflectionPad1d((3, 1))": SIGNALS,
    "ReflectionPad2d(2)": IMAGES,
    "ReplicationPad1d(2)": SIGNALS,
    "ReplicationPad2d((0, 1, 2, 3))": IMAGES,
    "CircularPad1d((1, 4))": SIGNALS,
    "CircularPad2d(1)": IMAGES,
}

pytestmark = pytest.mark.filterwarnings("ignore:Implicit dimension", "ignore:Using padding='same'")


def with_gradients(torch: Any, result: Any, leaves: list[Any]) -> list[Any]:
    (result * torch.randn(result.shape)).sum().backward()
    return [result, *(leaf.grad for leaf in leaves)]


@pytest.mark.parametrize("layer", LAYERS)
def test_layer(layer: str) -> None:
    def program(torch: Any) -> Any:
        module = eval(f"torch.nn.{layer}")
        x = torch.randn(LAYERS[layer], requires_grad=True)
        outcome = with_gradients(torch, module(x * 1), [x, *module.parameters()])
        return repr(module), module.state_dict(), outcome

    agree(program)


@pytest.mark.parametrize("padding_idx", [None, 2, -1])
def test_embedding(padding_idx: int | None) -> None:
    def program(torch: Any) -> Any:
        table = torch.nn.Embedding(5, 7, padding_idx)
        rows = table(torch.tensor([[4, 2, 0], [2, 4, 4]]))
        return repr(table), table.weight, with_gradients(torch, rows, [table.weight])

    agree(program)


@pytest.mark.parametrize(
    "call",
    [
        "nn.MSELoss()(x, y)",
        "nn.MSELoss(reduction='none')(x, y)",
        "nn.CrossEntropyLoss()(x, classes)",
        "nn.CrossEntropyLoss(y[0].abs(), ignore_index=6, label_smoothing=0.2)(x, classes)",
        "nn.CrossEntropyLoss(reduction='sum')(x, y.softmax(1))",
        "F.linear(input=x, weight=y)",
        "F.softmax(x, dim=0, dtype=torch.float64)",
        "F.layer_norm(x, [7], bias=y[0])",
        "F.gelu(input=x, approximate='tanh')",
        "F.relu_(x * 2) + F.tanh(x) + F.sigmoid(x)",
        "F.dropout(x, training=False)",
        "F.pad(x, (1, 2), value=3)",
        "F.avg_pool2d(x[None], 2, None, 1)",
        "F.max_pool2d(x[None], kernel_size=2)",
        "F.lp_pool1d(x * 0, 2, 3)",
        "F.scaled_dot_product_attention(query=x, key=y, value=x, is_causal=True, scale=0.3)",
    ],
)
def test_function_or_loss(call: str) -> None:
    def program(torch: Any) -> Any:
        x, y = torch.randn(ROWS, requires_grad=True), torch.randn(ROWS)
        names = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "x": x, "y": y}
        result = eval(call, names, {"classes": torch.tensor([3, 0, 6, 3, 1])})
        return with_gradients(torch, result, [x])

    agree(program)


def test_every_layer_is_tested() -> None:
    elsewhere = (
        "Embedding MSELoss CrossEntropyLoss Module ModuleDict ModuleList Sequential Parameter"
        " ParameterDict ParameterList"
    )
    tested = {layer.partition("(")[0] for layer in LAYERS} | set(elsewhere.split())
    # `conform.py` runs these. Importing their file would freeze PyTorch's flags for the other tests.
    samples = Path(torch.__file__).parent / "testing/_internal/common_modules.py"
    tested |= set(re.findall(r"ModuleInfo\(torch\.nn\.(\w+)", samples.read_text("utf-8")))
    tested |= {name for name, *_ in test_vision.MODULES} | {f"MaxUnpool{n}d" for n in (1, 2, 3)}
    tested |= {name for name, *_ in test_sequence.MODULES}
    tested |= set(re.findall(r"nn\.(\w+)\(", "\n".join(test_sequence.CALLS)))
    # The layers that are tested derive from these.
    tested |= {"RNNBase", "RNNCellBase"}
    assert {name for name in minitorch.nn.__all__ if name[0].isupper()} <= tested


def test_dropout_keeps_the_mean_in_training() -> None:
    minitorch.manual_seed(0)
    dropped = minitorch.nn.Dropout(0.25)(minitorch.full((10_001,), 3.0))
    assert set(dropped.tolist()) == {0.0, 4.0}
    assert dropped.mean().item() == pytest.approx(3.0, abs=0.1)


@pytest.mark.parametrize(
    "call",
    [
        "uniform_(w, -2, 3)",
        "normal_(w, std=0.02)",
        "constant_(w, 2.5)",
        "ones_(w)",
        "eye_(w.detach()[..., 0])",
        "xavier_uniform_(w, gain=init.calculate_gain('tanh'))",
        "xavier_normal_(w)",
        "kaiming_uniform_(w, a=0.2, mode='fan_out')",
        "kaiming_normal_(w, nonlinearity='relu')",
        "xavier_uniform_(w, generator=own)",
        "kaiming_normal_(w, generator=own)",
    ],
)
def test_initialiser(call: str) -> None:
    def program(torch: Any) -> Any:
        w = torch.nn.Parameter(torch.rand(5, 3, 7))
        own = torch.Generator().manual_seed(3)
        return eval(f"init.{call}", {"init": torch.nn.init, "w": w, "own": own}), w

    agree(program, 1e-6)


@pytest.mark.parametrize(
    ("call", "word"),
    [
        ("nn.Conv2d(4, 3, 3, groups=2)", "groups"),
        ("nn.Conv2d(4, 3, 3, 2, 'same')", "stride"),
        ("nn.Conv2d(4, 3, 3, padding_mode='mirror')", "mirror"),
        ("nn.Dropout(1.5)", "1.5"),
        ("nn.Embedding(3, 2, padding_idx=3)", "padding_idx"),
        ("nn.MSELoss(reduction='max')(x, x)", "max"),
        ("nn.Linear(3, 2)(x)", "7"),
        ("nn.init.xavier_normal_(x[0])", "2 dimensions"),
        ("nn.init.kaiming_normal_(x, mode='both')", "both"),
        ("nn.init.calculate_gain('swish')", "swish"),
        ("nn.functional.conv2d(x[None], x[None, None], padding='full')", "full"),
    ],
)
def test_refusal(call: str, word: str) -> None:
    both_refuse(lambda torch: eval(call, {"nn": torch.nn, "x": torch.rand(ROWS)}), word)


def test_what_we_lack_says_so() -> None:
    nn: Any = minitorch.nn
    with pytest.raises(NotImplementedError, match="sparse"):
        nn.Embedding(3, 2, sparse=True)
    for module, name in [(nn, "LazyConv2d"), (nn.functional, "conv_tbc"), (nn.utils, "prune")]:
        with pytest.raises(AttributeError, match=name):
            getattr(module, name)


def test_mse_warns_of_a_broadcast_target() -> None:
    with pytest.warns(UserWarning, match=r"\[5\].*\[5, 1\]"):
        minitorch.nn.functional.mse_loss(minitorch.rand(5, 1), minitorch.rand(5))
