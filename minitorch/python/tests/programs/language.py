"""A recurrent and a Transformer layer learn to count. The whole module is saved, and then sampled."""

import torch
import torch.onnx
from torch import nn


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(7, 8)
        self.lstm = nn.LSTM(8, 8, num_layers=2, dropout=0.2)
        self.layer = nn.TransformerEncoderLayer(8, 2, dim_feedforward=8)
        self.decoder = nn.Linear(8, 7)
        self.decoder.weight = self.embedding.weight

    def forward(self, tokens):
        hidden, _ = self.lstm(self.embedding(tokens))
        mask = torch.ones(len(tokens), len(tokens)).tril().log()
        return self.decoder(self.layer(hidden, mask)).log_softmax(-1)


torch.manual_seed(3)
model = Model()
for _step in range(10):
    tokens = (torch.randint(7, (4,)) + torch.arange(6)[:, None]) % 7
    model.zero_grad()
    loss = nn.NLLLoss()(model(tokens[:-1]).flatten(0, 1), tokens[1:].flatten())
    loss.backward()
    nn.utils.clip_grad_norm_(model.parameters(), 0.25)
    for parameter in model.parameters():
        parameter.data.add_(parameter.grad, alpha=-1)
    print(loss.item())

with open("model.pt", "wb") as file:
    torch.save(model, file)
classes = {type(module) for module in model.modules()}
with (
    open("model.pt", "rb") as file,
    torch.serialization.safe_globals([*classes, nn.functional.relu]),
):
    model = torch.load(file).eval()
model.lstm.flatten_parameters()
tokens = torch.zeros(1, 1, dtype=torch.long)
with torch.no_grad():
    for _step in range(8):
        tokens = torch.cat([tokens, torch.multinomial(model(tokens)[-1].exp(), 1)])
print(*tokens.flatten().tolist())
