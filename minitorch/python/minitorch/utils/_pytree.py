"""Nested tuples, lists and dicts as trees, whose leaves are everything else."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from .. import _missing


class TreeSpec(NamedTuple):
    """A tree without its leaves. A leaf's place has no `kind`."""

    kind: Any
    keys: tuple[Any, ...] = ()
    children: tuple["TreeSpec", ...] = ()


def tree_flatten(tree: Any) -> tuple[list[Any], TreeSpec]:
    leaves: list[Any] = []
    return leaves, _flatten(tree, leaves)


def _flatten(tree: Any, leaves: list[Any]) -> TreeSpec:
    kind = type(tree)
    if kind in (dict, OrderedDict):
        return TreeSpec(kind, tuple(tree), tuple(_flatten(it, leaves) for it in tree.values()))
    if kind in (list, tuple) or (isinstance(tree, tuple) and hasattr(kind, "_fields")):
        return TreeSpec(kind, (), tuple(_flatten(it, leaves) for it in tree))
    leaves.append(tree)
    return TreeSpec(None)


def tree_unflatten(leaves: Iterable[Any], treespec: TreeSpec) -> Any:
    return _unflatten(iter(leaves), treespec)


def _unflatten(leaves: Iterator[Any], spec: TreeSpec) -> Any:
    if spec.kind is None:
        return next(leaves)
    children = [_unflatten(leaves, child) for child in spec.children]
    if issubclass(spec.kind, dict):
        return spec.kind(zip(spec.keys, children, strict=True))
    return spec.kind._make(children) if hasattr(spec.kind, "_fields") else spec.kind(children)


def tree_leaves(tree: Any) -> list[Any]:
    return tree_flatten(tree)[0]


def tree_map(func: Callable[[Any], Any], tree: Any) -> Any:
    leaves, spec = tree_flatten(tree)
    return tree_unflatten(map(func, leaves), spec)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
