"""Each library reads the other's files, and `load` refuses one that is damaged or holds code."""

import argparse
import collections
import io
import os
import pickle
import struct
import tarfile
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import torch
from both import agree, both_refuse

import minitorch

DTYPES = "bool uint8 int8 short int long half bfloat16 float double cfloat cdouble"


def everything(torch: Any) -> Any:
    x = torch.arange(12.0).view(3, 4)
    marked = torch.ones(2, requires_grad=True)
    marked.unit = "m"
    return {
        "dtypes": [x.to(getattr(torch, name)) for name in DTYPES.split()],
        "views": [x, x.t(), x[1:, ::2], x[2, 3], x[:0], x[0].expand(2, 4), torch.empty(0)],
        "conjugate": (x * 1j).conj(),
        "state": torch.nn.Linear(2, 3).state_dict(keep_vars=True),
        "marked": marked,
        "meta": torch.empty(2, 3, device="meta").t(),
        "named": [torch.Size([2]), torch.device("cpu"), torch.float16, torch.strided],
        (1, "key"): [
            None,
            True,
            -(2**70),
            0.5,
            1j,
            "é",
            b"\xff",
            {1, 2},
            collections.Counter("aa"),
        ],
    }


def facts(loaded: Any) -> Any:
    views = loaded["views"]
    views[0].add_(1)
    layouts = [(it.stride(), it.storage_offset()) for it in views]
    classes = [type(it).__name__ for it in loaded["state"].values()]
    named = repr(loaded.pop("named"))
    return loaded, layouts, classes, named, loaded["marked"].unit, loaded["state"]._metadata


