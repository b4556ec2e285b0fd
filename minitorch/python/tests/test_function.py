"""`autograd.Function`, with each of its parts, beside PyTorch's."""

from collections.abc import Callable
from typing import Any

import pytest
from both import agree, both_refuse


def define(torch: Any, **methods: Callable[..., Any]) -> Any:
    members = {name: staticmethod(method) for name, method in methods.items()}
    return type("Mine", (torch.autograd.Function,), members).apply  # type: ignore[attr-defined]


def test_a_saved_result_is_differentiated_twice() -> None:
    def program(torch: Any) -> Any:
        def forward(ctx: Any, x: Any) -> Any:
            ctx.save_for_backward(x, None, y := (x * x).exp())
            return y

        def backward(ctx: Any, gradient: Any) -> Any:
            x, _, y = ctx.saved_tensors
            return gradient * 2 * x * y

        x = torch.rand(5, requires_grad=True)
        y = define(torch, forward=forward, backward=backward)(x)
        (first,) = torch.autograd.grad(y.sum(), x, create_graph=True)
        return y, y.grad_fn.name(), first, torch.autograd.grad(first.sum(), x)

    agree(program)


@pytest.mark.parametrize("materialize", [True, False])
def test_several_results_of_which_some_go_unused(materialize: bool) -> None:
    def program(torch: Any) -> Any:
        seen = []

        def setup_context(ctx: Any, inputs: Any, output: Any) -> None:
            ctx.scale = inputs[2]
            ctx.mark_non_differentiable(output[2])
            ctx.set_materialize_grads(materialize)

        def backward(ctx: Any, *gradients: Any) -> Any:
            seen.extend([*gradients, ctx.needs_input_grad])
            return gradients[0] * ctx.scale, None, None

        def forward(x: Any, y: Any, scale: float) -> Any:
            return x * scale, x + y, x.floor(), x.argmax()

        apply = define(torch, forward=forward, setup_context=setup_context, backward=backward)
        x = torch.rand(3, requires_grad=True)
        results = apply(x, torch.rand(3), 1.5)
        results[0].square().sum().backward()
        return results, seen, x.grad

    agree(program)


def test_an_input_may_be_returned_or_written_to() -> None:
    def program(torch: Any) -> Any:
        def triple(ctx: Any, x: Any) -> Any:
            ctx.mark_dirty(x)
            return x.mul_(3)

        reverse = define(torch, forward=lambda ctx, x: x.view_as(x), backward=lambda ctx, g: -g)
        triple_ = define(torch, forward=triple, backward=lambda ctx, g: 3 * g)
        x = torch.rand(3, requires_grad=True)
        y = reverse(x) * 2
        is_same = triple_(y) is y
        y.square().sum().backward()
        return is_same, y, x.grad

    agree(program)


def test_it_may_go_through_numpy_or_run_a_pass_of_its_own() -> None:
    def program(torch: Any) -> Any:
        def forward(ctx: Any, x: Any) -> Any:
            ctx.save_for_backward(x)
            return torch.from_numpy(x.numpy() ** 3)

        def backward(ctx: Any, gradient: Any) -> Any:
            with torch.enable_grad():
                x = ctx.saved_tensors[0].detach().requires_grad_()
                (x**3).backward(gradient)
            return x.grad

        x = torch.rand(4, dtype=torch.float64, requires_grad=True)
        cube = define(torch, forward=forward, backward=backward)
        cube(x).prod().backward()
        return x.grad, torch.autograd.gradcheck(cube, (x,))

    agree(program)


def test_once_differentiable() -> None:
    def derivative(torch: Any) -> Any:
        backward = torch.autograd.function.once_differentiable(lambda ctx, g: 2 * g)
        x = torch.rand(3, requires_grad=True)
        y = define(torch, forward=lambda ctx, x: 2 * x, backward=backward)(x)
        return torch.autograd.grad(y.square().sum(), x, create_graph=True)[0]

    agree(derivative)
    both_refuse(lambda torch: derivative(torch).sum().backward(), "once_differentiable")


