import torch

x = torch.tensor([1.0, -2.0])
print(x.to(torch.int32))
print(x.view(torch.int32))
print(x.view(torch.uint8))
