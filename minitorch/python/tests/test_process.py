"""What only a whole process shows: threads, forks, exits, and a Python with no other package."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

RUN = Path(__file__).parents[1] / "run.py"
# Under `run.py` the package is not installed, and a child must be started in the same way.
PYTHON = [sys.executable, *[str(RUN)] * ("MINITORCH_EXTENSION" in os.environ)]


def output_of(code: str, **environment: str) -> str:
    command = [*PYTHON, "-c", f"import minitorch as torch\n{code}"]
    done = subprocess.run(
        command,
        capture_output=True,
        text=True,
        timeout=120,
        env=os.environ | environment,
        check=False,
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def test_it_imports_neither_numpy_nor_pytorch() -> None:
    code = """
import sys, minitorch.nn, minitorch.optim, minitorch.library, minitorch.testing, minitorch.utils.data
print(torch.tensor([1, 2]).sum().item(), {"numpy", "torch"} & sys.modules.keys())
"""
    assert output_of(code) == "3 set()"


def test_threads_share_tensors_and_keep_their_own_grad_mode() -> None:
    code = """
from concurrent.futures import ThreadPoolExecutor
total, w = torch.zeros(1000), torch.ones(1000, requires_grad=True)
w.register_hook(lambda gradient: gradient * 2)
def work(number):
    for _ in range(25):
        total.add_(1)
        (w * number).sum().backward()
with torch.no_grad(), ThreadPoolExecutor(4) as pool:
    list(pool.map(work, range(4)))
print({*total.tolist()}, {*w.grad.tolist()})
"""
    assert output_of(code) == f"{{100.0}} {{{2.0 * 25 * (0 + 1 + 2 + 3)}}}"


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system cannot fork")
def test_a_forked_child_can_compute() -> None:
    code = """
import os, signal, warnings
warnings.simplefilter("ignore")
x = torch.ones(300_000) * 2
if os.fork() == 0:
    signal.alarm(60)
    torch.set_num_threads(2)
    print((x + x)[-1].item(), flush=True)
    os._exit(0)
os.wait()
"""
    assert output_of(code, RAYON_NUM_THREADS="2") == "4.0"


def test_a_hook_may_remove_another_as_it_is_collected() -> None:
    code = """
x = torch.ones(2, requires_grad=True)
scaling = x.register_hook(lambda gradient: gradient * 10)
class Remover:
    def __call__(self, gradient):
        return None
    def __del__(self):
        scaling.remove()
x.register_hook(Remover()).remove()
(x * 3).sum().backward()
print(x.grad.tolist())
"""
    assert output_of(code) == "[3.0, 3.0]"


def test_it_exits_cleanly_while_a_thread_computes() -> None:
    code = """
import threading, time
def spin():
    while True:
        torch.ones(2000).exp()
threading.Thread(target=spin, daemon=True).start()
time.sleep(0.1)
print("done")
"""
    assert output_of(code) == "done"


def test_a_long_graph_needs_no_long_stack() -> None:
    code = """
y = x = torch.ones((), requires_grad=True)
for _ in range(20_000):
    y = y + x
y.backward(retain_graph=True)
del y
print(x.grad.item())
"""
    assert output_of(code) == "20001.0"


def test_the_collector_may_run_while_a_tensor_is_being_made() -> None:
    code = """
import gc
gc.set_threshold(1)
x = torch.ones(300, 2, requires_grad=True)
rows = [*x.unbind(), *(torch.nn.Parameter(row) for row in x.detach())]
torch.stack(rows).sum().backward()
print(x.grad.sum().item())
"""
    assert output_of(code) == "600.0"


def test_without_a_gpu_it_says_why() -> None:
    code = """
try:
    torch.ones(2).cuda()
except RuntimeError as error:
    print(torch.cuda.is_available(), "MINITORCH_CUDA=sim" in str(error))
"""
    assert output_of(code, MINITORCH_CUDA="gpu", CUDA_VISIBLE_DEVICES="") == "False True"


def test_cuda_with_no_device_means_the_current_gpu() -> None:
    code = "print(torch.ones(2).cuda(None).device)"
    assert output_of(code, MINITORCH_CUDA="sim") == "cuda:0"


def test_the_simulator_stands_in_for_a_gpu() -> None:
    code = """
x = torch.tensor([1.0, -2.0, 3.0], device="cuda", requires_grad=True)
(x * x).sum().backward()
with torch.cuda.device(1):
    other = torch.ones(1, device="cuda")
# The number overflows a half, and the sum does not.
assert (torch.full((2,), -60000.0, device="cuda").half() + 70000.0).tolist() == [10000, 10000]
torch.cuda.synchronize()
print(x.grad, other.device, torch.cuda.current_device())
"""
    assert (
        output_of(code, MINITORCH_CUDA="sim") == "tensor([ 2., -4.,  6.], device='cuda:0') cuda:1 0"
    )
