"""`python -m minitorch`, and the modules that programs only import or ask."""

import collections
import http.server
import importlib
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest
import torch
from both import agree
from running import MINITORCH, PYTORCH, run

import minitorch
import minitorch.nn.modules
from minitorch.utils.tensorboard import SummaryWriter

SCRIPT = """
import os, sys, neighbour
print(__name__, __file__, sys.argv, neighbour.__name__, os.getcwd() in sys.path[:2])
sys.exit(3)
"""


def test_a_script_sees_what_python_would_show_it(tmp_path: Path) -> None:
    (tmp_path / "src").mkdir()
    (tmp_path / "src/train.py").write_text(SCRIPT)
    (tmp_path / "src/neighbour.py").write_text("")
    for arguments, folder in [(["src/train.py"], tmp_path), (["-m", "train"], tmp_path / "src")]:
        theirs, ours = (
            run(it, *arguments, "-h", "a b", folder=folder, status=3).stdout.rsplit(" ", 1)[0]
            for it in (PYTORCH, MINITORCH)
        )
        assert ours == theirs


def test_a_traceback_begins_in_the_script(tmp_path: Path) -> None:
    (script := tmp_path / "train.py").write_text("1 / 0\n")
    assert run(MINITORCH, script, status=1).stderr == run(PYTORCH, script, status=1).stderr
    assert "There is no script" in run(MINITORCH, tmp_path / "absent.py", status=2).stderr


EVERYWHERE = """
import subprocess, sys
import torch, torch.backends.cudnn as cudnn, torch.utils.data.dataloader
from torch.autograd.gradcheck import gradcheck
from torch.nn.modules.linear import Linear
import minitorch

class Names(torch.utils.data.Dataset):
    def __getitem__(self, index):
        return torch.__name__
    def __len__(self):
        return 1

if __name__ == "__main__":
    assert torch is minitorch and cudnn is minitorch.backends.cudnn
    assert Linear is minitorch.nn.Linear and gradcheck is torch.autograd.gradcheck
    assert torch.__version__ >= "2.9" and torch.__version__ < (3,)
    for name in [name for name in sys.modules if name.startswith("torch.")]:
        assert sys.modules[name] is sys.modules["mini" + name]
    for method in ("fork", "spawn", "forkserver"):
        loader = torch.utils.data.DataLoader(
            Names(), None, num_workers=1, multiprocessing_context=method
        )
        print(*loader, flush=True)
    subprocess.run([sys.executable, "-c", "import torch.nn; print(torch.__name__)"], check=True)
"""


def test_torch_is_minitorch_in_every_process(tmp_path: Path) -> None:
    (script := tmp_path / "train.py").write_text(EVERYWHERE)
    assert run(MINITORCH, script).stdout.split() == ["minitorch"] * 4


LACKING = """
import contextlib, importlib, importlib.util, typing
import torch

# A question gets the true answer.
assert not hasattr(torch, "package") and getattr(torch.nn, "SyncBatchNorm", None) is None
assert importlib.util.find_spec("torch.package") is None and importlib.util.find_spec("torch.hub")
def asks():
    try:
        import torch.package
    except ImportError:
        yield "module"
    try:
        from torch.nn import SyncBatchNorm
    except ImportError:
        yield "name"
    import torch
    try:
        torch.float8_e5m2
    except AttributeError:
        yield "attribute"
    with contextlib.suppress(ImportError):
        from torch.ao.quantization import QuantStub
        yield "wrong"
assert [*asks()] == ["module", "name", "attribute"]

# Whatever else names it goes on until it is used.
import torch.package, torch.cuda.nccl
from torch.ao.quantization import QuantStub
from torch.distributed import init_process_group
from torch.nn import SyncBatchNorm
class Mine(torch.fx.Tracer):
    nodes: typing.Optional[torch.fx.Node] | None = None
assert torch.ones(1).dtype != torch.float8_e5m2
assert not isinstance(torch.nn.ReLU(), SyncBatchNorm) and not hasattr(torch.package, "PackageExporter")
for use in [
    lambda: torch.package.PackageExporter(),
    lambda: torch.cuda.nccl.version(),
    QuantStub,
    init_process_group,
    Mine,
    lambda: 1 if torch.has_lapack else 2,
    lambda: setattr(torch.package, "switch", True),
]:
    try:
        use()
    except NotImplementedError as error:
        print(str(error).split("`")[1])
"""


