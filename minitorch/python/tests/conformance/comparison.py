"""Running one case on both libraries, and finding the first place where they differ."""

import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import torch
from both import traced

import minitorch

from .translation import Translator

#: For each dtype: a relative tolerance, an absolute one, and a share of the largest element.
#: The last allows for the rounding of a sum, whose error follows its terms and not its result.
TOLERANCES = {
    torch.float64: (1e-7, 1e-7, 0.0),
    torch.float32: (1e-5, 1e-5, 2e-6),
    torch.float16: (1e-3, 1e-5, 1e-3),
    torch.bfloat16: (1.6e-2, 1e-5, 8e-3),
}
#: We may be this many times as far from the `float64` result as PyTorch is.
ERROR_RATIO = 4


@dataclass
class Case:
    """One sample, called in one way."""

    #: Returns the text that names the call in a report.
    describe: Callable[[], str]
    #: Makes the call on one library, and returns the results by name.
    run: Callable[[Translator], dict[str, Any]]
    #: The class of the exception that PyTorch's tests expect, if the sample is an error input.
    error: type[BaseException] | None = None
    #: Whether the elements of the result are defined, which those of `empty` are not.
    has_elements: bool = True
    #: Whether the sample was written for another name, so that PyTorch may refuse it by chance.
    is_variant: bool = False
    #: An exception by which minitorch says that it does not offer this way to call it.
    not_offered: type[Exception] | None = None


def reference_device(device: str) -> str:
    """With the simulator there is no GPU for PyTorch, so it computes on the CPU."""
    return device if torch.cuda.is_available() else "cpu"


def disagreement(case: Case, device: str, reached: set[str]) -> str | None:
    """Describes the first difference, if any, and adds the operators that ran to `reached`."""
    expected, drawn = run_pytorch(case, device)
    if case.is_variant and isinstance(expected, BaseException):
        return None
    if case.error is None and isinstance(expected, BaseException):
        # Otherwise a fault in this suite could pass for agreement.
        return f"PyTorch itself raised {summary(expected)}"
    minitorch.manual_seed(0)
    moved_to = None if reference_device(device) == device else device
    got = traced(lambda: outcome(case, Translator(minitorch, moved_to)), reached)

    if case.not_offered and isinstance(got, case.not_offered):
        return None
    if case.error and isinstance(expected, BaseException):
        kind = case.error if isinstance(expected, case.error) else type(expected)
        if isinstance(got, kind):
            return None
        ours = summary(got) if isinstance(got, BaseException) else "no error"
        return f"expected {summary(expected)}\ngot {ours}"
    if case.error and isinstance(got, case.error):
        # The sample asks for this error, though PyTorch itself fails to raise it.
        return None
    if isinstance(got, BaseException):
        return f"raised {summary(got)}"

    # Only on the CPU does a seed give PyTorch's numbers.
    has_elements = case.has_elements and (device == "cpu" or not drawn)
    exact: dict[str, Any] | None = None
    theirs, ours_by_place = dict(leaves(expected)), dict(leaves(got))
    if missing := [place for place in theirs if place not in ours_by_place]:
        return f"PyTorch gives {', '.join(missing)}, and we do not"
    if extra := [place for place in ours_by_place if place not in theirs]:
        return f"we give {', '.join(extra)}, and PyTorch does not"
    for place, their in theirs.items():
        our = ours_by_place[place]
        if facts(our) != facts(their):
            return f"{place}: expected {facts(their)}, got {facts(our)}"
        if is_tensor(their) and moved_to is None and our.device.type != their.device.type:
            return f"{place}: expected a tensor on {their.device}, got one on {our.device}"
        if not has_elements or not isinstance(their, torch.Tensor | float | complex):
            continue
        their, our = on_the_cpu(their), on_the_cpu(our)
        if is_close(our, their).all():
            continue
        if exact is None:
            wide, drawn_wide = run_pytorch(case, device, widens=True)
            # If it drew other random numbers in `float64`, it says nothing about rounding.
            exact = dict(leaves(wide)) if drawn_wide == drawn else {}
        if not is_as_accurate(our, their, exact.get(place)):
            return f"{place}: {first_difference(our, their)}"
    return None


def run_pytorch(case: Case, device: str, widens: bool = False) -> tuple[Any, bytes]:
    """Returns the outcome, and the state of the device's generator if the case changed that."""
    # `torch.manual_seed` takes longer than most samples do.
    generator = torch.default_generator.manual_seed(0)
    if reference_device(device) != "cpu":
        generator = torch.cuda.default_generators[torch.cuda.current_device()].manual_seed(0)
    before = generator.get_state()
    result = outcome(case, Translator(torch, widens=widens))
    after = generator.get_state()
    return result, b"" if torch.equal(before, after) else after.numpy().tobytes()


