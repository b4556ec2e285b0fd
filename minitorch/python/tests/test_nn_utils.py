"""`nn.utils`, and a module's hooks on gradients and on its state."""

import copy
import operator
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch

pytestmark = pytest.mark.filterwarnings("ignore")

NORMS = ["weight_norm", "spectral_norm"]
NORMS += [f"parametrizations.{name}" for name in NORMS]
#: Each with its arguments, the sizes of an input, and the options of the norm.
LAYERS = [
    ("Linear", (3, 4), (2, 3), {}),
    ("Linear", (3, 4), (2, 3), {"name": "bias"}),
    ("Conv1d", (2, 3, 2), (2, 2, 4), {"dim": 1}),
    ("ConvTranspose2d", (2, 3, 2), (1, 2, 2, 2), {"dim": None}),
]


@pytest.mark.parametrize("norm", NORMS)
@pytest.mark.parametrize(("kind", "arguments", "sizes", "options"), LAYERS)
def test_a_normalised_weight_trains_and_is_removed(
    norm: str, kind: str, arguments: Any, sizes: Any, options: Any
) -> None:
    def program(torch: Any) -> Any:
        utils = torch.nn.utils
        layer = operator.attrgetter(norm)(utils)(getattr(torch.nn, kind)(*arguments), **options)
        optimizer = torch.optim.SGD(layer.parameters(), 0.1)
        for _ in range(2):
            optimizer.zero_grad()
            (layer(torch.randn(sizes)) * layer(torch.randn(sizes))).mean().backward()
            optimizer.step()
        x = torch.randn(sizes)
        trained = repr(layer), copy.deepcopy(layer.state_dict()), layer.eval()(x)
        remove = getattr(utils, f"remove_{norm}", utils.parametrize.remove_parametrizations)
        remove(layer, options.get("name", "weight"))
        return trained, repr(layer), layer.state_dict(), layer(x)

    agree(program, tolerance=1e-4)


def test_the_newer_weight_norm_loads_the_older_one() -> None:
    def program(torch: Any) -> Any:
        older = torch.nn.utils.weight_norm(torch.nn.GRU(3, 2), "weight_hh_l0")
        newer = torch.nn.utils.parametrizations.weight_norm(torch.nn.GRU(3, 2), "weight_hh_l0")
        newer.load_state_dict(older.state_dict())
        x = torch.randn(4, 3)
        return older(x), newer(x)

    agree(program)


def test_parametrizations_chain_invert_and_cache() -> None:
    def program(torch: Any) -> Any:
        calls = []

        class Scaled(torch.nn.Module):  # type: ignore[misc]
            def forward(self, x: Any) -> Any:
                calls.append(1)
                return 2 * x

            def right_inverse(self, y: Any) -> Any:
                return y / 2

        parametrize = torch.nn.utils.parametrize
        layer = parametrize.register_parametrization(torch.nn.Linear(2, 2), "weight", Scaled())
        layer.weight = torch.eye(2)
        parametrize.register_parametrization(layer, "weight", torch.nn.Tanh())
        twin = copy.deepcopy(layer)
        calls.clear()
        with parametrize.cached():
            twice = layer.weight + layer.weight
        count = len(calls)
        parametrize.remove_parametrizations(layer, "weight", leave_parametrized=False)
        return twice, count, layer.state_dict(), twin.state_dict(), type(layer).__name__

    agree(program)
    both_refuse(
        lambda torch: torch.nn.utils.parametrize.register_parametrization(
            torch.nn.Linear(2, 3), "weight", torch.nn.Flatten(0)
        ),
        "unsafe",
    )


def test_parameters_as_one_vector() -> None:
    def program(torch: Any) -> Any:
        layer = torch.nn.Linear(3, 2)
        vector = torch.nn.utils.parameters_to_vector(layer.parameters())
        torch.nn.utils.vector_to_parameters(vector * 2, layer.parameters())
        return vector, layer.state_dict(), torch.nn.utils.get_total_norm(layer.parameters(), 1)

    agree(program)


@pytest.mark.parametrize("needs_gradient", [True, False])
def test_backward_hooks_see_and_replace_gradients(needs_gradient: bool) -> None:
    def program(torch: Any) -> Any:
        class Pair(torch.nn.Linear):  # type: ignore[misc]
            def forward(self, x: Any, factor: int, y: Any) -> Any:
                return super().forward(x) * factor, "text", x * y * self.bias.sum()

        def halve(_: Any, grad_input: Any, grad_output: Any) -> Any:
            seen.append((grad_input, grad_output))
            return (grad_input[0] / 2, None, None) if needs_gradient else None

        seen: list[Any] = []
        layer = Pair(3, 2)
        handle = layer.register_full_backward_hook(halve)
        layer.register_full_backward_hook(lambda *_: seen.append("first"), prepend=True)
        layer.register_full_backward_pre_hook(lambda _, grads: (grads[0] * 3, *grads[1:]))
        x = torch.randn(4, 3, requires_grad=needs_gradient)
        layer(x, 2, torch.randn(3))[0].square().sum().backward()
        handle.remove()
        layer(x, 2, torch.randn(3))[0].sum().backward()
        return seen, x.grad, layer.weight.grad

    agree(program)


def test_a_backward_hook_must_return_a_gradient_for_each_input() -> None:
    def program(torch: Any) -> None:
        layer = torch.nn.Tanh()
        layer.register_full_backward_hook(lambda _, grad_input, __: grad_input * 2)
        layer(torch.ones(2, requires_grad=True)).sum().backward()

    both_refuse(program, "2 gradients")


def test_a_compiled_module_calls_a_backward_hook_that_came_later() -> None:
    layer = minitorch.nn.Tanh()
    compiled = minitorch.compile(layer)
    x = minitorch.zeros(2, requires_grad=True)
    compiled(x)
    layer.register_full_backward_hook(lambda _, grad_input, __: (grad_input[0] * 5,))
    assert minitorch.autograd.grad(compiled(x).sum(), x)[0].tolist() == [5, 5]


def test_hooks_on_saving_and_loading() -> None:
    def program(torch: Any) -> Any:
        def rename(_: Any, state: Any, prefix: str, metadata: Any) -> None:
            state[f"{prefix}kernel"] = state.pop(f"{prefix}weight")
            metadata["renamed"] = True

        def restore(_: Any, state: Any, prefix: str, metadata: Any, *rest: Any) -> None:
            seen.append(metadata["renamed"])
            state[f"{prefix}weight"] = state.pop(f"{prefix}kernel") * 2

        seen: list[Any] = []
        layer = torch.nn.Linear(2, 2)
        model = torch.nn.Sequential(layer)
        layer.register_state_dict_pre_hook(lambda _, *args: seen.append(args))
        layer.register_state_dict_post_hook(rename)
        layer.register_load_state_dict_pre_hook(restore)
        layer._register_load_state_dict_pre_hook(lambda state, *_: seen.append([*state]))
        model.register_load_state_dict_post_hook(lambda _, keys: keys.missing_keys.clear())
        state = model.state_dict()
        del state["0.bias"]
        return model.load_state_dict(state), [*state], seen, layer.weight

    agree(program)
