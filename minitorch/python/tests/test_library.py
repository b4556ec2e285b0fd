"""Custom operators and `infer_schema` against PyTorch's."""

import typing
from collections.abc import Sequence
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch


def function(torch: Any, signature: str, header: str = "") -> Any:
    names = {"torch": torch, "Tensor": torch.Tensor, "typing": typing, "Sequence": Sequence}
    exec(f"{header}\ndef f{signature}: ...", names)
    return names["f"]


@pytest.mark.parametrize("header", ["", "from __future__ import annotations"])
@pytest.mark.parametrize(
    ("signature", "mutates_args"),
    [
        ("(x: Tensor) -> Tensor", ()),
        ("(x: Tensor, n: int = -3, eps: float = 1e-5, on: bool = True) -> list[Tensor]", ()),
        ("(x: Tensor | None, *, mode: str = 'a b', out: Tensor) -> None", ["out"]),
        ("(n: int, xs: list[Tensor], y: typing.Optional[Tensor] = None) -> None", "unknown"),
        ("(a: Sequence[int], b: typing.List[float] | None, c: list[Tensor | None]) -> int", ()),
        ("(x: int | float | bool, to: torch.dtype = torch.int32) -> tuple[Tensor, bool]", ()),
        ("(on: torch.device = torch.device('cuda:1')) -> tuple[Tensor]", ()),
    ],
)
def test_infer_schema(signature: str, mutates_args: Any, header: str) -> None:
    def program(torch: Any) -> Any:
        f, infer = function(torch, signature, header), torch.library.infer_schema
        return [infer(f, mutates_args=mutates_args, op_name=name) for name in (None, "f")]

    agree(program)


@pytest.mark.parametrize(
    ("signature", "mutates_args", "word"),
    [
        ("(x) -> Tensor", (), "`x`"),
        ("(x: Tensor)", (), "result"),
        ("(*xs: Tensor) -> Tensor", (), "`xs`"),
        ("(x: tuple[int, int]) -> Tensor", (), "tuple"),
        ("(x: list[list[int]]) -> Tensor", (), "unsupported"),
        ("(x: list[int] = [1]) -> Tensor", (), "default"),
        ("(x: Tensor) -> str", (), "str"),
        ("(x: 'Missing') -> Tensor", (), "module scope"),
        ("(x: Tensor, n: int) -> None", ["n"], "'n'"),
        ("(x: Tensor) -> None", "x", "unknown"),
    ],
)
def test_infer_schema_refuses(signature: str, mutates_args: Any, word: str) -> None:
    both_refuse(
        lambda it: it.library.infer_schema(function(it, signature), mutates_args=mutates_args), word
    )


def test_kernel_fake_and_derivative() -> None:
    def program(torch: Any) -> Any:
        seen = []

        @torch.library.custom_op("tests::wave", mutates_args=())  # type: ignore[untyped-decorator]
        def wave(x: torch.Tensor, y: torch.Tensor, k: float = 2.0, *, n: int = 1) -> torch.Tensor:
            return (k * x).sin() * y * n

        def setup_context(ctx: Any, inputs: Any, keyword_only_inputs: Any, output: Any) -> None:
            ctx.k, ctx.n = inputs[2], keyword_only_inputs["n"]
            ctx.save_for_backward(inputs[0], inputs[1], output)

        def backward(ctx: Any, grad: Any) -> Any:
            x, y, output = ctx.saved_tensors
            seen.append(ctx.needs_input_grad[:2])
            return grad * ctx.k * (ctx.k * x).cos() * y * ctx.n, grad * output / y, None

        wave.register_autograd(backward, setup_context=setup_context)
        torch.library.register_fake("tests::wave")(lambda x, *_, **__: torch.empty_like(x))
        x, y = torch.randn(3, 5, requires_grad=True), torch.rand(3, 5) + 1
        result = wave(x, y, n=3) + torch.ops.tests.wave(y, x, 0.5)
        result.sum().backward()
        return result, x.grad, seen, wave(y.to("meta"), y.to("meta")), repr(wave)

    agree(program)


def test_a_star_in_a_mark_or_a_default_begins_no_keywords() -> None:
    def program(torch: Any) -> Any:
        schema = "(Tensor(a -> *) x, str sign='*', *, int n=1) -> Tensor(a)[]"

        @torch.library.custom_op("tests::starred", mutates_args=(), schema=schema)  # type: ignore[untyped-decorator]
        def starred(x: Any, sign: str = "*", *, n: int = 1) -> Any:
            return [x * n * len(sign)]

        return starred(torch.arange(3.0), "**", n=3)[0]

    agree(program)


def test_lists_and_several_results() -> None:
    def program(torch: Any) -> Any:
        def ends(xs: list[torch.Tensor], sizes: list[int]) -> tuple[torch.Tensor, torch.Tensor]:
            return xs[0] * sizes[0], xs[1] * sizes[1]

        op = torch.library.custom_op("tests::ends", ends, mutates_args=())
        op.register_autograd(lambda ctx, first, second: ([first * 2, second * 3], None))
        xs = [torch.randn(size, requires_grad=True) for size in (3, 5)]
        first, second = op(xs, [2, 3])
        (first.sin().sum() + second.cos().sum()).backward()
        return first, second, [it.grad for it in xs]

    agree(program)


def test_writing_to_an_argument_and_defining_again() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(5)
        for step in (1.0, 10.0):

            def bump(x: torch.Tensor, step: float = 0.0) -> None:
                x.add_(step)

            op = torch.library.custom_op("tests::bump", bump, mutates_args=["x"])
            op.register_kernel("cpu")(lambda x, *_, step=step, **__: bump(x, step))
            returned = op(x), op(x.to("meta"))
        return x, returned

    agree(program)


@pytest.mark.parametrize(
    ("use", "word"),
    [
        ("op(x.to('meta'))", "register_fake"),
        ("op(x.requires_grad_()).sum().backward()", "register_autograd"),
        ("op.register_kernel('cpu')(lambda x: x); op(x)", "storage"),
        ("op.register_kernel('cpu')(lambda x: 1 / 0); op(x)", "division"),
        (
            "torch.library.custom_op('tests::double', f, mutates_args=(), device_types='cuda')(x)",
            "cpu",
        ),
        ("torch.library.custom_op('bare', f, mutates_args=())", "namespace::name"),
        (
            "torch.library.custom_op('tests::w', f, mutates_args=['x']).register_autograd(f)",
            "writes",
        ),
    ],
)
def test_refusal(use: str, word: str) -> None:
    def program(torch: Any) -> None:
        def f(x: torch.Tensor) -> torch.Tensor:
            return x * 2

        op = torch.library.custom_op("tests::double", f, mutates_args=())
        exec(use, {"torch": torch, "op": op, "f": f, "x": torch.rand(3)})

    both_refuse(program, word)


def test_a_name_keeps_its_schema() -> None:
    def define(signature: str) -> None:
        minitorch.library.custom_op("tests::once", function(minitorch, signature), mutates_args=())

    define("(x: Tensor) -> Tensor")
    with pytest.raises(RuntimeError, match="already defined"):
        define("(x: Tensor, y: Tensor) -> Tensor")