def outcome(case: Case, translate: Translator) -> Any:
    with warnings.catch_warnings():
        expects_warning = case.error is not None and issubclass(case.error, Warning)
        warnings.simplefilter("error" if expects_warning else "ignore")
        try:
            return case.run(translate)
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # noqa: BLE001 (a Rust panic is no `Exception`)
            return error


def summary(error: BaseException) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split()):.300}"


def leaves(x: Any, place: str = "") -> Iterator[tuple[str, Any]]:
    """Yields whatever is inside any containers, each with a name for its place."""
    if isinstance(x, Mapping):
        for key, value in x.items():
            yield from leaves(value, f"{place} {key}".lstrip())
    elif isinstance(x, list | tuple):
        for index, value in enumerate(x):
            yield from leaves(value, f"{place}[{index}]")
    else:
        yield place, x


def is_tensor(x: object) -> bool:
    return isinstance(x, torch.Tensor | minitorch.Tensor)


def facts(x: Any) -> str:
    """Describes all that must be equal exactly."""
    if not is_tensor(x):
        return type(x).__name__ if isinstance(x, float | complex) else repr(x)
    text = f"{str(x.dtype).removeprefix('torch.')}{list(x.shape)}"
    if isinstance(x, torch.Tensor) and x.layout != torch.strided:
        text += " that is sparse"
    return text + " that requires grad" * x.requires_grad


def on_the_cpu(x: Any) -> torch.Tensor:
    if not is_tensor(x):
        return torch.tensor(x, dtype=torch.float64 if isinstance(x, float) else torch.complex128)
    x = x.detach().cpu().resolve_conj().resolve_neg()
    x = x if isinstance(x, torch.Tensor) else torch.from_dlpack(x)
    result: torch.Tensor = torch.view_as_real(x) if x.is_complex() else x
    return result


def is_close(got: torch.Tensor, expected: torch.Tensor, slack: float = 0.0) -> torch.Tensor:
    if got.dtype not in TOLERANCES or got.numel() == 0:
        return got == expected
    relative, absolute, share = TOLERANCES[got.dtype]
    got, expected = got.double(), expected.double()
    absolute += slack + share * largest(expected)
    return torch.isclose(got, expected, relative, absolute, equal_nan=True)


def largest(x: torch.Tensor) -> float:
    return x.nan_to_num(0.0, 0.0, 0.0).abs().max().item()


def is_as_accurate(got: torch.Tensor, expected: torch.Tensor, exact: Any) -> bool:
    """Returns whether rounding explains a difference, going by PyTorch's result in `float64`."""
    if got.dtype not in TOLERANCES or not is_tensor(exact):
        return False
    exact = on_the_cpu(exact)
    if exact.shape != got.shape:
        return False
    slack = ERROR_RATIO * largest(expected - exact)
    return bool((is_close(got, exact, slack) | is_close(got, expected)).all())


def first_difference(got: torch.Tensor, expected: torch.Tensor) -> str:
    wrong = (~is_close(got, expected)).nonzero()
    index = tuple(wrong[0].tolist())
    return (
        f"{len(wrong)} of {got.numel()} elements differ. At {list(index)}, "
        f"expected {expected[index].item()} and got {got[index].item()}"
    )


def gradients(translate: Translator, results: Any, inputs: dict[str, Any]) -> dict[str, Any]:
    """Passes the same random gradients back through `results`, whichever library made them."""
    outputs = [x for _, x in leaves(results) if is_tensor(x) and x.requires_grad]
    wanted = {place: x for place, x in leaves(inputs) if is_tensor(x) and x.requires_grad}
    if not outputs or not wanted:
        return {}
    generator = torch.Generator().manual_seed(1)
    seeds = []
    for output in outputs:
        # These fit every floating-point dtype exactly.
        seed = torch.randint(-32, 33, [output.numel()], generator=generator) / 16
        seeds.append(translate.elements(seed).view(output.shape).to(output.device, output.dtype))
    found = translate.library.autograd.grad(outputs, [*wanted.values()], seeds, allow_unused=True)
    named = {}
    for (place, x), gradient in zip(wanted.items(), found, strict=True):
        named[f"the gradient of {place}"] = x.new_zeros(x.shape) if gradient is None else gradient
    return named


def show(*args: Any, **kwargs: Any) -> str:
    """Writes a call's arguments, with the elements of the smallest tensors only."""
    named = [f"{name}={brief(value)}" for name, value in kwargs.items()]
    return f"({', '.join([*map(brief, args), *named])})"


def brief(x: Any) -> str:
    if isinstance(x, list | tuple):
        return f"[{', '.join(map(brief, x))}]"
    if not isinstance(x, torch.Tensor):
        return f"{x!r:.80}"
    text = facts(x.detach())
    if x.layout != torch.strided or x.is_meta:
        return text
    if not x.is_contiguous():
        text += f" with strides {list(x.stride())}"
    return text + (f"={x.tolist()}" if 0 < x.numel() <= 4 else "")
