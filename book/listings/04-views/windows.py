import torch

x = torch.zeros(5)
windows = x.unfold(0, 3, 1)
windows[0, 2] = 7
print(windows)
print(windows.stride())
