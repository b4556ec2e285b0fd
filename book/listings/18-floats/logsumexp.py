import torch

for x in torch.tensor([[1000.0, 1000.0], [-1000.0, -1000.0]]):
    print(x.exp().sum().log(), x.logsumexp(0))
