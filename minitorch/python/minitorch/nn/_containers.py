"""Modules that hold other modules, by position or by name."""

from __future__ import annotations

import itertools
import operator
from collections import OrderedDict
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from typing import TYPE_CHECKING, Any, cast, overload

from ._module import Module

if TYPE_CHECKING:
    from typing import Self


class _Container(Module):
    @property
    def _held(self) -> dict[str, Module]:
        return cast("dict[str, Module]", self._modules)

    def __len__(self) -> int:
        return len(self._modules)


class _Row(_Container):
    """What `Sequential` and `ModuleList` share: they behave as a list."""

    def _name_at(self, index: int) -> str:
        if not -len(self) <= operator.index(index) < len(self):
            raise IndexError(f"index {index} is out of range for {len(self)} modules")
        return [*self._modules][index]

    def _renumber(self, modules: Iterable[Module]) -> None:
        numbered = _Row()
        numbered._add(modules)
        self._modules = numbered._modules

    def _slice(self, named: list[tuple[str, Module]]) -> Self:
        raise NotImplementedError

    @overload
    def __getitem__(self, index: int) -> Module: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Module:
        if isinstance(index, slice):
            return self._slice([*self._held.items()][index])
        return self._held[self._name_at(index)]

    def __setitem__(self, index: int, module: Module) -> None:
        self.add_module(self._name_at(index), module)

    def __delitem__(self, index: int | slice) -> None:
        modules = [*self]
        del modules[index]
        self._renumber(modules)

    def __iter__(self) -> Iterator[Module]:
        return iter(self._held.values())

    def _add(self, modules: Iterable[Module]) -> Self:
        for module in [*modules]:
            name = str(len(self))
            # A slice of a `Sequential` keeps its names. PyTorch would overwrite one of its modules.
            if name in self._modules:
                raise KeyError(
                    f"the new module would be named {name}, and that name is taken. "
                    "Number the modules from 0 first, with `nn.Sequential(*modules)`."
                )
            self.add_module(name, module)
        return self

    def append(self, module: Module) -> Self:
        return self._add([module])

    def insert(self, index: int, module: Module) -> Self:
        if index == len(self):
            return self._add([module])
        modules = [*self]
        modules.insert(index, module)
        self._renumber(modules)
        return self

    def pop(self, key: int) -> Module:
        module = self[key]
        del self[key]
        return module


class Sequential(_Row):
    """Calls its modules in turn, each on the last one's result. One dictionary gives them names."""

    def __init__(self, *args: Module | Mapping[str, Module]) -> None:
        super().__init__()
        if len(args) == 1 and isinstance(args[0], Mapping):
            for name, module in args[0].items():
                self.add_module(name, module)
        else:
            self._add(cast("Iterable[Module]", args))

    def __iadd__(self, modules: Iterable[Module]) -> Self:
        return self._add(modules)

    def __add__(self, other: Sequential) -> Sequential:
        return Sequential(*self, *other)

    def extend(self, modules: Iterable[Module]) -> Self:
        for module in [*modules]:
            self.append(module)
        return self

    def _slice(self, named: list[tuple[str, Module]]) -> Self:
        return type(self)(OrderedDict(named))

    def forward(self, input: Any) -> Any:
        for module in self:
            input = module(input)
        return input


class ModuleList(_Row):
    """A list whose modules count as submodules, as those of a plain list do not."""

    def __init__(self, modules: Iterable[Module] | None = None) -> None:
        super().__init__()
        if modules is not None:
            self += modules

    def __iadd__(self, modules: Iterable[Module]) -> Self:
        return self.extend(modules)

    def __add__(self, other: Iterable[Module]) -> ModuleList:
        return ModuleList([*self, *other])

    def extend(self, modules: Iterable[Module]) -> Self:
        return self._add(modules)

    def _slice(self, named: list[tuple[str, Module]]) -> Self:
        return type(self)([module for _, module in named])

    def _child_lines(self) -> list[str]:
        lines, first = [], 0
        for text, run in itertools.groupby(map(repr, self)):
            count = len([*run])
            last = first + count - 1
            lines.append(
                f"({first}-{last}): {count} x {text}" if count > 1 else f"({first}): {text}"
            )
            first += count
        return lines


class ModuleDict(_Container):
    """A dictionary whose modules count as submodules."""

    def __init__(
        self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]] | None = None
    ) -> None:
        super().__init__()
        if modules is not None:
            self.update(modules)

    def __getitem__(self, key: str) -> Module:
        return self._held[key]

    def __setitem__(self, key: str, module: Module) -> None:
        self.add_module(key, module)

    def __delitem__(self, key: str) -> None:
        del self._modules[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._modules)

    def __contains__(self, key: str) -> bool:
        return key in self._modules

    def keys(self) -> KeysView[str]:
        return self._held.keys()

    def values(self) -> ValuesView[Module]:
        return self._held.values()

    def items(self) -> ItemsView[str, Module]:
        return self._held.items()

    def clear(self) -> None:
        self._modules.clear()

    def pop(self, key: str) -> Module:
        return self._held.pop(key)

    def update(self, modules: Mapping[str, Module] | Iterable[tuple[str, Module]]) -> None:
        for key, module in dict(modules).items():
            self[key] = module
