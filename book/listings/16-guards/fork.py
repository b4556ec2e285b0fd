import torch

torch.manual_seed(0)
with torch.random.fork_rng(devices=[]):
    inside = torch.rand(3)
after = torch.rand(3)
print(torch.equal(inside, after))
