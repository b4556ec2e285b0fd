"""A tensor's Python object keeps what is tied to it, and is collected when nothing can reach it."""

# mypy: disable-error-code="misc, name-defined, untyped-decorator"

import gc
import weakref
from typing import Any

import pytest
from both import agree

import minitorch


@pytest.mark.parametrize(
    "change",
    [
        "m.double()",
        "m.half().float()",
        "m.to(torch.float64).requires_grad_(False).float().requires_grad_()",
        "m.load_state_dict({name: it * 2 for name, it in m.state_dict().items()})",
        "m[0].weight.data = torch.rand(2, 2)",
    ],
)
def test_a_parameter_keeps_all_that_refers_to_it(change: str) -> None:
    def program(torch: Any) -> Any:
        m = torch.nn.Sequential(torch.nn.Linear(2, 2), torch.nn.Linear(2, 2))
        weight = m[1].weight = m[0].weight
        optimizer = torch.optim.SGD(m.parameters(), lr=0.1)
        weight.register_hook(lambda gradient: gradient * 3)
        m(torch.rand(2)).sum().backward()
        grad = weight.grad
        grad.note = "kept"

        exec(change, {"m": m, "torch": torch})
        m(torch.rand(2).to(weight.dtype)).sum().backward()
        optimizer.step()
        is_same = m[0].weight is weight, m[1].weight is weight, weight.grad is grad
        return is_same, weight.grad.note, grad, m.state_dict()

    agree(program)


def test_saved_tensors_and_kernel_arguments_are_the_caller_s_objects() -> None:
    def program(torch: Any) -> Any:
        weight = torch.nn.Parameter(torch.rand(2))
        seen = []

        class Scale(torch.autograd.Function):
            @staticmethod
            def forward(ctx: Any, x: Any) -> Any:
                factor = x * 3
                factor.note = "kept"
                ctx.save_for_backward(x, factor)
                return x * factor

            @staticmethod
            def backward(ctx: Any, gradient: Any) -> Any:
                x, factor = ctx.saved_tensors
                seen.extend([x is weight, factor.note])
                return gradient * factor

        @torch.library.custom_op("identity::look", mutates_args=(), schema="(Tensor x) -> Tensor")
        def look(x: Any) -> Any:
            seen.append(x is weight)
            return x.clone()

        Scale.apply(weight).sum().backward()
        look(weight)
        return seen

    agree(program)


def hooked_module(torch: Any, register: str = "register_hook") -> Any:
    class Hooked(torch.nn.Linear):
        def double_it(self, tensor: Any) -> Any:
            return tensor * 2 if register == "register_hook" else None

    module = Hooked(2, 2)
    getattr(module.weight, register)(module.double_it)
    module(torch.ones(2)).sum().backward()
    return module


def hooked_result(torch: Any, weight: Any) -> Any:
    result = weight * 2
    result.register_hook(result.mul)
    return result


def grad_that_names_its_owner(torch: Any, weight: Any) -> Any:
    weight.sum().backward()
    weight.grad.owner = weight
    return weight


def result_kept_by_its_ctx(torch: Any, weight: Any) -> Any:
    class Keeps(torch.autograd.Function):
        @staticmethod
        def forward(ctx: Any, x: Any) -> Any:
            ctx.result = x * 2
            return ctx.result

        @staticmethod
        def backward(ctx: Any, gradient: Any) -> Any:
            return gradient * ctx.result

    return Keeps.apply(weight)


@pytest.mark.parametrize(
    "make",
    [
        lambda torch, _: hooked_module(torch),
        lambda torch, _: hooked_module(torch).double(),
        lambda torch, _: hooked_module(torch, "register_post_accumulate_grad_hook"),
        hooked_result,
        grad_that_names_its_owner,
        result_kept_by_its_ctx,
    ],
)
def test_a_cycle_is_collected(make: Any) -> None:
    reference = weakref.ref(make(minitorch, minitorch.ones(2, requires_grad=True)))
    gc.collect()
    assert reference() is None


@pytest.mark.parametrize("make", [hooked_result, result_kept_by_its_ctx])
@pytest.mark.parametrize("use", ["it.sum()", "it[:1].sum()", "it.sum() + it.mul_(2).sum()"])
def test_a_cycle_that_a_graph_still_needs_is_left_whole(make: Any, use: str) -> None:
    def program(torch: Any) -> Any:
        weight = torch.rand(2, requires_grad=True)
        loss = eval(use, {"it": make(torch, weight)})
        gc.collect()
        loss.backward()
        return weight.grad

    agree(program)


def test_a_hook_outlives_its_dropped_module_while_a_graph_does() -> None:
    def program(torch: Any) -> Any:
        module = hooked_module(torch)
        grad = module.weight.grad
        loss = module(torch.ones(2)).sum()
        del module
        gc.collect()
        loss.backward()
        return grad

    agree(program)


def test_an_object_that_is_being_destroyed_is_not_handed_out() -> None:
    base = minitorch.nn.Parameter(minitorch.arange(3.0))
    view = base[1:]
    seen: list[Any] = []
    reference = weakref.ref(base, lambda _: seen.append(view._base))
    del base
    assert reference() is None
    assert seen[0].tolist() == [0, 1, 2]
    assert seen[0] is view._base


def test_a_removed_hook_may_remove_another() -> None:
    def program(torch: Any) -> Any:
        weight = torch.ones(2, requires_grad=True)
        other = weight.register_hook(lambda gradient: gradient * 2)
        hook = type("Hook", (), {"__call__": lambda *_: None, "__del__": lambda _: other.remove()})
        handle = weight.register_hook(hook())
        handle.remove()
        weight.sum().backward()
        return weight.grad

    agree(program)


def test_pinning_copies() -> None:
    x = minitorch.arange(3)
    x.pin_memory().zero_()
    assert x.tolist() == [0, 1, 2]
