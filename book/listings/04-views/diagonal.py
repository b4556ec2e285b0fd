import torch

x = torch.arange(12).reshape(3, 4)
for shift in [0, 2, -1]:
    d = x.diagonal(shift)
    print(shift, d.tolist(), "stride", d.stride(), "offset", d.storage_offset())
