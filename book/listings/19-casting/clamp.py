import torch

x = torch.tensor([2049], dtype=torch.int32)
low = torch.tensor([0.0], dtype=torch.float16)
high = torch.tensor([5000.0], dtype=torch.float32)
print(x.clamp(low, high))
print(x.maximum(low).minimum(high))
