"""`distributions` against PyTorch's: samples, statistics and their gradients."""

import importlib
from collections.abc import Callable
from typing import Any

import pytest
from both import agree, both_refuse

import minitorch

pytestmark = pytest.mark.skipif(not hasattr(minitorch, "poisson"), reason="it needs the long tail")

# Each takes the module, and two matrices of numbers from 0.1 to 0.9.
Make = Callable[[Any, Any, Any], Any]
FAMILIES: dict[str, Make] = {
    "Normal": lambda d, a, b: d.Normal(a, b[0]),
    "Laplace": lambda d, a, b: d.Laplace(a, b),
    "Cauchy": lambda d, a, b: d.Cauchy(a, b),
    "Gumbel": lambda d, a, b: d.Gumbel(a, b),
    "Uniform": lambda d, a, b: d.Uniform(-a, b),
    "Exponential": lambda d, a, b: d.Exponential(a),
    "LogNormal": lambda d, a, b: d.LogNormal(a, b),
    "HalfNormal": lambda d, a, b: d.HalfNormal(a),
    "Bernoulli": lambda d, a, b: d.Bernoulli(a),
    "Bernoulli of logits": lambda d, a, b: d.Bernoulli(logits=a - b),
    "Binomial": lambda d, a, b: d.Binomial(40, a),
    "Geometric": lambda d, a, b: d.Geometric(a),
    "Poisson": lambda d, a, b: d.Poisson(a * 20),
    "Categorical": lambda d, a, b: d.Categorical(a),
    "Categorical of logits": lambda d, a, b: d.Categorical(logits=a * 3),
    "OneHotCategorical": lambda d, a, b: d.OneHotCategorical(a),
    "StraightThrough": lambda d, a, b: d.OneHotCategoricalStraightThrough(logits=a),
    "Multinomial": lambda d, a, b: d.Multinomial(7, a),
    "Mixture": lambda d, a, b: d.MixtureSameFamily(d.Categorical(a), d.Normal(b, a)),
    "Independent": lambda d, a, b: d.Independent(d.Normal(a, b), 1),
    "tanh": lambda d, a, b: d.TransformedDistribution(d.Normal(a, b), d.TanhTransform(1)),
    "falling": lambda d, a, b: d.TransformedDistribution(
        d.Normal(a[0], b[0]), [d.AffineTransform(a, -b), d.SigmoidTransform()]
    ),
    "joint": lambda d, a, b: d.TransformedDistribution(
        d.Normal(a, b), [d.AffineTransform(1, 2, event_dim=1), d.SoftplusTransform()]
    ),
    "inverse": lambda d, a, b: d.TransformedDistribution(
        d.Exponential(a), d.ComposeTransform([d.ExpTransform(), d.PowerTransform(b)]).inv
    ),
    "Gamma": lambda d, a, b: d.Gamma(a * 5, b),
    "Chi2": lambda d, a, b: d.Chi2(a * 5),
    "StudentT": lambda d, a, b: d.StudentT(a * 5, b, a),
    "Beta": lambda d, a, b: d.Beta(a * 5, b * 5),
    "Dirichlet": lambda d, a, b: d.Dirichlet(a * 5),
}
# PyTorch approximates the gradients of these samples. Ours are checked against their definition.
IMPLICIT = ("Gamma", "Chi2", "StudentT", "Beta", "Dirichlet")


def parameters(t: Any) -> list[Any]:
    return [(t.rand(2, 3, dtype=t.float64) * 0.8 + 0.1).requires_grad_() for _ in range(2)]


def with_gradients(t: Any, result: Any, inputs: list[Any]) -> Any:
    if not result.requires_grad:
        return result
    loss = (result.nan_to_num(0, 0, 0) + 1).square().sum()
    grads = t.autograd.grad(loss, inputs, retain_graph=True, allow_unused=True)
    return result, [t.zeros(2, 3).double() if grad is None else grad for grad in grads]


@pytest.mark.parametrize("name", FAMILIES)
def test_it_agrees_with_pytorch(name: str) -> None:
    def program(t: Any) -> Any:
        inputs = parameters(t)
        it = FAMILIES[name](t.distributions, *inputs)
        value = it.sample((4,))
        results: dict[str, Any] = {
            "shapes": (tuple(it.batch_shape), tuple(it.event_shape), it.has_rsample),
            "samples": (value, it.sample(), it.expand((5, *it.batch_shape)).sample()),
        }
        questions = {
            "log_prob": lambda: it.log_prob(value),
            "mean": lambda: it.mean,
            "mode": lambda: it.mode.detach(),
            "stddev": lambda: it.stddev.detach(),
            "cdf": lambda: it.cdf(value).detach(),
            "icdf": lambda: it.icdf(inputs[0]),
            "support": it.enumerate_support,
            "rsample": lambda: it.rsample((2,)).detach() if name in IMPLICIT else it.rsample((2,)),
            "entropy": it.entropy,
        }
        for question, ask in questions.items():
            try:
                results[question] = with_gradients(t, ask(), inputs)
            except NotImplementedError:
                results[question] = None
        return results

    # PyTorch's gamma sampler, and its multinomial's entropy, each have a float32 constant.
    agree(program, 1e-6 if name in (*IMPLICIT, "Multinomial") else 1e-9)


