import torch
from torch._decomp import get_decompositions
from torch.fx.experimental.proxy_tensor import make_fx


def buckets(values, boundaries):
    return torch.bucketize(values, boundaries)


table = get_decompositions([torch.ops.aten.bucketize])
values = torch.tensor([0.5, 2.5])

for boundaries in (torch.tensor([1.0, 2.0]), torch.tensor([])):
    on_cpu = buckets(values, boundaries)
    on_meta = buckets(values.to("meta"), boundaries.to("meta"))
    graph = make_fx(buckets, decomposition_table=table)(values, boundaries)
    decomposed = graph(values, boundaries)

    print("boundaries:", boundaries.tolist())
    print("  CPU kernel:   ", on_cpu.dtype, on_cpu.tolist())
    print("  Meta kernel:  ", on_meta.dtype)
    print("  decomposition:", decomposed.dtype, decomposed.tolist())
