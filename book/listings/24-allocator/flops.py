import torch
from torch.utils.flop_counter import FlopCounterMode

layer = torch.nn.Linear(4096, 16384, device="meta")
x = torch.empty(8192, 4096, device="meta", requires_grad=True)
with FlopCounterMode(display=False) as forward:
    loss = layer(x).relu().sum()
with FlopCounterMode(display=False) as backward:
    loss.backward()

for name, counter in ("forward", forward), ("backward", backward):
    for op, flops in counter.get_flop_counts()["Global"].items():
        print(f"{name}: {op}: {flops:,}")