@pytest.mark.parametrize(
    ("first", "second"),
    [(name, name) for name in FAMILIES]
    + [(name, "Normal") for name in ("Laplace", "Uniform", "Exponential", "Gamma", "Gumbel")],
)
def test_the_divergence_agrees_with_pytorch(first: str, second: str) -> None:
    def program(t: Any) -> Any:
        a, b = inputs = parameters(t)
        p = FAMILIES[first](t.distributions, a, b)
        q = FAMILIES[second](t.distributions, b, a * 1.1)
        try:
            return with_gradients(t, t.distributions.kl_divergence(p, q), inputs)
        except NotImplementedError:
            return None

    agree(program, 1e-9)


@pytest.mark.parametrize("shape", [0.05, 0.7, 3.0, 40.0, 5e3, 2e6])
def test_a_gamma_sample_keeps_its_quantile(shape: float) -> None:
    minitorch.manual_seed(0)
    shapes = minitorch.full((20,), shape, dtype=minitorch.float64, requires_grad=True)
    value = minitorch.distributions.Gamma(shapes, 1.0).rsample()
    (grad,) = minitorch.autograd.grad(value.sum(), shapes)
    step = 1e-4 * min(shape, 1) ** 2
    below, above = (
        (shapes + change).igamma(value + change * grad).tolist() for change in (-step, step)
    )
    assert below == pytest.approx(above, abs=1e-10 if shape < 1e6 else 1e-12)


@pytest.mark.parametrize("shapes", [(0.5, 0.7), (2.0, 9.0), (30.0, 1.0), (200.0, 300.0)])
def test_beta_samples_have_the_gradient_of_their_mean(shapes: tuple[float, float]) -> None:
    minitorch.manual_seed(0)
    pair = minitorch.tensor(shapes, dtype=minitorch.float64, requires_grad=True)
    beta = minitorch.distributions.Beta(pair[0], pair[1])
    (estimate,) = minitorch.autograd.grad(beta.rsample((4000,)).mean(), pair, retain_graph=True)
    (exact,) = minitorch.autograd.grad(beta.mean, pair)
    assert estimate.tolist() == pytest.approx(exact.tolist(), rel=0.05)


def test_a_category_may_be_ruled_out() -> None:
    def program(t: Any) -> Any:
        logits = t.tensor([0.3, -float("inf"), 1.0])
        it = t.distributions.Categorical(logits=logits)
        even = t.distributions.Categorical(t.ones(3))
        divergences = [t.distributions.kl_divergence(*pair) for pair in ((it, even), (even, it))]
        return it.sample((50,)), it.entropy(), divergences

    agree(program)


@pytest.mark.parametrize(
    "call",
    [
        lambda t: t.distributions.Normal(0.0, -1.0),
        lambda t: t.distributions.Uniform(1.0, 0.0),
        lambda t: t.distributions.Bernoulli(),
        lambda t: t.distributions.Bernoulli(0.5).log_prob(t.tensor(0.5)),
        lambda t: t.distributions.Categorical(t.tensor([1.0, -0.5])),
        lambda t: t.distributions.Categorical(t.ones(2)).log_prob(t.tensor(2)),
        lambda t: t.distributions.Normal(t.zeros(2), 1.0).log_prob(t.zeros(3)),
        lambda t: t.distributions.Normal(0.0, 1.0).log_prob(0.5),
        lambda t: t.distributions.Independent(t.distributions.Normal(0.0, 1.0), 1),
    ],
)
def test_bad_arguments_are_refused(call: Callable[[Any], Any]) -> None:
    both_refuse(call)


def test_each_class_has_pytorchs_module() -> None:
    module = importlib.import_module("minitorch.distributions.one_hot_categorical")
    assert module.OneHotCategorical is minitorch.distributions.OneHotCategorical


def test_the_operators_behind_implicit_gradients() -> None:
    def program(torch: Any) -> Any:
        alpha = torch.tensor([0.5, 2.0, 7.0], dtype=torch.float64)
        x = torch.tensor([0.1, 0.3, 0.6], dtype=torch.float64)
        total = alpha.sum().expand(3)
        return torch._standard_gamma_grad(alpha, x * 5), torch._dirichlet_grad(x, alpha, total)

    # PyTorch approximates both to about three digits.
    agree(program, tolerance=2e-3)
