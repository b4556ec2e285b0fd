import torch

a = torch.tensor([[1, 2], [3, 4]])
b = torch.tensor([[5, 6], [7, 8]])

print("product  ", torch.einsum("ij,jk->ik", a, b).tolist())
print("transpose", torch.einsum("ij->ji", a).tolist())
print("trace    ", torch.einsum("ii", a).tolist())
print("row dots ", torch.einsum("ij,ij->i", a, b).tolist())