def test_what_we_lack_is_an_error_where_it_is_used() -> None:
    assert run(MINITORCH, "-c", LACKING).stdout.split() == [
        "torch.package.PackageExporter",
        "torch.cuda.nccl.version",
        "torch.ao.quantization.QuantStub",
        "torch.distributed.init_process_group",
        "torch.fx.Tracer",
        "torch.has_lapack",
        "torch.package.switch",
    ]


def test_each_layer_has_its_long_name() -> None:
    for name, layer in minitorch.nn.modules.LAYERS.items():
        if hasattr(torch.nn, name):
            file = importlib.import_module("mini" + getattr(torch.nn, name).__module__)
            assert getattr(file, name) is layer


def test_a_class_is_also_in_the_file_of_its_name() -> None:
    for name in ["optim.sgd.SGD", "distributions.normal.Normal", "amp.grad_scaler.GradScaler"]:
        package, file, cls = name.split(".")
        found = getattr(importlib.import_module(f"minitorch.{package}.{file}"), cls)
        assert found is getattr(getattr(minitorch, package), cls)


def test_marks_and_wrappers_change_no_result() -> None:
    def program(torch: Any) -> Any:
        model = torch.nn.DataParallel(torch.nn.Linear(2, 3), device_ids=[0])
        state = model.state_dict()
        torch.nn.modules.utils.consume_prefix_in_state_dict_if_present(state, "module.")
        marked = torch.jit.unused(torch.jit.ignore(drop=False)(lambda x: x + 1))
        asked = [torch.jit.is_scripting(), torch.distributed.is_initialized()]
        pair = torch.nn.modules.utils._pair
        return marked(model(torch.ones(1, 2))), state, state._metadata, asked, pair(1), pair([2, 3])

    agree(program)


def test_trees() -> None:
    point = collections.namedtuple("point", ["x", "y"])

    def program(torch: Any) -> Any:
        pytree = importlib.import_module(f"{torch.__name__}.utils._pytree")
        tree = {"b": [1, (2, point(3, "four"))], "a": collections.OrderedDict(c=5)}
        return pytree.tree_leaves(tree), repr(pytree.tree_map(lambda it: it * 2, tree))

    agree(program)


def test_events_for_tensorboard(tmp_path: Path) -> None:
    with SummaryWriter(tmp_path) as writer:
        writer.add_scalar("loss", minitorch.tensor(0.5), 300, walltime=2.0)
        writer.add_text("note", "hi", 1, walltime=2.0)
    (file,) = tmp_path.iterdir()
    # PyTorch's writer, which needs the package `tensorboard`, gave these bytes for the same calls.
    expected = bytes.fromhex(
        "1b000000000000001a0d9e1309000000000000004010ac022a0d0a0b0a046c6f7373150000003fdfc52b603a00"
        "0000000000001295eae209000000000000004010012a2d0a2b0a116e6f74652f746578745f73756d6d61727942"
        "0c0807120412020801420268694a080a060a0474657874ebe78405"
    )
    assert file.read_bytes().endswith(expected)


@pytest.fixture
def server(tmp_path: Path) -> Iterator[str]:
    def handler(*args: Any) -> http.server.BaseHTTPRequestHandler:
        return http.server.SimpleHTTPRequestHandler(*args, directory=tmp_path)

    with http.server.HTTPServer(("127.0.0.1", 0), handler) as running:
        threading.Thread(target=running.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{running.server_port}"
        running.shutdown()


def test_published_weights_are_downloaded_once_and_checked(
    server: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("TORCH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    assert minitorch.hub.get_dir() == torch.hub.get_dir()
    minitorch.save({"w": minitorch.arange(3)}, published := tmp_path / "net-00000000.pth")
    url = f"{server}/{published.name}"
    with pytest.raises(RuntimeError, match="begin with 00000000"):
        minitorch.hub.load_state_dict_from_url(url, check_hash=True)
    assert not [*(tmp_path / "home/hub/checkpoints").iterdir()]
    minitorch.hub.load_state_dict_from_url(url)
    published.unlink()
    agree(lambda torch: torch.hub.load_state_dict_from_url(url))
