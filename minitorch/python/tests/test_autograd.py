"""Hooks, histories, versions and the layout of gradients, beside PyTorch's."""

from collections.abc import Callable
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch

CUTS: dict[str, Callable[[Any], Any]] = {
    "unbind": lambda m: m.unbind(1),
    "split": lambda m: m.split(2),
    "split_with_sizes": lambda m: m.split([1, 0, 2], -1),
    "chunk": lambda m: m.chunk(3),
    "rows": list,
}


@pytest.mark.parametrize("cut", CUTS.values(), ids=CUTS.keys())
def test_pieces_share_a_node(cut: Callable[[Any], Any]) -> None:
    def program(torch: Any) -> Any:
        m = torch.rand(5, 3, requires_grad=True)
        pieces = cut(m.exp())
        last = pieces[-1].sin()
        ((node, input_nr),) = last.grad_fn.next_functions
        loss = last.sum() * pieces[0].square().sum()
        (first,) = torch.autograd.grad(loss, m, create_graph=True)
        of_pieces = torch.autograd.grad(loss, pieces, retain_graph=True, allow_unused=True)
        second = torch.autograd.grad(first.square().sum(), m)
        is_shared = node == pieces[0].grad_fn
        return node.name(), is_shared, input_nr, pieces[1].output_nr, first, of_pieces, second

    agree(program)


def test_hooks_run_in_the_same_order() -> None:
    def program(torch: Any) -> Any:
        log: list[Any] = []
        weights = [torch.rand(3, requires_grad=True) for _ in range(3)]
        names = {weight: f"w{n}" for n, weight in enumerate(weights)}

        def finished(weight: Any) -> None:
            log.append((names[weight], weight.grad.clone()))
            engine = torch.autograd.Variable._execution_engine
            engine.queue_callback(lambda: log.append(f"after {names[weight]}"))

        terms = []
        for n, weight in enumerate(weights):
            weight.register_post_accumulate_grad_hook(finished)
            terms.append(weight.exp())
            terms[-1].register_hook(lambda _, n=n: log.append(n))
        for _ in range(2):
            (terms[2] * terms[0] + terms[1]).sum().backward(retain_graph=True)
        terms[0].sum().backward(inputs=[weights[0]], retain_graph=True)
        torch.autograd.grad(terms[1].sum(), weights[1])
        return log

    agree(program)


def test_a_hook_may_update_its_leaf() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        x.register_post_accumulate_grad_hook(lambda leaf: leaf.sub_(leaf.grad, alpha=0.1))
        x.square().sum().backward()
        return x

    agree(program)


def test_misplaced_hooks_and_callbacks_are_refused() -> None:
    def on_a_result(torch: Any) -> None:
        (torch.rand(2, requires_grad=True) * 2).register_post_accumulate_grad_hook(print)

    def returning(torch: Any) -> None:
        x = torch.rand((), requires_grad=True)
        x.register_post_accumulate_grad_hook(lambda x: x * 2)
        x.backward()

    both_refuse(on_a_result, "leaf")
    both_refuse(returning, "returned")
    both_refuse(lambda t: t.autograd.Variable._execution_engine.queue_callback(print), "backward")


def test_new_data_keeps_history_hooks_and_grad() -> None:
    def program(torch: Any) -> Any:
        seen: list[Any] = []
        x = torch.rand(3, requires_grad=True)
        x.register_hook(lambda grad: grad * 10)
        x.register_post_accumulate_grad_hook(lambda leaf: seen.append(leaf is x))
        y = x * 2
        y.data = y.data.double()
        y.sum().backward()
        x.data = x.data.double()
        seen.append(x.grad.clone())
        x.grad = None
        x.data = torch.rand(2, 2, dtype=torch.float64)
        x.square().sum().backward()
        return y, seen, x.grad

    agree(program)
    both_refuse(
        lambda t: setattr(t.rand(2, requires_grad=True), "data", t.arange(2)), "floating-point"
    )


@pytest.mark.parametrize(
    "change",
    [
        lambda x: x.data.mul_(5),
        lambda x: x.data[1:].zero_(),
        lambda x: setattr(x, "data", x.data * 5),
    ],
)
def test_a_change_through_data_goes_unnoticed(change: Callable[[Any], None]) -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        before = x._version
        loss = (x * x).sum()
        change(x)
        loss.backward()
        return x.grad, x._version - before

    agree(program)


def test_a_formula_reads_the_latest_data_of_any_operand() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        constant = torch.rand(3)
        result = x.exp()
        loss = (x * constant * result).sum()
        for _ in range(2):
            constant.data = constant.data + 1
            result.data = result.data * 3
        loss.backward()
        return x.grad

    agree(program)


def test_detaching_in_place_keeps_the_grad() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        y = x * 2
        y.retain_grad()
        loss = y.square().sum()
        loss.backward(retain_graph=True)
        is_same = y.detach_() is y
        x.detach_()
        return is_same, x, y, x.grad, y.grad

    agree(program)
    both_refuse(lambda torch: torch.rand(3, requires_grad=True)[1:].detach_(), "view")


def test_parameters_in_one_buffer_have_versions_of_their_own() -> None:
    def program(torch: Any, written: int) -> Any:
        buffer = torch.rand(5)
        weights = [torch.zeros(1, requires_grad=True) for _ in range(2)]
        weights[0].data, weights[1].data = buffer[:2], buffer[2:]
        loss = weights[0].square().sum()
        weights[0].data = weights[0].data
        with torch.no_grad():
            weights[written].mul_(3)
        loss.backward()
        return buffer, weights[0].grad

    agree(lambda torch: program(torch, 1))
    both_refuse(lambda torch: program(torch, 0), "version")


