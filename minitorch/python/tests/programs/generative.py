"""A variational autoencoder of small images, trained against a discriminator."""

import torch
import torch.nn.functional as F
from torch import nn

torch.manual_seed(2)
encoder = nn.Sequential(nn.Flatten(), nn.Linear(64, 8))
decoder = nn.Sequential(
    nn.Unflatten(1, (4, 1, 1)),
    nn.ConvTranspose2d(4, 4, 4, bias=False),
    nn.BatchNorm2d(4),
    nn.Tanh(),
    nn.PixelShuffle(2),
    nn.Sigmoid(),
)
critic = nn.Sequential(
    nn.Conv2d(1, 2, 4, 2, 1), nn.LeakyReLU(0.2, inplace=True), nn.Conv2d(2, 1, 4), nn.Flatten(0)
)
optimizer = torch.optim.Adam([*encoder.parameters(), *decoder.parameters()], 0.01, (0.5, 0.999))
critic_optimizer = torch.optim.Adam(critic.parameters(), 0.01)

for _step in range(10):
    real = torch.rand(6, 1, 1, 8).expand(6, 1, 8, 8)
    mean, log_variance = encoder(real).chunk(2, dim=1)
    fake = decoder(mean + torch.randn_like(mean) * (log_variance / 2).exp())

    critic.zero_grad()
    scores = critic(torch.cat([real, fake.detach()])).sigmoid()
    critic_loss = nn.BCELoss()(scores, (torch.arange(12) < 6).float())
    critic_loss.backward()
    critic_optimizer.step()

    optimizer.zero_grad()
    divergence = (mean**2 + log_variance.exp() - log_variance - 1).mean() / 2
    fooling = F.binary_cross_entropy_with_logits(critic(fake), torch.ones(6))
    loss = F.binary_cross_entropy(fake, real) + divergence + fooling
    loss.backward()
    optimizer.step()
    print(critic_loss.item(), loss.item())
