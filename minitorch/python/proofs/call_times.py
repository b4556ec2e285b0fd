"""Times small calls from Python in both libraries, in one process, and prints a Markdown table.

    python minitorch/python/proofs/call_times.py [DEVICE]

Install the package with `pip` first: `run.py` builds it without optimisation.
"""

import statistics
import sys
import time
import timeit
from typing import Any

import torch

import minitorch

ROUNDS, SECONDS_EACH = 15, 0.01
# A library's idle threads spin before they sleep, and would take a core from the other's turn.
SECONDS_BETWEEN = 0.05
SETUP = """
torch.manual_seed(0)
a, b, w, m = (torch.rand(size).to(device) for size in (4, 4, 4, (4, 4)))
w.requires_grad_()
images, labels = torch.rand(128, 784).to(device), torch.arange(128, device=device) % 10
nn = torch.nn
model = nn.Sequential(nn.Linear(784, 256), nn.ReLU(), nn.Linear(256, 10)).to(device)
optimizer = torch.optim.SGD(model.parameters(), lr=0.01)

def training_step():
    optimizer.zero_grad()
    loss = nn.functional.cross_entropy(model(images), labels)
    loss.backward()
    optimizer.step()
    return loss
"""
CALLS = [
    "a + b",
    "torch.add(a, b)",
    "a.add(b)",
    "a * 2",
    "a < b",
    "m.sum(dim=1)",
    "m @ m",
    "m[1]",
    "m.view(2, 8)",
    "m.shape",
    "a[0].item()",
    "torch.autograd.grad((w * a).sum(), w)[0]",
    "training_step()",
]


def seconds(call: str, names: dict[str, Any], count: int) -> float:
    """Returns the time of one of `count` calls, with the work that they leave queued on a GPU."""
    wait = names["torch"].cuda.synchronize if names["device"] != "cpu" else lambda: None
    time.sleep(SECONDS_BETWEEN)
    # These calls wake the library's own threads, and fill the caches again.
    timeit.timeit(call, globals=names, number=count)
    wait()
    spent = timeit.timeit(call, globals=names, number=count)
    return (spent + timeit.timeit(wait, number=1)) / count


def main(device: str = "cpu") -> None:
    both: list[dict[str, Any]] = [{"torch": it, "device": device} for it in (minitorch, torch)]
    for names in both:
        exec(SETUP, names)
    print("| Call | minitorch, µs | PyTorch, µs | Times as fast | Over the rounds |")
    print("|---|--:|--:|--:|--:|")
    for call in CALLS:
        results = [eval(call, names) for names in both]
        got, expected = (torch.tensor(x.tolist() if hasattr(x, "tolist") else x) for x in results)
        torch.testing.assert_close(got, expected, rtol=1e-4, atol=1e-5)
        count = max(round(SECONDS_EACH / seconds(call, both[1], 20)), 5)
        rounds = [[seconds(call, names, count) for names in both] for _ in range(ROUNDS + 1)][1:]
        ours, theirs = (1e6 * statistics.median(times) for times in zip(*rounds, strict=True))
        ratios = [b / a for a, b in rounds]
        spread = f"{min(ratios):.1f} to {max(ratios):.1f}"
        print(
            f"| `{call}` | {ours:.2f} | {theirs:.2f} | {theirs / ours:.1f} | {spread} |", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
