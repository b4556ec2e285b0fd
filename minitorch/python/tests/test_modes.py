"""Grad mode and inference mode: in blocks, as decorators, on generators and across threads."""

import itertools
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest
from both import agree, both_refuse

MODES = [
    "no_grad()",
    "enable_grad()",
    "set_grad_enabled(False)",
    "set_grad_enabled(True)",
    "inference_mode()",
    "inference_mode(mode=False)",
]


def mode(torch: Any, name: str) -> Any:
    return eval(f"torch.{name}")


def observe(torch: Any, weight: Any) -> Any:
    result = weight * 2
    flags = torch.is_grad_enabled(), torch.is_inference_mode_enabled()
    return flags, result.requires_grad, result.is_inference(), weight[0].is_inference()


@pytest.mark.parametrize(("outer", "inner"), [*itertools.product(MODES, MODES)])
def test_blocks_nest(outer: str, inner: str) -> None:
    def program(torch: Any) -> Any:
        weight = torch.rand(2, requires_grad=True)
        with mode(torch, outer):
            with mode(torch, inner):
                seen = [observe(torch, weight)]
            seen.append(observe(torch, weight))
        return seen, observe(torch, weight)

    agree(program)


@pytest.mark.parametrize("name", [*MODES, "no_grad", "enable_grad", "inference_mode"])
def test_a_decorated_generator_has_the_mode_only_while_it_runs(name: str) -> None:
    def program(torch: Any) -> Any:
        weight = torch.rand(2, requires_grad=True)
        seen: list[Any] = []

        def steps() -> Iterator[Any]:
            try:
                seen.append((yield observe(torch, weight)))
                yield None
            except KeyError:
                yield observe(torch, weight)
            finally:
                seen.append(observe(torch, weight))

        generator = mode(torch, name)(steps)()
        seen += [next(generator), observe(torch, weight), generator.send(3)]
        seen.append(generator.throw(KeyError()))
        generator.close()
        return seen, observe(torch, weight)

    agree(program)


@pytest.mark.parametrize("name", MODES)
def test_a_mode_belongs_to_its_thread(name: str) -> None:
    def program(torch: Any) -> Any:
        weight = torch.rand(2, requires_grad=True)
        decorated = mode(torch, name)(observe)
        with ThreadPoolExecutor(1) as pool, torch.inference_mode():
            calls = [pool.submit(it, torch, weight) for it in (observe, decorated, observe)]
            return [call.result() for call in calls], observe(torch, weight)

    agree(program)


def test_a_decorator_calls_the_methods_of_its_subclass() -> None:
    def program(torch: Any) -> Any:
        seen = []

        class Counted(torch.no_grad):  # type: ignore[misc]
            def __enter__(self) -> None:
                seen.append("entered")
                super().__enter__()

        return Counted()(torch.is_grad_enabled)(), seen

    agree(program)


def with_inference_tensor(torch: Any, code: str) -> Any:
    weight = torch.rand(2, requires_grad=True)
    ordinary = weight * 2
    with torch.inference_mode():
        made = torch.rand(2).add_(1)
        view = ordinary[:1]
    return eval(code, {"torch": torch, "w": weight, "made": made, "view": view})


@pytest.mark.parametrize(
    "code",
    [
        "made + w",
        "made * 2, (made * 2).is_inference(), made.clone().mul_(w)",
        "made[0].is_inference(), made.detach().is_inference(), torch.is_inference(made)",
        "torch.inference_mode()(made.mul_)(2), view.is_inference()",
        "torch.inference_mode()(made.requires_grad_)().requires_grad",
    ],
)
def test_what_an_inference_tensor_may_do(code: str) -> None:
    agree(lambda torch: with_inference_tensor(torch, code))


@pytest.mark.parametrize(
    "code",
    [
        "made * w",
        "made.requires_grad_()",
        "made.add_(1)",
        "made[1:].zero_()",
        "made.__setitem__(0, 1)",
        "torch.add(made, 1, out=made)",
        "torch.no_grad()(made.mul_)(2)",
        "made._version",
    ],
)
def test_what_an_inference_tensor_may_not_do(code: str) -> None:
    both_refuse(lambda torch: with_inference_tensor(torch, code), "inference mode")


def test_a_view_from_inference_mode_cannot_carry_a_recorded_write() -> None:
    both_refuse(lambda torch: with_inference_tensor(torch, "view.mul_(2)"), "view")
