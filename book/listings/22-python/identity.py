import torch

x = torch.ones(2)
x.note = "mine"
print(x.add_(1) is x, x.contiguous() is x, x.view(2) is x)
print(x.contiguous().note)
