"""Subclasses of `Tensor`, and other classes that define `__torch_function__`."""

# mypy: disable-error-code="misc, name-defined"

import copy
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch

CALLS = """
s + 1; 2 - s; 2 / s; x * s; s / x; x - s; -s; s**2; 2**s; s @ x; x < s; s == 1; s % 2
s.add(1); x.add(s); x.add(other=s); s.sum(); s.add_(1); x.add_(s); s.mul_(2) is s
s[0]; x[(s > 0.5)]; x[:, s[0].long()]; [*s]; s.split(1); s.max(0); s.max(0).values; s.T; s.data
s.to(torch.float64); s.double(); s.to('cpu') is s; s.detach(); s.clone(); s.type_as(x); x.to(s)
s.shape; s.size(0); s.tolist(); len(s); float(s[0, 0]); s.new_zeros(2); s.new_tensor([1.0])
torch.add(x, s); torch.cat([x, s]); torch.zeros_like(s); torch.where(x > 0.5, s, 0.0)
torch.tensor(s); torch.as_tensor(s) is s; torch.Tensor.add(x, s); s.as_subclass(torch.Tensor)
F.relu(s); F.linear(x, s); F.softmax(s, 0); F.mse_loss(x, s); F.pad(s, (1, 1)); F.dropout(s)
nn.Linear(2, 2)(s); nn.Parameter(x) * s; nn.Parameter(x) * 2; nn.Parameter(s); nn.init.normal_(s)
isinstance(nn.Parameter(s), nn.Parameter); isinstance(s, nn.Parameter); copy.copy(s)
"""


def names_for(torch: Any, cls: type) -> dict[str, Any]:
    modules = {"torch": torch, "nn": torch.nn, "F": torch.nn.functional, "copy": copy}
    return modules | {"x": torch.rand(2, 2), "s": torch.rand(2, 2).as_subclass(cls)}


def with_classes(torch: Any, value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [with_classes(torch, item) for item in value]
    if isinstance(value, torch.Tensor):
        return type(value).__name__, value.as_subclass(torch.Tensor)
    return round(value, 4) if isinstance(value, float) else value


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("call", CALLS.strip().replace("\n", "; ").split("; "))
def test_a_result_has_the_class_of_its_operand(call: str) -> None:
    def program(torch: Any) -> Any:
        names = names_for(torch, type("Tagged", (torch.Tensor,), {}))
        return with_classes(torch, eval(call, names))

    agree(program)


@pytest.mark.parametrize(
    ("call", "function"),
    [
        ("s + 1", "torch.Tensor.add"),
        ("x * s", "torch.Tensor.mul"),
        ("2 - s", "torch.Tensor.__rsub__"),
        ("s @ x", "torch.Tensor.matmul"),
        ("s[0]", "torch.Tensor.__getitem__"),
        ("x.__setitem__(0, s[0])", "torch.Tensor.__setitem__"),
        ("s.sum(dim=0)", "torch.Tensor.sum"),
        ("s.to('cpu')", "torch.Tensor.to"),
        ("s.numpy()", "torch.Tensor.numpy"),
        ("s.shape", "torch.Tensor.shape.__get__"),
        ("setattr(s, 'requires_grad', True)", "torch.Tensor.requires_grad.__set__"),
        ("len(s)", "torch.Tensor.__len__"),
        ("torch.stack((x, s), dim=1)", "torch.stack"),
        ("torch.ops.aten.add.Tensor(x, s)", "torch.ops.aten.add.Tensor"),
        ("nn.Linear(2, 2)(s)", "F.linear"),
        ("nn.Softmax(0)(s)", "F.softmax"),
    ],
)
def test_a_subclass_is_told_which_function_was_called(call: str, function: str) -> None:
    def program(torch: Any) -> Any:
        seen = []

        class Logged(torch.Tensor):
            @classmethod
            def __torch_function__(
                cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
            ) -> Any:
                seen.append(func)
                return super().__torch_function__(func, types, args, kwargs)

        names = names_for(torch, Logged)
        eval(call, names)
        assert seen[-1] == eval(function, names)
        return len(seen)

    agree(program)


def test_gradients_pass_through_a_subclass() -> None:
    def program(torch: Any) -> Any:
        tagged = type("Tagged", (torch.Tensor,), {})
        model = torch.nn.Linear(3, 2)
        model.bias = torch.nn.Parameter(torch.rand(2).as_subclass(tagged))
        x = torch.rand(5, 3, requires_grad=True)
        model(x.as_subclass(tagged)).square().sum().backward()
        torch.optim.SGD(model.double().parameters(), lr=0.1).step()
        return with_classes(torch, [x.grad, model.bias.grad, *model.parameters()])

    agree(program)


def test_the_most_derived_class_wins_and_strangers_do_not_mix() -> None:
    def tensors(torch: Any) -> Any:
        parent = type("Parent", (torch.Tensor,), {})
        other = type("Other", (torch.Tensor,), {"cpu": lambda self: "overridden"})
        classes = (parent, other, type("Child", (parent, other), {}))
        return [torch.rand(2).as_subclass(cls) for cls in classes]

    def program(torch: Any) -> Any:
        parent, _, child = tensors(torch)
        return with_classes(torch, [parent + child, torch.cat([parent, child]), child.cpu()])

    agree(program)
    both_refuse(lambda torch: torch.add(*tensors(torch)[:2]), "Parent", "Other")


def test_a_class_that_is_no_tensor_takes_over() -> None:
    def program(torch: Any) -> Any:
        functional = torch.nn.functional
        handled = {torch.mean: "mean", torch.cat: "cat", torch.Tensor.add: "add"}
        handled[functional.softmax] = "softmax"

        class Symbol:
            @classmethod
            def __torch_function__(cls, func: Any, *rest: Any) -> Any:
                return handled.get(func, NotImplemented)

        x = torch.ones(2)
        with pytest.raises(TypeError):
            torch.sum(Symbol())
        results = [torch.mean(Symbol()), torch.cat([x, Symbol()]), x + Symbol()]
        return results, functional.softmax(Symbol(), 0)

    agree(program)


def test_a_subclass_of_parameter_may_take_part() -> None:
    def program(torch: Any) -> Any:
        seen = []

        class Watched(torch.nn.Parameter):
            @classmethod
            def __torch_function__(
                cls, func: Any, types: Any, args: Any = (), kwargs: Any = None
            ) -> Any:
                seen.append(func.__name__)
                return super().__torch_function__(func, types, args, kwargs or {})

        weight = Watched(torch.rand(2))
        return with_classes(torch, [weight.exp(), weight.dim()]), seen

    agree(program)


def test_a_subclass_that_intercepts_the_dispatcher_is_refused() -> None:
    members = {"__torch_dispatch__": classmethod(lambda *args: None)}
    with pytest.raises(NotImplementedError, match="`__torch_dispatch__`, which minitorch lacks"):
        type("Logged", (minitorch.Tensor,), members)
    with pytest.raises(NotImplementedError, match="__torch_dispatch__"):
        type("Logged", (minitorch.nn.Parameter, type("Mixin", (), members)), {})
