"""What PyTorch's samples for `linalg` leave out: complex matrices, second derivatives and failures."""

from collections.abc import Callable
from typing import Any

import pytest
from both import agree

import minitorch

Function = Callable[[Any, Any, Any], Any]

# Each takes the library, a batch of square matrices, and one wide matrix.
SMOOTH: dict[str, Function] = {
    "solve": lambda torch, a, b: torch.linalg.solve(a, b),
    "solve_triangular": lambda torch, a, b: torch.linalg.solve_triangular(
        a, b.mT, upper=True, left=False
    ),
    "inv": lambda torch, a, b: torch.linalg.inv(a),
    "det": lambda torch, a, b: torch.linalg.det(a),
    "slogdet": lambda torch, a, b: sum(torch.linalg.slogdet(a)),
    "cholesky": lambda torch, a, b: torch.linalg.cholesky(a @ a.mH, upper=True),
    "cholesky_solve": lambda torch, a, b: torch.cholesky_solve(b, a.tril() + 2 * torch.eye(3)),
    "qr, wide": lambda torch, a, b: torch.cat(torch.linalg.qr(b), 1),
    "qr, tall": lambda torch, a, b: torch.cat(torch.linalg.qr(b.mT)),
}


def derivatives(torch: Any, function: Function, dtype: str, order: int) -> list[Any]:
    """Returns the result, and the gradients of a random function of each earlier step."""

    def random(*sizes: int) -> Any:
        parts = torch.rand(*sizes, 2, dtype=torch.float64) - 0.5
        return torch.view_as_complex(parts) if dtype == "complex" else parts[..., 0].clone()

    operands = [random(2, 3, 3).requires_grad_(), random(3, 4).requires_grad_()]
    found = latest = [function(torch, *operands)]
    for _ in range(order):
        loss = sum((x * random(*x.shape)).abs().sum() for x in latest)
        gradients = torch.autograd.grad(loss, operands, create_graph=True, allow_unused=True)
        latest = [x for x in gradients if x is not None]
        found = found + latest
    return [x.detach().resolve_conj() for x in found]


@pytest.mark.parametrize("dtype", ["real", "complex"])
@pytest.mark.parametrize("name", SMOOTH)
def test_two_derivatives(name: str, dtype: str) -> None:
    agree(lambda torch: derivatives(torch, SMOOTH[name], dtype, 2), tolerance=1e-8)


@pytest.mark.parametrize("dtype", ["real", "complex"])
def test_singular_values_have_one_derivative(dtype: str) -> None:
    def svdvals(torch: Any, a: Any, b: Any) -> Any:
        return torch.linalg.svdvals(a @ b)

    agree(lambda torch: derivatives(torch, svdvals, dtype, 1), tolerance=1e-8)
    with pytest.raises(NotImplementedError):
        derivatives(minitorch, svdvals, dtype, 2)


@pytest.mark.parametrize(
    ("name", "words"), [("inv", "matrix 1 .* singular"), ("cholesky", "matrix 1 .* first 2 rows")]
)
def test_the_matrix_that_fails_is_named(name: str, words: str) -> None:
    matrices = minitorch.stack([minitorch.eye(2), minitorch.ones(2, 2)])
    with pytest.raises(minitorch.linalg.LinAlgError, match=words):
        getattr(minitorch.linalg, name)(matrices)
