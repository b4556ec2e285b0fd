"""Torchvision reads a folder of pictures, transforms them, classifies them and draws a grid."""

import os

import torch
import torchvision
from torchvision import transforms
from torchvision.transforms import v2

torch.manual_seed(6)
for number in range(4):
    os.makedirs(folder := f"pictures/{number % 2}", exist_ok=True)
    torchvision.utils.save_image(torch.rand(4, 3, 8, 8), f"{folder}/{number}.png", nrow=2)

older = [transforms.RandomCrop(20), transforms.RandomHorizontalFlip(), transforms.ToTensor()]
newer = [v2.ToImage(), v2.RandomVerticalFlip(), v2.Resize(16), v2.Normalize([0.5], [0.25])]
pictures = torchvision.datasets.ImageFolder("pictures", transforms.Compose(older + newer))
model = torch.nn.Sequential(
    torchvision.ops.Conv2dNormActivation(3, 4, stride=2),
    torchvision.models.resnet.BasicBlock(4, 4),
    torchvision.models.mobilenetv2.InvertedResidual(4, 3, stride=1, expand_ratio=2),
    torchvision.models.VisionTransformer(8, 4, 1, 2, hidden_dim=8, mlp_dim=8, num_classes=2),
)
optimizer = torch.optim.SGD(model.parameters(), lr=0.1)
for _epoch in range(3):
    for images, labels in torch.utils.data.DataLoader(pictures, batch_size=2, shuffle=True):
        optimizer.zero_grad()
        loss = torch.nn.functional.cross_entropy(model(images), labels)
        loss.backward()
        optimizer.step()
        print(images.std().item(), loss.item())