@pytest.mark.filterwarnings("ignore:Using backward")
@pytest.mark.parametrize("create_graph", [False, True])
def test_a_grad_has_the_strides_of_a_dense_leaf(create_graph: bool) -> None:
    def program(torch: Any) -> Any:
        found = []
        whole = torch.rand(2, 3, 4, 5)
        for leaf in whole.permute(2, 0, 3, 1), whole[1].transpose(0, 1), whole[:, ::2].mT:
            leaf = leaf.detach().requires_grad_()
            for _ in range(2):
                (torch.rand(leaf.shape) * leaf).square().sum().backward(create_graph=create_graph)
                found.append(leaf.grad.detach().contiguous().clone())
                found.append(None if create_graph else leaf.grad.stride())
        return found

    agree(program)


def test_a_view_older_than_requires_grad_follows_from_the_next_write_on() -> None:
    def program(torch: Any) -> Any:
        base = torch.rand(4)
        view = base[1:3]
        base.requires_grad_()
        (view.square().sum() + base.sum()).backward()
        before = base.grad.clone()
        with torch.no_grad():
            base.mul_(2)
        view.square().sum().backward()
        return before, base.grad

    agree(program)


def test_a_view_that_is_a_leaf_follows_a_recorded_write_to_its_base() -> None:
    def program(torch: Any) -> Any:
        base = torch.rand(4)
        view = base[1:3].requires_grad_()
        weight = torch.rand(4, requires_grad=True)
        base.add_(weight)
        view.square().sum().backward()
        return view.is_leaf, weight.grad

    agree(program)


def test_a_logical_write_leaves_the_history_alone() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        y = x * 3
        y.logical_not_().logical_or_(x).logical_and_(x)
        y.sum().backward()
        return y, x.grad, torch.zeros(3).logical_or_(x)

    agree(program)


def test_a_graph_that_saved_nothing_can_run_again() -> None:
    def program(torch: Any) -> Any:
        weight = torch.rand(3, 2, requires_grad=True)
        tied = weight.t() + 1
        for _ in range(2):
            tied.square().sum().backward()
        return weight.grad

    agree(program)


def test_retain_grad_follows_writes_and_serves_every_kind_of_pass() -> None:
    def program(torch: Any) -> Any:
        x = torch.rand(3, requires_grad=True)
        _, y = (x * 2).chunk(2)
        y.retain_grad()
        z = y + 1
        z.retain_grad()
        z.mul_(3)
        loss = z.square().sum()
        torch.autograd.grad(loss, x, retain_graph=True)
        first = z.grad
        loss.backward(inputs=[y, z])
        return first, z.grad, y.grad, x.grad

    agree(program)


def gradients_after(torch: Any, steps: str) -> Any:
    """Runs `steps` on a `base`, its `view` and a `weight`, and returns the leaves' gradients."""
    x = torch.rand(4, requires_grad=True)
    weight = torch.rand((), requires_grad=True)
    base = x * 2
    names = {"torch": torch, "base": base, "view": base[1:3], "weight": weight}
    exec(steps, names)
    ((names["view"].square() * weight).sum() + base.square().sum()).backward()
    return x.grad, weight.grad


@pytest.mark.parametrize(
    "steps",
    [
        "view.data = view.data; view.mul_(weight)",
        "view.data = view.data; base.mul_(weight)",
        "view.data = torch.rand(2)",
        "view.mul_(weight); view.data = torch.rand(2)",
        "view = base.clone(); base.data = torch.rand(4); base.mul_(weight)",
        "view.mul_(weight); base.detach_()",
        "view.mul_(weight); base.detach_(); base.requires_grad_()",
        "view.mul_(weight); base.detach_(); base.mul_(2)",
        "base[:2].mul_(weight); base.detach_()",
        "base.mul_(weight); base.detach_()",
        "base.detach_()",
        "base.detach_(); base.mul_(2)",
    ],
)
def test_a_view_follows_new_data_and_a_detached_base(steps: str) -> None:
    agree(lambda torch: gradients_after(torch, steps))


@pytest.mark.parametrize(
    "steps",
    [
        "view.data = torch.rand(2); view.mul_(weight)",
        "view.data = torch.rand(2); base.mul_(weight)",
        "base.mul_(weight); view.data = base.data[2:]",
        "base.data = torch.rand(4); view.mul_(weight)",
        "base.data = torch.rand(4); base.data = torch.rand(4); base.mul_(weight)",
    ],
)
def test_a_write_is_refused_where_new_data_has_parted_a_view_from_its_base(steps: str) -> None:
    with pytest.raises(RuntimeError, match="`data` was replaced"):
        gradients_after(minitorch, steps)


@pytest.mark.parametrize("cut", ["base[1:3]", "base.split(2)[1]"])
def test_a_view_from_no_grad_can_be_a_leaf_until_its_base_is_written(cut: str) -> None:
    made = f"with torch.no_grad(): view = {cut}\n"
    agree(lambda torch: gradients_after(torch, made + "view.requires_grad_()"))
    written_later = made + "view.requires_grad_(); base.mul_(weight)"
    both_refuse(lambda torch: gradients_after(torch, written_later), "no_grad")
    written_earlier = made + "base.mul_(weight); view.requires_grad_()"
    both_refuse(lambda torch: gradients_after(torch, written_earlier), "no_grad")
    with pytest.raises(RuntimeError, match="detach"):
        gradients_after(minitorch, made + "view[1:].requires_grad_()")
