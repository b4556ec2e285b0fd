"""The deliberate differences from PyTorch, in the book's words. Whatever is not here is a failure."""

from collections.abc import Callable
from dataclasses import dataclass

from operators.declarations import Operator
from outcomes import Mismatch

COMPLEX = "neg add sub mul div abs exp sum mean mm bmm addmm matmul real imag"


@dataclass(frozen=True)
class Failure:
    operator: Operator
    #: The arguments, in the recordings' notation.
    call: str
    mismatch: Mismatch

    def of(self, names: str, *aspects: str) -> bool:
        is_named = not names or self.operator.name.removesuffix("_") in names.split()
        return is_named and (not aspects or self.mismatch.aspect in aspects)

    def has(self, *texts: str) -> bool:
        return any(text in f"{self.call} {self.mismatch.details}" for text in texts)


DIFFERENCES: dict[str, Callable[[Failure], bool]] = {
    "Other operators refuse complex tensors": lambda f: (
        f.of("", "refused", "error")
        and f.has("c64", "c128")
        and not f.of(COMPLEX)
        and f.operator.family not in ("create", "views", "copies")
    ),
    "There is no `complex32`": lambda f: f.of("view_as_complex", "refused") and f.has("f16"),
    "An index out of range is always an `Index` error": lambda f: (
        f.of("gather scatter scatter_add index_select", "error") and f.has("got IndexError")
    ),
    "`masked_fill_` and `index_put_` refuse an expanded tensor": lambda f: (
        f.of("masked_fill index_put", "refused") and f.has(":0,1")
    ),
    "`tril_` and `triu_` refuse an expanded tensor": lambda f: (
        f.of("tril triu", "refused") and f.has(":0,1")
    ),
    "`permute` reports a dimension out of range before a list that is too long": lambda f: (
        f.of("permute", "error") and f.has("(0;1;2)")
    ),
    "`avg_pool2d` of a matrix is a `Runtime` error": lambda f: (
        f.of("avg_pool2d im2col", "error") and f.has("f32[2,3]")
    ),
    "`F.pad` of a tensor of the wrong rank for its mode is a `ValueError`": lambda f: (
        f.of("pad", "error") and f.has("got ValueError")
    ),
    "`im2col` and `col2im` take integers too": lambda f: (
        f.of("im2col col2im", "accepted") and f.has("not implemented for")
    ),
    "`unfold_backward` lays its result out in the order of its input": lambda f: f.of(
        "unfold_backward", "layout"
    ),
    "An empty `dim` means all the dimensions to `logsumexp`": lambda f: (
        f.of("logsumexp", "accepted") and f.has(" () ")
    ),
    "`var` and `std` with an empty `dim` have the gradient of the whole": lambda f: (
        f.of("var std", "gradient") and f.has(" () ")
    ),
    "Layer normalisation of a row whose sum or variance overflows": lambda f: (
        f.of("native_layer_norm", "elements") and f.has("~special")
    ),
    "may give NaN where PyTorch's formula gives an infinity": lambda f: (
        f.of("native_layer_norm_backward _causal_softmax_backward", "gradient")
        and f.has("~special")
    ),
    "The gradient of `prod` is NaN where a 0 meets an infinity or NaN": lambda f: (
        f.of("prod", "gradient") and f.has("~special")
    ),
}


def is_deliberate(failure: Failure) -> bool:
    return any(covers(failure) for covers in DIFFERENCES.values())
