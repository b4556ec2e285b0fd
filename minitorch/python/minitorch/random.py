"""Seeds, generators and their state. On the CPU, a seed gives the numbers that it gives in PyTorch."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

from . import _C, _missing
from ._C import Tensor

__all__ = [
    "Generator",
    "default_generator",
    "get_rng_state",
    "initial_seed",
    "manual_seed",
    "seed",
    "set_rng_state",
]

Result = TypeVar("Result")
Device = _C.device | str | int


def _seed_bits(seed: int) -> int:
    if not -(2**63) <= int(seed) < 2**64:
        raise ValueError(f"the seed {seed} does not fit in 64 bits.")
    return int(seed) % 2**64


def _system_seed() -> int:
    return int.from_bytes(os.urandom(8), "little")


class Generator:
    """A sequence of random numbers of its own, to pass as `generator=`."""

    def __init__(self, device: Device = "cpu") -> None:
        self.device = _C.device(device)
        self._sequence = _C.GeneratorImpl(self.device)

    @classmethod
    def _default_of(cls, device: Device) -> Generator:
        """Returns the generator from which `device` draws unless it is told otherwise."""
        generator = cls.__new__(cls)
        generator.device = _C.device(device)
        generator._sequence = _C.GeneratorImpl.default_of(generator.device)
        return generator

    def manual_seed(self, seed: int) -> Generator:
        self._sequence.manual_seed(_seed_bits(seed))
        return self

    def seed(self) -> int:
        """Restarts from a seed that the system picks, and returns it."""
        return self.manual_seed(_system_seed()).initial_seed()

    def initial_seed(self) -> int:
        return self._sequence.initial_seed()

    def get_state(self) -> Tensor:
        """Returns all that decides the numbers to come, as bytes in a tensor on the CPU."""
        return self._sequence.state()

    def set_state(self, new_state: Tensor) -> Generator:
        """Goes back to what `get_state` returned."""
        is_tensor = isinstance(new_state, Tensor)
        if not is_tensor or new_state.dtype != _C.uint8 or new_state.device.type != "cpu":
            raise TypeError(
                "set_state: the state is not a uint8 tensor on the CPU.\n"
                "Pass what `get_state` returned. If `load` has moved it, call `.cpu()` on it."
            )
        self._sequence.set_state(new_state)
        return self

    def clone_state(self) -> Generator:
        """Returns a new generator that is at the same place in the same sequence."""
        return Generator(self.device).set_state(self.get_state())

    def __reduce__(self) -> tuple[Any, ...]:
        return Generator, (self.device,), bytes(self.get_state().tolist())

    def __setstate__(self, state: bytes) -> None:
        self.set_state(_C.from_nested(list(state), _C.uint8))

    def _serve(self, body: Callable[[], Result]) -> Result:
        return self._sequence.serve(body)


default_generator = Generator._default_of("cpu")


def manual_seed(seed: int) -> Generator:
    """Seeds the random numbers of every device, and returns the CPU's generator."""
    _C.manual_seed(_seed_bits(seed))
    return default_generator


def seed() -> int:
    """Seeds every device with a number that the system picks, and returns it."""
    return manual_seed(_system_seed()).initial_seed()


def initial_seed() -> int:
    return default_generator.initial_seed()


def get_rng_state() -> Tensor:
    """Returns the CPU's random state. PyTorch can restore it too."""
    return default_generator.get_state()


def set_rng_state(new_state: Tensor) -> None:
    default_generator.set_state(new_state)


@contextlib.contextmanager
def fork_rng(
    devices: Iterable[Device] | None = None, enabled: bool = True, *, device_type: str = "cuda"
) -> Iterator[None]:
    """After a block, puts back the random state of the CPU and of `devices`: by default, all."""
    if not enabled or device_type == "meta":
        yield
        return
    if devices is None:
        devices = range(_C.device_count(_C.device(device_type)))
    generators = [default_generator]
    for device in devices:
        named = f"{device_type}:{device}" if isinstance(device, int) else device
        generators.append(Generator._default_of(named))
    states = [generator.get_state() for generator in generators]
    try:
        yield
    finally:
        for generator, state in zip(generators, states, strict=True):
            generator.set_state(state)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
