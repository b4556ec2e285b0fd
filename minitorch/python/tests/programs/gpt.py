"""A compiled block of attention learns to repeat its input, and resumes from a checkpoint."""

import torch
from torch import nn
from torch.distributed import init_process_group  # noqa: F401
from torch.nn import functional as F
from torch.nn.parallel import DistributedDataParallel  # noqa: F401


class Model(nn.Module):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(9, 8)
        self.position = nn.Parameter(torch.randn(6, 8))
        self.attention = nn.Linear(8, 24, bias=False)
        self.head = nn.Sequential(nn.LayerNorm(8), nn.GELU(), nn.Dropout(0.1), nn.Linear(8, 9))

    def forward(self, tokens):
        x = self.embedding(tokens) + self.position
        heads = self.attention(x).unflatten(-1, (3, 2, 4)).permute(2, 0, 3, 1, 4)
        mixed = F.scaled_dot_product_attention(*heads.unbind(), is_causal=True)
        logits = self.head(x + mixed.transpose(1, 2).flatten(2))
        return F.cross_entropy(logits.flatten(0, 1), tokens.flatten())


torch.manual_seed(4)
torch.backends.cuda.matmul.allow_tf32 = True
for run in range(2):
    # This back end spares PyTorch a C++ compiler, and leaves its random numbers as they are.
    model = torch.compile(Model(), backend="eager")
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.05)
    scaler = torch.amp.GradScaler("cpu")
    if run > 0:
        saved = torch.load("run.pt", map_location="cpu")
        model.load_state_dict(saved["model"])
        optimizer.load_state_dict(saved["optimizer"])
    for _step in range(4):
        loss = model.train()(torch.randint(9, (4, 6)))
        scaler.scale(loss).backward()
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad(set_to_none=True)
        with torch.no_grad():
            print(loss.item(), model.eval()(torch.randint(9, (4, 6))).item())
    torch.save({"model": model.state_dict(), "optimizer": optimizer.state_dict()}, "run.pt")
