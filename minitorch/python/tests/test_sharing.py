"""Memory is shared with NumPy and PyTorch in both directions, with its strides."""

# mypy: disable-error-code="attr-defined, arg-type"

import gc
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
import torch
from operators.inputs import DTYPE_NAMES
from outcomes import name_of

import minitorch

DTYPES = [name_of(dtype) for dtype in DTYPE_NAMES if dtype != torch.bfloat16]
VIEWS: dict[str, Callable[[Any], Any]] = {
    "whole": lambda x: x,
    "transposed": lambda x: x.T,
    "with gaps": lambda x: x[1:, 1::2],
    "one element": lambda x: x[2, 3, ...],
}
HAS_GPU = torch.cuda.is_available() and minitorch.cuda.is_available()
NO_GPU = pytest.mark.skipif(not HAS_GPU, reason="it needs a GPU that both libraries can use")
DEVICES = ["cpu", pytest.param("cuda", marks=NO_GPU)]


def table(library: Any, dtype: str, device: str = "cpu") -> Any:
    return (library.arange(15, device=device).view(3, 5) * 7 % 11).to(getattr(library, dtype))


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("lender, borrower", [(torch, minitorch), (minitorch, torch)])
def test_with_pytorch(lender: Any, borrower: Any, view: str, device: str) -> None:
    for dtype in [*DTYPES, "bfloat16"]:
        source = VIEWS[view](table(lender, dtype, device))
        borrowed = borrower.from_dlpack(source)
        facts = [
            (str(x.dtype), str(x.device), x.stride(), x.data_ptr()) for x in (source, borrowed)
        ]
        assert facts[1] == facts[0]
        assert borrowed.tolist() == source.tolist()
        assert (borrowed * borrowed).tolist() == (source * source).tolist()
        borrowed.fill_(0)
        assert not any(source.flatten().tolist())


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize(
    "borrow", [minitorch.from_numpy, minitorch.from_dlpack, minitorch.as_tensor]
)
def test_from_numpy(borrow: Callable[[Any], Any], view: str) -> None:
    for dtype in DTYPES:
        source = VIEWS[view](table(torch, dtype).numpy())
        borrowed = borrow(source)
        assert borrowed.dtype is getattr(minitorch, dtype)
        assert borrowed.stride() == torch.from_numpy(source).stride()
        assert borrowed.tolist() == source.tolist()
        borrowed.fill_(0)
        assert not source.any()


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("borrow", [minitorch.Tensor.numpy, np.from_dlpack, np.asarray])
def test_to_numpy(borrow: Callable[[Any], Any], view: str) -> None:
    for dtype in DTYPES:
        source, expected = (VIEWS[view](table(library, dtype)) for library in (minitorch, torch))
        borrowed = borrow(source)
        assert (borrowed.dtype, borrowed.strides) == (np.dtype(dtype), expected.numpy().strides)
        assert borrowed.tolist() == expected.tolist()
        borrowed[...] = 0
        assert not any(source.flatten().tolist())


def test_empty_and_expanded_tensors_cross_too() -> None:
    assert minitorch.from_numpy(np.ones((2, 0))).numpy().shape == (2, 0)
    assert torch.from_dlpack(minitorch.from_dlpack(torch.ones(0, 3))).shape == (0, 3)
    expanded = minitorch.from_dlpack(torch.arange(3).expand(2, 3))
    assert expanded.stride() == torch.from_dlpack(expanded).stride() == (0, 1)


def test_an_array_lives_as_long_as_its_last_view() -> None:
    array = np.arange(6.0)
    watcher, tail = weakref.ref(array), minitorch.from_numpy(array)[4:]
    del array
    gc.collect()
    assert watcher() is not None and tail.tolist() == [4, 5]
    del tail
    assert watcher() is None


@pytest.mark.parametrize("borrow", [minitorch.Tensor.numpy, np.from_dlpack, torch.from_dlpack])
def test_lent_memory_outlives_the_tensor(borrow: Callable[[Any], Any]) -> None:
    borrowed = borrow(minitorch.arange(5000))
    # A freed block would be the first to be used again.
    minitorch.full([5000], -1)
    assert borrowed.tolist() == list(range(5000))


def test_two_imports_of_one_array_may_overlap() -> None:
    array, expected = np.arange(600.0), np.arange(600.0)
    minitorch.from_numpy(array[1:]).add_(minitorch.from_numpy(array[:-1]))
    expected[1:] += expected[:-1]
    assert array.tolist() == expected.tolist()