def saved(library: Any, obj: object, **options: Any) -> bytes:
    library.save(obj, file := io.BytesIO(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("writer", "options"),
    [
        (minitorch, {}),
        (torch, {}),
        (torch, {"_use_new_zipfile_serialization": False}),
    ],
)
@pytest.mark.parametrize("weights_only", [True, False])
def test_both_read_what_either_wrote(writer: Any, options: Any, weights_only: bool) -> None:
    data = saved(writer, everything(writer), **options)
    agree(lambda it: facts(it.load(io.BytesIO(data), weights_only=weights_only)))
    agree(
        lambda it: (
            it.load(io.BytesIO(data))["dtypes"] if it is minitorch else everything(it)["dtypes"]
        )
    )


@pytest.mark.parametrize("protocol", [3, 4, 5])
def test_later_protocols(protocol: int) -> None:
    for writer in (torch, minitorch):
        data = saved(writer, everything(writer), pickle_protocol=protocol)
        agree(lambda it, data=data: facts(it.load(io.BytesIO(data), weights_only=it is minitorch)))  # type: ignore[misc]


def test_pytorch_can_map_our_file(tmp_path: Path) -> None:
    z = minitorch.tensor([1 + 2j, 3j])
    minitorch.save([minitorch.ones(3).byte(), z, z.imag], path := tmp_path / "a.pt")
    loaded = torch.load(path, mmap=True)
    assert [it.tolist() for it in loaded] == [[1, 1, 1], [1 + 2j, 3j], [2, 3]]
    assert loaded[1].data_ptr() % 64 == 0 and loaded[2].data_ptr() == loaded[1].data_ptr() + 4


@pytest.mark.parametrize("writer", [torch, minitorch])
def test_a_whole_module(writer: Any) -> None:
    nn = writer.nn
    conv = nn.Conv2d(1, 2, 3, padding=(1, 0), padding_mode="reflect")
    layers = [conv, nn.BatchNorm2d(2), nn.ZeroPad2d(1), nn.ReLU(), nn.Flatten(), nn.Linear(48, 3)]
    data = saved(writer, nn.Sequential(*layers, nn.Dropout()))

    def program(torch: Any) -> Any:
        nn = torch.nn
        names = "Sequential Conv2d BatchNorm2d ZeroPad2d ReLU Flatten Dropout"
        classes = [getattr(nn, name) for name in names.split()]
        with torch.serialization.safe_globals([*classes, nn.modules.linear.Linear]):
            checked = torch.load(io.BytesIO(data))
        trusted = torch.load(io.BytesIO(data), weights_only=False)
        x = torch.rand(2, 1, 4, 4)
        return checked(x), trusted.eval()(x), trusted.state_dict(), repr(checked)

    agree(program)
    both_refuse(lambda it: it.load(io.BytesIO(data)), "torch.nn.modules.container.Sequential")


def test_arrays_of_numbers_and_trusted_classes() -> None:
    arrays = [np.arange(6.0).reshape(2, 3).T, np.arange(3, dtype=">i2"), np.float32(0.5)]
    data = saved(torch, [argparse.Namespace(rate=0.1), *arrays])
    with minitorch.serialization.safe_globals([argparse.Namespace]):
        options, *loaded = minitorch.load(io.BytesIO(data))
    assert options.rate == 0.1 and minitorch.serialization.get_safe_globals() == []
    assert [it.tolist() for it in loaded] == [it.tolist() for it in arrays]
    with pytest.raises(pickle.UnpicklingError, match="other than numbers"):
        minitorch.load(io.BytesIO(saved(torch, np.array([None]))))


def rezipped(data: bytes, name: str, change: Any, compression: int = zipfile.ZIP_STORED) -> bytes:
    source = zipfile.ZipFile(io.BytesIO(data))
    with zipfile.ZipFile(file := io.BytesIO(), "w", compression) as archive:
        for entry in source.namelist():
            content = source.read(entry)
            archive.writestr(entry, change(content) if entry.endswith(name) else content)
    return file.getvalue()


def test_map_location() -> None:
    on_gpu = rezipped(
        saved(torch, torch.ones(2)),
        "data.pkl",
        lambda it: it.replace(b"\3\0\0\0cpu", b"\7\0\0\0cuda:99"),
    )
    for place in ["cpu", {"cuda:99": "cpu"}, lambda storage, location: storage, "meta"]:
        agree(lambda it, place=place: it.load(io.BytesIO(on_gpu), place))  # type: ignore[misc]
    both_refuse(lambda it: it.load(io.BytesIO(on_gpu)), "cuda:99", "map_location")


def test_the_first_format(tmp_path: Path) -> None:
    def dumps(obj: object) -> bytes:
        return pickle.dumps(obj, 2)

    members = {
        "storages": dumps(1)
        + dumps((1, "cpu", torch.FloatStorage))
        + struct.pack("<q6f", 6, *range(6))
        + dumps([]),
        "tensors": dumps(1)
        + dumps((2, 1, torch.FloatTensor))
        + struct.pack("<ii5q", 2, 0, 2, 2, 1, 2, 1),
        # A dict, whose one value has the persistent id "2".
        "pickle": b"\x80\2}U\1wU\0012Qs.",
    }
    with tarfile.open(path := tmp_path / "old.pth", "w", format=tarfile.PAX_FORMAT) as archive:
        for name, content in members.items():
            (entry := tarfile.TarInfo(name)).size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    agree(lambda it: it.load(path, weights_only=it is minitorch))


@pytest.mark.parametrize("is_zip", [True, False])
def test_code_is_refused_and_not_run(is_zip: bool, tmp_path: Path) -> None:
    class MakesAFolder:
        def __reduce__(self) -> Any:
            return os.mkdir, (str(tmp_path / "ran"),)

    data = saved(torch, {"w": MakesAFolder()}, _use_new_zipfile_serialization=is_zip)
    both_refuse(lambda it: it.load(io.BytesIO(data)), "mkdir", "weights_only=False")
    assert not (tmp_path / "ran").exists()
    minitorch.load(io.BytesIO(data), weights_only=False)
    assert (tmp_path / "ran").exists()


@pytest.mark.parametrize("is_zip", [True, False])
def test_a_file_that_is_cut_anywhere_is_refused(is_zip: bool) -> None:
    data = saved(torch, {"w": torch.ones(9)}, _use_new_zipfile_serialization=is_zip)
    for length in range(4, len(data)):
        with pytest.raises((RuntimeError, pickle.UnpicklingError), match="truncated"):
            minitorch.load(io.BytesIO(data[:length]))


NINE = saved(torch, torch.ones(9))
OLD_NINE = saved(torch, torch.ones(9), _use_new_zipfile_serialization=False)
TERA = pickle.dumps(10**12, 2)[2:-1]


def holding(instructions: bytes) -> bytes:
    return rezipped(NINE, "data.pkl", lambda _: b"\x80\2" + instructions + b".")


BAD_FILES = {
    "empty": b"",
    "not a file of weights": b"version https://git-lfs.github.com/spec/v1\n",
    "plain pickle": pickle.dumps({"w": 1}),
    "CRC": NINE.replace(struct.pack("<f", 1), struct.pack("<f", 2), 1),
    "would unpack to": rezipped(NINE, "data/0", lambda _: bytes(2**25), zipfile.ZIP_DEFLATED),
    "in place of 4000000000000": rezipped(NINE, "data.pkl", lambda it: it.replace(b"K\t", TERA, 1)),
    "needs 4000000000000 bytes": OLD_NINE.replace(b"K\tN", TERA + b"N"),
    "storage": rezipped(NINE, "data.pkl", lambda it: it.replace(b"K\t\x85", b"K\n\x85")),
    "in place of bytes": holding(b"cbuiltins\nbytearray\n" + TERA + b"\x85R"),
    "expected 1000000000000 bytes": holding(b"\x8e" + struct.pack("<Q", 10**12)),
    "a key has more than": holding(b"})" + b"q\0h\0\x86" * 100 + b"Ns"),
    "attributes of a `function`": holding(b"ctorch._utils\n_rebuild_tensor\n}b"),
    "calls a `type`": holding(b"ctorch\nTensor\n" + TERA + b"\x85R"),
    "instruction INST": holding(b"(ios\ngetcwd\n"),
}


@pytest.mark.parametrize("cause", BAD_FILES)
def test_a_bad_file_is_refused_with_the_cause(cause: str) -> None:
    with pytest.raises((RuntimeError, EOFError, pickle.UnpicklingError), match=cause):
        minitorch.load(io.BytesIO(BAD_FILES[cause]))
