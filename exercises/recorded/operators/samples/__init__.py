"""The written samples of each operator. `variations.py` multiplies the first of each."""

from ..declarations import Operator
from . import composites, copies, create, elementwise, indexing, layers, linalg, reduce, views
from .call import Call

__all__ = ["Call", "calls_of"]

# An entry serves each overload of that name whose arguments it fits, unless it names one overload.
BY_NAME: dict[str, list[Call]] = {
    **composites.CALLS,
    **copies.CALLS,
    **create.CALLS,
    **indexing.CALLS,
    **layers.CALLS,
    **linalg.CALLS,
    **views.CALLS,
}
# The other operators of these families get samples from their schemas alone.
BY_FAMILY = {
    "elementwise": elementwise.calls,
    "reduce": reduce.calls,
    "pointwise": composites.pointwise,
    "predicates": elementwise.calls,
    "norms": composites.norms,
}
LIKE_FAMILY = {"hypot": "elementwise", "nansum": "reduce"}


def calls_of(operator: Operator) -> list[Call]:
    names = [operator.name, operator.name.removesuffix("_")]
    for name in [*(f"{name}.{operator.overload}" for name in names), *names]:
        if name in BY_NAME:
            return BY_NAME[name]
    family = LIKE_FAMILY.get(operator.name, operator.family)
    return list(BY_FAMILY[family](operator)) if family in BY_FAMILY else []
