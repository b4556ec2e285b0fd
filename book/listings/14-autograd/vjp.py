import torch


def f(x):
    return torch.stack([x[0] * x[1], x[0] + x[1], x[1] ** 2])


x = torch.tensor([2.0, 3.0], requires_grad=True)
g = torch.tensor([1.0, 10.0, 100.0])
jacobian = torch.autograd.functional.jacobian(f, x)
print(jacobian)
print(g @ jacobian)
f(x).backward(g)
print(x.grad)
