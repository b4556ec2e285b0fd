"""GPUs, their streams and their events. With `MINITORCH_CUDA=sim`, the simulator stands in."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from .. import _C, _legacy, _missing
from .._C import OutOfMemoryError as OutOfMemoryError
from .._C import Tensor
from ..random import Generator, _seed_bits, _system_seed
from . import amp as amp

Device = _C.device | str | int | None

BoolTensor = _legacy.on_gpu(_legacy.BoolTensor)
ByteTensor = _legacy.on_gpu(_legacy.ByteTensor)
CharTensor = _legacy.on_gpu(_legacy.CharTensor)
ShortTensor = _legacy.on_gpu(_legacy.ShortTensor)
IntTensor = _legacy.on_gpu(_legacy.IntTensor)
LongTensor = _legacy.on_gpu(_legacy.LongTensor)
HalfTensor = _legacy.on_gpu(_legacy.HalfTensor)
BFloat16Tensor = _legacy.on_gpu(_legacy.BFloat16Tensor)
FloatTensor = _legacy.on_gpu(_legacy.FloatTensor)
DoubleTensor = _legacy.on_gpu(_legacy.DoubleTensor)


def _index(device: Device) -> int:
    place = _C.device("cuda" if device is None else device)
    if place.type != "cuda":
        raise ValueError(f"got the device {place}.\nExpected a CUDA device.")
    return current_device() if place.index is None else place.index


def _device(device: Device) -> _C.device:
    return _C.device("cuda", _index(device))


def device_count() -> int:
    return _C.device_count(_C.device("cuda"))


def is_available() -> bool:
    """Returns whether there is a GPU. If not, making a tensor on one says why."""
    return device_count() > 0


def current_device() -> int:
    return _C.cuda_current_device()


def set_device(device: Device) -> None:
    _C.cuda_set_device(_index(device))


@contextlib.contextmanager
def device(device: Device) -> Iterator[None]:
    """Makes a GPU current for a block. None or a negative index changes nothing."""
    if device is None or (isinstance(device, int) and device < 0):
        yield
        return
    previous = current_device()
    set_device(device)
    try:
        yield
    finally:
        set_device(previous)


def synchronize(device: Device = None) -> None:
    """Waits for all the work queued on a GPU."""
    _C.synchronize(_device(device))


def get_device_name(device: Device = None) -> str:
    return _C.cuda_properties(_index(device))[0]


def get_device_capability(device: Device = None) -> tuple[int, int]:
    return _C.cuda_properties(_index(device))[1]


class DeviceProperties(NamedTuple):
    name: str
    major: int
    minor: int
    total_memory: int
    multi_processor_count: int


def get_device_properties(device: Device = None) -> DeviceProperties:
    name, (major, minor), multiprocessors, memory = _C.cuda_properties(_index(device))
    return DeviceProperties(name, major, minor, memory, multiprocessors)


def manual_seed_all(seed: int) -> None:
    """Seeds the random numbers of every GPU."""
    _C.cuda_manual_seed(_seed_bits(seed))


def manual_seed(seed: int) -> None:
    """Seeds the random numbers of the current GPU, if there is one."""
    if is_available():
        _generator(None).manual_seed(seed)


def seed() -> None:
    manual_seed(_system_seed())


def seed_all() -> None:
    manual_seed_all(_system_seed())


def initial_seed() -> int:
    return _generator(None).initial_seed()


def get_rng_state(device: Device = None) -> Tensor:
    """Returns a GPU's random state, as bytes in a tensor on the CPU."""
    return _generator(device).get_state()


def set_rng_state(new_state: Tensor, device: Device = None) -> None:
    _generator(device).set_state(new_state)


def get_rng_state_all() -> list[Tensor]:
    return [get_rng_state(index) for index in range(device_count())]


def set_rng_state_all(new_states: Iterable[Tensor]) -> None:
    for index, state in enumerate(new_states):
        set_rng_state(state, index)


def _generator(device: Device) -> Generator:
    return Generator._default_of(_device(device))


def is_bf16_supported() -> bool:
    return is_available()


def _bytes_held(device: Device) -> list[int]:
    _missing.require_chapter(24, "counting memory", "memory_stats")
    return _C.memory_stats(_device(device)) if is_available() else [0, 0, 0, 0]


def memory_allocated(device: Device = None) -> int:
    return _bytes_held(device)[0]


def memory_reserved(device: Device = None) -> int:
    return _bytes_held(device)[1]


def max_memory_allocated(device: Device = None) -> int:
    return _bytes_held(device)[2]


def max_memory_reserved(device: Device = None) -> int:
    return _bytes_held(device)[3]


def reset_peak_memory_stats(device: Device = None) -> None:
    _missing.require_chapter(24, "counting memory", "reset_memory_peaks")
    _C.reset_memory_peaks(_device(device))


def empty_cache() -> None:
    """Gives the current GPU's spare blocks back to the driver. Before chapter 24 there are none."""
    if hasattr(_C, "empty_cache") and is_available():
        _C.empty_cache(_device(None))


class Stream:
    """A queue of work on one GPU."""

    def __init__(self, device: Device = None, *, _existing: _C.CudaStream | None = None) -> None:
        self._stream = _existing or _C.CudaStream(_index(device))
        self.device = _C.device(self._stream.device)

    def synchronize(self) -> None:
        self._stream.synchronize()

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record(self)
        return event

    def wait_event(self, event: Event) -> None:
        event.wait(self)

    def wait_stream(self, stream: Stream) -> None:
        self.wait_event(stream.record_event())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Stream) and self._stream == other._stream

    def __hash__(self) -> int:
        return hash(self.device)


def current_stream(device: Device = None) -> Stream:
    return Stream(_existing=_C.CudaStream.current(_index(device)))


def default_stream(device: Device = None) -> Stream:
    return Stream(_existing=_C.CudaStream.default_of(_index(device)))


@contextlib.contextmanager
def stream(stream: Stream) -> Iterator[None]:
    """Makes a stream, and its GPU, current for a block."""
    previous = current_stream(stream.device)
    with device(stream.device):
        stream._stream.make_current()
        try:
            yield
        finally:
            previous._stream.make_current()


class Event:
    """A point in a stream's work. Every event can be timed."""

    def __init__(self, enable_timing: bool = False) -> None:
        self._event: _C.CudaEvent | None = None

    def record(self, stream: Stream | None = None) -> None:
        self._event = (stream or current_stream())._stream.record_event()

    def wait(self, stream: Stream | None = None) -> None:
        """Holds back the work queued on a stream from now on until this event."""
        if self._event is not None:
            (stream or current_stream())._stream.wait_event(self._event)

    def synchronize(self) -> None:
        if self._event is not None:
            self._event.synchronize()

    def elapsed_time(self, end_event: Event) -> float:
        """Waits for both events, and returns the milliseconds from this one to `end_event`."""
        if self._event is None or end_event._event is None:
            raise ValueError("elapsed_time: an event has not been recorded.\nCall `record` first.")
        return 1000 * end_event._event.seconds_since(self._event)


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