@pytest.mark.parametrize(
    "backward, word",
    [
        (lambda ctx, g: (g, g), "2 gradients"),
        (lambda ctx, g: g[:2], "[2]"),
        (lambda ctx, g: vars(ctx)["my key"], "my key"),
        (lambda ctx, g: 1.0, "float"),
    ],
)
def test_a_faulty_backward_is_named(backward: Callable[..., Any], word: str) -> None:
    def program(torch: Any) -> None:
        apply = define(torch, forward=lambda ctx, x: 2 * x, backward=backward)
        apply(torch.rand(3, requires_grad=True)).sum().backward()

    both_refuse(program, word)


def test_a_gradient_of_none_leaves_grad_empty() -> None:
    def program(torch: Any) -> Any:
        apply = define(torch, forward=lambda ctx, x, y: x * y, backward=lambda ctx, g: (None, g))
        x, y = torch.rand(3, requires_grad=True), torch.rand(3, requires_grad=True)
        apply(x.exp(), y).sum().backward()
        return x.grad, y.grad

    agree(program)


@pytest.mark.parametrize("forward", [lambda ctx, x: x, lambda ctx, x: x.view_as(x)])
def test_a_result_that_views_an_input_is_guarded(forward: Callable[..., Any]) -> None:
    def start(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        base = x * 2
        return x, base, define(torch, forward=forward, backward=lambda ctx, g: -g)(base)

    def shares(torch: Any) -> Any:
        x, base, result = start(torch)
        base.data.mul_(3)
        result.square().sum().backward()
        return result, x.grad

    def after_a_write_to_the_base(torch: Any) -> None:
        _, base, result = start(torch)
        base.mul_(3)
        result.sum().backward()

    agree(shares)
    both_refuse(lambda torch: start(torch)[2].mul_(3), "MineBackward")
    both_refuse(lambda torch: start(torch)[2][1:].mul_(3), "MineBackward")
    both_refuse(after_a_write_to_the_base, "MineBackward")


def test_a_dirty_view_is_saved_and_changes_its_base() -> None:
    def program(torch: Any) -> Any:
        def forward(ctx: Any, x: Any) -> Any:
            ctx.mark_dirty(x.exp_())
            ctx.save_for_backward(x)
            return x

        exp_ = define(torch, forward=forward, backward=lambda ctx, g: g * ctx.saved_tensors[0])
        x = torch.rand(4, requires_grad=True)
        y = x * 2
        exp_(y[1:3])
        (first,) = torch.autograd.grad(y.square().sum(), x, create_graph=True)
        return y, first

    agree(program)


def test_a_dirty_leaf_is_refused() -> None:
    def program(torch: Any) -> None:
        def forward(ctx: Any, x: Any) -> Any:
            ctx.mark_dirty(x.mul_(2))
            return x

        define(torch, forward=forward)(torch.rand(3, requires_grad=True))

    both_refuse(program, "leaf")


def test_each_saved_result_gets_its_own_history_back() -> None:
    def program(torch: Any) -> Any:
        def forward(ctx: Any, x: Any) -> Any:
            results = x.sin(), x.cos()
            ctx.save_for_backward(*results)
            return results

        def backward(ctx: Any, of_sin: Any, of_cos: Any) -> Any:
            sin, cos = ctx.saved_tensors
            return of_sin * cos - of_cos * sin

        x = torch.rand(3, requires_grad=True)
        sin, cos = define(torch, forward=forward, backward=backward)(x)
        (first,) = torch.autograd.grad((sin * cos**3).sum(), x, create_graph=True)
        return first, torch.autograd.grad(first.sum(), x)

    agree(program)


def test_a_tensor_that_is_returned_twice_is_one_result() -> None:
    def program(torch: Any) -> Any:
        class Twice(torch.autograd.Function):  # type: ignore[misc]
            @staticmethod
            def forward(ctx: Any, x: Any) -> Any:
                y = x.exp()
                ctx.save_for_backward(y)
                return y, y

            @staticmethod
            def backward(ctx: Any, first: Any, second: Any) -> Any:
                return (2 * first + 5 * second) * ctx.saved_tensors[0]

        x = torch.randn(3, requires_grad=True)
        a, b = Twice.apply(x)
        (grad,) = torch.autograd.grad((a * x + b).sum(), x, create_graph=True)
        grad.sum().backward()
        return a is b, grad, x.grad, a.mul_(2), b

    agree(program)
