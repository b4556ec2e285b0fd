"""Copying a sample of PyTorch's for either library: its tensors, dtypes, modules and functions."""

import copy
import functools
import importlib
import types
from collections import defaultdict
from typing import Any

import torch
from torch.testing._utils import wrapper_set_seed

import minitorch

NAMESPACES = """
    nn.functional. nn. nn.utils.rnn. linalg. special. optim. optim.lr_scheduler. Tensor.
"""
CONSTANTS = (torch.dtype, torch.layout, torch.memory_format)


def find(library: Any, path: str) -> Any:
    """Returns what `library` has at a path such as `nn.functional.relu`, or `None`."""
    found = library
    for name in path.split("."):
        found = getattr(found, name, None)
    return found


@functools.cache
def paths_by_id() -> dict[int, list[str]]:
    paths = defaultdict(list)
    for prefix in ["", *NAMESPACES.split()]:
        namespace = find(torch, prefix[:-1]) if prefix else torch
        owners = namespace.__mro__ if isinstance(namespace, type) else [namespace]
        for owner in owners:
            for name, member in vars(owner).items():
                paths[id(member)].append(prefix + name)
    return paths


def remember_arguments(module: Any) -> None:
    """Makes a class keep its constructor's arguments, so that minitorch can build the same."""
    construct = module.__init__

    def construct_and_remember(self: Any, *args: Any, **kwargs: Any) -> None:
        construct(self, *args, **kwargs)
        self.constructed_from = (args, kwargs)

    module.__init__ = construct_and_remember


# Some samples pass one of these as an argument.
remember_arguments(torch.nn.TransformerEncoderLayer)
remember_arguments(torch.nn.PairwiseDistance)


def call_unseeded(function: Any, *args: Any, **kwargs: Any) -> Any:
    return function(*args, **kwargs)


class Translator:
    """Makes one library's copy of a sample. Tensors that share memory still do in the copy."""

    def __init__(self, library: Any, device: str | None = None, widens: bool = False) -> None:
        self.library = library
        #: Where the sample's CPU tensors go, if they must move.
        self.device = device
        #: Whether every floating-point dtype becomes `float64`.
        self.widens = widens
        self.copies: dict[int, Any] = {}
        self.storages: dict[tuple[int, torch.dtype], Any] = {}

    def __call__(self, x: Any) -> Any:
        if isinstance(x, torch.Tensor):
            if id(x) not in self.copies:
                self.copies[id(x)] = self.tensor(x)
            return self.copies[id(x)]
        if isinstance(x, CONSTANTS):
            is_widened = self.widens and getattr(x, "is_floating_point", False)
            return getattr(self.library, "float64" if is_widened else str(x).rpartition(".")[2])
        if isinstance(x, torch.device):
            return self.library.device(self(str(x)))
        if isinstance(x, str):
            return self.device if self.device and x == "cpu" else x
        if isinstance(x, torch.Size):
            return self.library.Size(x)
        if isinstance(x, dict):
            return {key: self(value) for key, value in x.items()}
        if isinstance(x, torch.nn.utils.rnn.PackedSequence):
            sizes = Translator(self.library)(x.batch_sizes)
            return self(type(x))(self(x.data), sizes, *self(x[2:]))
        if isinstance(x, list):
            return [self(item) for item in x]
        if isinstance(x, tuple):
            return tuple(self(item) for item in x)
        if isinstance(x, torch.nn.Module):
            return self.module(x)
        if callable(x) or isinstance(x, types.ModuleType):
            return self.code(x)
        return x

    def tensor(self, x: torch.Tensor) -> Any:
        if x.layout != torch.strided:
            if self.library is not torch:
                raise NotImplementedError("minitorch lacks sparse tensors")
            return x.detach().clone().requires_grad_(x.requires_grad)
        plain = x.detach().resolve_conj().resolve_neg()
        storage = plain.untyped_storage()
        key = (storage._cdata, plain.dtype)
        if key not in self.storages:
            elements = plain.as_strided([storage.nbytes() // plain.itemsize], [1], 0)
            # The storage is kept too, so that no other one gets its address.
            self.storages[key] = (storage, self.elements(elements))
        _, elements = self.storages[key]
        result = elements.as_strided(plain.shape, plain.stride(), plain.storage_offset()).detach()
        if isinstance(x, torch.nn.Parameter):
            return self.library.nn.Parameter(result, x.requires_grad)
        return result.requires_grad_(x.requires_grad)

    def elements(self, x: torch.Tensor) -> Any:
        if self.library is torch:
            return x.to(self(x.dtype), copy=True)
        if x.is_meta:
            return minitorch.empty(len(x), dtype=self(x.dtype), device="meta")
        return minitorch.from_dlpack(x.to("cpu", copy=True)).to(self(str(x.device)))

    def module(self, x: Any) -> Any:
        if self.library is torch:
            return copy.deepcopy(x).double() if self.widens else copy.deepcopy(x)
        args, kwargs = self(x.constructed_from)
        # PyTorch's copy draws no random numbers, so this one may not either.
        with minitorch.random.fork_rng(devices=[]):
            module = self(type(x))(*args, **kwargs)
        module.load_state_dict(self(x.state_dict()))
        return module.train(x.training)

    def code(self, x: Any) -> Any:
        if x is wrapper_set_seed:
            # The suite seeds both libraries before each sample.
            return call_unseeded
        if isinstance(x, types.FunctionType) and x.__module__.startswith("torch.testing."):
            return self.rebound(x)
        if self.library is torch:
            return x
        if isinstance(x, types.ModuleType):
            is_torch = x.__name__.partition(".")[0] == "torch"
            return importlib.import_module(f"mini{x.__name__}") if is_torch else x
        if isinstance(x, torch._ops.OpOverload | torch._ops.OpOverloadPacket):
            paths = [f"ops.{x}"]
        else:
            paths = paths_by_id().get(id(x), [])
        for path in paths:
            if (found := find(minitorch, path)) is not None:
                return found
        if paths:
            raise NotImplementedError(f"minitorch lacks {paths[0]}")
        return x

    def rebound(self, function: types.FunctionType) -> types.FunctionType:
        """Returns a function of the samples' own, in which `torch` stands for this library."""
        code, scope = function.__code__, function.__globals__
        names = {name: self(scope[name]) for name in code.co_names if name in scope}
        cells = tuple(types.CellType(self(it.cell_contents)) for it in function.__closure__ or ())
        result = types.FunctionType(code, names, None, self(function.__defaults__), cells)
        result.__kwdefaults__ = function.__kwdefaults__
        return result
