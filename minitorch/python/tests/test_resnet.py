"""A pretrained ResNet-18, loaded from its published weights, gives PyTorch's logits."""

from collections import OrderedDict
from typing import Any

import pytest
import torch

import minitorch

MODEL = "timm/resnet18.a1_in1k"


def resnet18(library: Any) -> Any:
    """Builds the network of He et al. (2015), under the names that its published weights use."""
    nn = library.nn

    def conv(inputs: int, outputs: int, size: int, stride: int = 1) -> Any:
        return nn.Conv2d(inputs, outputs, size, stride, padding=size // 2, bias=False)

    class Block(nn.Module):  # type: ignore[name-defined, misc]
        def __init__(self, inputs: int, outputs: int) -> None:
            super().__init__()
            # A block that doubles the channels halves the height and the width.
            stride = outputs // inputs
            self.conv1 = conv(inputs, outputs, 3, stride)
            self.bn1 = nn.BatchNorm2d(outputs)
            self.conv2 = conv(outputs, outputs, 3)
            self.bn2 = nn.BatchNorm2d(outputs)
            self.downsample = nn.Sequential()
            if stride > 1:
                self.downsample.extend([conv(inputs, outputs, 1, stride), nn.BatchNorm2d(outputs)])

        def forward(self, x: Any) -> Any:
            hidden = self.bn1(self.conv1(x)).relu()
            return (self.bn2(self.conv2(hidden)) + self.downsample(x)).relu()

    def stage(inputs: int, outputs: int) -> Any:
        return nn.Sequential(Block(inputs, outputs), Block(outputs, outputs))

    layers = OrderedDict(
        conv1=conv(3, 64, 7, stride=2),
        bn1=nn.BatchNorm2d(64),
        relu=nn.ReLU(inplace=True),
        pool=nn.MaxPool2d(3, stride=2, padding=1),
        layer1=stage(64, 64),
        layer2=stage(64, 128),
        layer3=stage(128, 256),
        layer4=stage(256, 512),
        average=nn.AdaptiveAvgPool2d(1),
        flatten=nn.Flatten(),
        fc=nn.Linear(512, 1000),
    )
    return nn.Sequential(layers)


def published_weights() -> str:
    hub = pytest.importorskip("huggingface_hub")
    try:
        return str(hub.hf_hub_download(MODEL, "model.safetensors"))
    except Exception as error:  # noqa: BLE001 (its HTTP client's errors are no `OSError`s)
        pytest.skip(f"the weights of {MODEL} cannot be had: {error}")


def logits(library: Any, weights: dict[str, Any], images: Any) -> Any:
    model = resnet18(library)
    model.load_state_dict(weights)
    with library.no_grad():
        return model.eval()(images)


def test_pretrained_logits_are_pytorchs() -> None:
    path = published_weights()
    their_weights = pytest.importorskip("safetensors.torch").load_file(path)
    # One image is smooth, as a photograph is, and the other is noise.
    noise = torch.randn(2, 3, 224, 224, generator=torch.Generator().manual_seed(0))
    smooth = torch.nn.functional.interpolate(noise[:1, :, :8, :8], 224, mode="bicubic")
    images = torch.cat([smooth, noise[1:]])

    expected = logits(torch, their_weights, images)
    got = logits(minitorch, minitorch.load(path), minitorch.from_dlpack(images))

    assert expected.std() > 0.5, "the logits are too alike for the comparison to mean anything"
    torch.testing.assert_close(torch.utils.dlpack.from_dlpack(got), expected, rtol=0, atol=1e-3)
