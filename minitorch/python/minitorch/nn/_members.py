"""How a module keeps its parameters, buffers and submodules, and finds them again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias, TypeVar

from minitorch import Tensor

from .parameter import Parameter

T = TypeVar("T")
#: A `Module`, which is defined on top of this file.
Submodule: TypeAlias = Any

_TABLES = ("_parameters", "_buffers", "_modules")


def dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


class Members:
    """The part of `Module` that makes it a tree: assigning an attribute files it by its type."""

    _parameters: dict[str, Parameter | None]
    _buffers: dict[str, Tensor | None]
    _modules: dict[str, Submodule | None]
    _non_persistent_buffers_set: set[str]

    def __init__(self) -> None:
        vars(self).update({table: {} for table in _TABLES}, _non_persistent_buffers_set=set())

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """Adds a parameter. `None` reserves the name, as for a missing bias."""
        self._file("_parameters", name, param, Parameter)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Adds a tensor that moves with the module but is not learned.

        Unless `persistent`, it stays out of the `state_dict`.
        """
        self._file("_buffers", name, tensor, Tensor)
        self._non_persistent_buffers_set.discard(name)
        if not persistent:
            self._non_persistent_buffers_set.add(name)

    def add_module(self, name: str, module: Submodule | None) -> None:
        """Adds a submodule, under a name that need not be an identifier."""
        self._file("_modules", name, module, Members)

    register_module = add_module

    def _file(self, table: str, name: str, value: object, kind: type) -> None:
        if table not in vars(self):
            raise AttributeError(
                f"cannot assign `{name}` before Module.__init__() has run.\n"
                f"Call super().__init__() first in {type(self).__name__}.__init__."
            )
        if not isinstance(name, str):
            raise TypeError(f"a member's name is a {type(name).__name__}.\nExpected a str.")
        if not name or "." in name:
            raise KeyError(f"{name!r} cannot name a member: it is empty, or has a dot in it")
        if name not in vars(self)[table] and hasattr(self, name):
            raise KeyError(f"the attribute {name!r} already exists")
        if value is not None and not isinstance(value, kind):
            expected = "Module" if kind is Members else kind.__name__
            raise TypeError(
                f"cannot assign a {type(value).__name__} to `{name}`.\n"
                f"Expected a {expected} or None."
            )
        vars(self)[table][name] = value

    def _table_with(self, name: str) -> dict[str, Any] | None:
        return next((vars(self)[it] for it in _TABLES if name in vars(self).get(it, ())), None)

    def __setattr__(self, name: str, value: Any) -> None:
        # Parameters and buffers go through the `register_` methods, which a subclass may override.
        attributes = vars(self)
        if isinstance(value, Parameter) or name in attributes.get("_parameters", ()):
            self._make_way("_parameters", name)
            self.register_parameter(name, value)
        elif isinstance(value, Members) or name in attributes.get("_modules", ()):
            self._make_way("_modules", name)
            self._file("_modules", name, value, Members)
        elif name not in attributes.get("_buffers", ()):
            super().__setattr__(name, value)
        elif name in self._non_persistent_buffers_set:
            self.register_buffer(name, value, persistent=False)
        else:
            self.register_buffer(name, value)

    def _make_way(self, table: str, name: str) -> None:
        """Removes whatever has this name outside `table`."""
        if table in vars(self) and name not in vars(self)[table]:
            (self._table_with(name) or vars(self)).pop(name, None)
            self._non_persistent_buffers_set.discard(name)

    def __getattr__(self, name: str) -> Any:
        attributes = vars(self)
        for table in _TABLES:
            if name in attributes.get(table, ()):
                return attributes[table][name]
        raise AttributeError(f"'{type(self).__name__}' object has no attribute '{name}'")

    def __delattr__(self, name: str) -> None:
        table = self._table_with(name)
        if table is None:
            super().__delattr__(name)
        else:
            del table[name]
            self._non_persistent_buffers_set.discard(name)

    def __dir__(self) -> list[str]:
        members = [name for table in _TABLES for name in vars(self)[table] if name.isidentifier()]
        return sorted([*super().__dir__(), *members])

    def named_children(self) -> Iterator[tuple[str, Submodule]]:
        """Yields each direct submodule once, with its name."""
        return _once_each((name, it) for name, it in self._modules.items() if it is not None)

    def named_modules(
        self, memo: set[Submodule] | None = None, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Submodule]]:
        """Yields this module and all below it, parents first, with their dotted names.

        Those in `memo` are left out.
        """
        memo = set() if memo is None else memo
        if self in memo:
            return
        if remove_duplicate:
            memo.add(self)
        yield prefix, self
        for name, child in self._modules.items():
            if child is not None:
                yield from child.named_modules(memo, dotted(prefix, name), remove_duplicate)

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Yields the parameters with their dotted names. A shared one comes once."""
        return self._named(lambda it: it._parameters, prefix, recurse, remove_duplicate)

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """Yields the buffers with their dotted names. A shared one comes once."""
        return self._named(lambda it: it._buffers, prefix, recurse, remove_duplicate)

    def _named(
        self,
        table: Callable[[Members], Mapping[str, T | None]],
        prefix: str,
        recurse: bool,
        once: bool,
    ) -> Iterator[tuple[str, T]]:
        owners: Iterable[tuple[str, Members]] = [(prefix, self)]
        if recurse:
            owners = self.named_modules(prefix=prefix, remove_duplicate=once)
        members = (
            (dotted(path, name), member)
            for path, owner in owners
            for name, member in table(owner).items()
            if member is not None
        )
        return _once_each(members) if once else members

    def children(self) -> Iterator[Submodule]:
        return (module for _, module in self.named_children())

    def modules(self, remove_duplicate: bool = True) -> Iterator[Submodule]:
        return (module for _, module in self.named_modules(remove_duplicate=remove_duplicate))

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def get_submodule(self, target: str) -> Submodule:
        """Returns the module with a dotted name, such as `"blocks.0.attention"`."""
        module = self
        for name in target.split(".") if target else []:
            module = getattr(module, name, None)  # type: ignore[assignment]
            if not isinstance(module, Members):
                raise AttributeError(f"the module has no submodule named {target!r}")  # noqa: TRY004
        return module

    def get_parameter(self, target: str) -> Parameter:
        path, _, name = target.rpartition(".")
        parameter = getattr(self.get_submodule(path), name, None)
        if not isinstance(parameter, Parameter):
            raise AttributeError(f"the module has no parameter named {target!r}")  # noqa: TRY004
        return parameter

    def get_buffer(self, target: str) -> Tensor:
        path, _, name = target.rpartition(".")
        owner = self.get_submodule(path)
        if name not in owner._buffers:
            raise AttributeError(f"the module has no buffer named {target!r}")
        buffer: Tensor = getattr(owner, name)
        return buffer


def _once_each(named: Iterator[tuple[str, T]]) -> Iterator[tuple[str, T]]:
    seen = set()
    for name, member in named:
        if id(member) not in seen:
            seen.add(id(member))
            yield name, member