def test_a_gradient_may_overlap_the_total_that_it_is_added_to() -> None:
    array = np.arange(4097, dtype=np.float32)
    expected = array[1:] + array[:-1]
    w = minitorch.zeros(4096, requires_grad=True)
    w.grad = minitorch.from_numpy(array[1:])
    w.backward(minitorch.from_numpy(array[:-1]))
    assert w.grad.tolist() == expected.tolist()


def test_a_total_gradient_is_never_kept_in_a_borrowed_array() -> None:
    array = np.arange(3, dtype=np.float32)
    w = minitorch.zeros(3, requires_grad=True)
    y = w.view(3)
    y.register_hook(lambda _: minitorch.from_numpy(array))
    for _ in range(2):
        y.sum().backward(retain_graph=True)
    assert w.grad is not None
    assert (array.tolist(), w.grad.tolist()) == ([0, 1, 2], [0, 2, 4])


WRITES: dict[str, Callable[[Any, Any], Any]] = {
    "add_": lambda x, y: x.add_(y),
    "copy_": lambda x, y: x.copy_(y),
    "addcmul_": lambda x, y: x.addcmul_(y, y),
    "out": lambda x, y: minitorch.neg(y, out=x),
    "assign": lambda x, y: x.__setitem__(slice(None), y),
    "index_put_": lambda x, y: x.index_put_((y,), y, accumulate=True),
    "scatter_": lambda x, y: x.scatter_(0, y, y),
}


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("write", WRITES)
def test_memory_that_comes_back_overlaps_its_tensor(write: str, device: str) -> None:
    x = minitorch.arange(1031, device=device) * 7 % 1030
    expected = x.clone()
    WRITES[write](expected[1:], x[:-1].clone())
    WRITES[write](x[1:], minitorch.from_dlpack(x.__dlpack__())[:-1])
    assert x.tolist() == expected.tolist()


@pytest.mark.parametrize(
    "array, reason",
    [
        (np.frombuffer(bytes(range(8)), np.uint8), "read-only"),
        (np.frombuffer(bytearray(range(9)), np.int32, offset=1), "misaligned"),
    ],
)
def test_what_cannot_be_shared_is_copied_with_a_warning(array: Any, reason: str) -> None:
    before = array.tolist()
    with pytest.warns(UserWarning, match=reason):
        copy = minitorch.from_numpy(array)
    assert copy.tolist() == before
    copy.zero_()
    assert array.tolist() == before
    with pytest.raises(BufferError, match=reason):
        minitorch.from_dlpack(array, copy=False)


@pytest.mark.parametrize(
    "call, kind, word",
    [
        (lambda: minitorch.from_numpy(np.arange(3)[::-1]), ValueError, "negative stride"),
        (lambda: minitorch.from_numpy(np.ones(3, ">f4")), ValueError, "byte order"),
        (lambda: minitorch.from_numpy(np.ones(3, "uint32")), TypeError, "uint32"),
        (lambda: minitorch.from_numpy(np.ones(3, "datetime64[s]")), TypeError, "datetime64"),
        (lambda: minitorch.from_dlpack(torch.ones(3, dtype=torch.uint16)), TypeError, "uint16"),
        (lambda: minitorch.from_dlpack([1, 2]), TypeError, "list"),
        (lambda: torch.from_dlpack(minitorch.ones(3, requires_grad=True)), BufferError, "detach"),
        (lambda: minitorch.ones(3, device="meta").numpy(), TypeError, "meta"),
        (lambda: minitorch.ones(3).add(torch.ones(3)), TypeError, r"torch\.Tensor"),
    ],
)
def test_refusals_name_their_cause(
    call: Callable[[], Any], kind: type[Exception], word: str
) -> None:
    with pytest.raises(kind, match=word):
        call()


def test_an_out_that_outgrows_its_memory_does_not_leave_its_views_behind() -> None:
    memory = minitorch.zeros(3)
    view = memory[1:]
    for out in (memory, view, memory[:0]):
        with pytest.raises(RuntimeError, match="shares its memory"):
            minitorch.neg(minitorch.arange(5.0), out=out)
    assert (memory.tolist(), view.tolist()) == ([0, 0, 0], [0, 0])
