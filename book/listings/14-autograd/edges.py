import torch

x = torch.tensor([2.0, 3.0, 5.0], requires_grad=True)
a, b, c = x.unbind()
y = a * b
for node, input_nr in y.grad_fn.next_functions:
    print(node.name(), input_nr)
y.backward()
print(x.grad)
