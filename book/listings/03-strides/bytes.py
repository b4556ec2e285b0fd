import torch

x = torch.empty_strided((2, 2), (1000, 1))
print(x.numel(), "elements in", x.untyped_storage().nbytes(), "bytes")
