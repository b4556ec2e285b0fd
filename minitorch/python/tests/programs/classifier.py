"""A residual network with batch norm tells bars apart. Workers load them, and a file keeps it."""

import torch
import torch.backends.cudnn
import torch.nn.functional as F
import torch.nn.parallel
from torch import nn
from torch.optim.lr_scheduler import StepLR
from torch.utils.data.dataloader import DataLoader


class Bars(torch.utils.data.Dataset):
    def __len__(self):
        return 24

    def __getitem__(self, index):
        pixels = bytearray(64)
        pixels[index % 8 :: 8] = b"\xff" * 8
        image = torch.frombuffer(pixels, dtype=torch.uint8).view(1, 8, 8).div(255)
        image = image + 0.1 * torch.randn_like(image)
        return (image.mT, 1) if index % 2 else (image, 0)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Conv2d(1, 4, 3, padding=1)
        self.block = nn.Sequential(
            nn.Conv2d(4, 4, 3, padding=1, groups=4, bias=False), nn.BatchNorm2d(4), nn.ReLU(True)
        )
        self.head = nn.Sequential(
            nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Dropout(), nn.Linear(4, 2)
        )
        nn.init.orthogonal_(self.stem.weight)

    def forward(self, x):
        x = F.max_pool2d(self.stem(x), 2)
        return F.log_softmax(self.head(x + self.block(x)), dim=1)


if __name__ == "__main__":
    torch.manual_seed(1)
    torch.backends.cudnn.benchmark = True
    loader = DataLoader(Bars(), batch_size=8, shuffle=True, num_workers=2)
    model = Net()
    optimizer = torch.optim.Adadelta(model.parameters())
    schedule = StepLR(optimizer, step_size=1, gamma=0.7)
    for _epoch in range(3):
        for images, labels in loader:
            optimizer.zero_grad()
            loss = F.nll_loss(model(images), labels)
            loss.backward()
            optimizer.step()
            print(loss.item())
        schedule.step()

    torch.save(model.state_dict(), "bars.pt")
    model = Net().eval()
    model.load_state_dict(torch.load("bars.pt"))
    for images, labels in loader:
        print(F.nll_loss(model(images), labels, reduction="sum").item())
