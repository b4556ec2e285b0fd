"""A policy learns which lever pays, and a recurrent cell is fitted to a wave with L-BFGS."""

import torch
from torch import nn
from torch.distributions import Categorical

torch.manual_seed(5)
preferences = torch.zeros(3, requires_grad=True)
optimizer = torch.optim.Adam([preferences], lr=0.1)
for _episode in range(8):
    policy = Categorical(preferences.softmax(0))
    levers = policy.sample((8,))
    rewards = levers + torch.rand(8)
    loss = -(policy.log_prob(levers) * (rewards - rewards.mean()) / rewards.std()).sum()
    optimizer.zero_grad()
    loss.backward()
    optimizer.step()
    print(loss.item())

cell = nn.LSTMCell(1, 3).double()
wave = torch.arange(8.0, dtype=torch.double).sin().view(8, 1, 1) / 2
fitter = torch.optim.LBFGS(cell.parameters(), lr=0.5, max_iter=5)


def closure():
    fitter.zero_grad()
    state = None
    predictions = []
    for value in wave[:-1]:
        state = cell(value, state)
        predictions.append(state[0][:, :1])
    loss = nn.functional.smooth_l1_loss(torch.stack(predictions), wave[1:])
    loss.backward()
    print(loss.item())
    return loss


fitter.step(closure)
