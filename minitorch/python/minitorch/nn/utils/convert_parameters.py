"""All of a model's parameters as one vector."""

from __future__ import annotations

from collections.abc import Iterable

import minitorch as torch
from minitorch import Tensor


def parameters_to_vector(parameters: Iterable[Tensor]) -> Tensor:
    """Joins the elements of all the parameters. Gradients flow back through the result."""
    return torch.cat([it.flatten() for it in _on_one_device(parameters)])


def vector_to_parameters(vec: Tensor, parameters: Iterable[Tensor]) -> None:
    """Makes each parameter a view of its part of `vec`."""
    if not isinstance(vec, Tensor):
        raise TypeError(f"vector_to_parameters: got a {type(vec).__name__}.\nExpected a tensor.")
    start = 0
    for parameter in _on_one_device(parameters):
        parameter.data = vec.detach().narrow(0, start, parameter.numel()).view(parameter.shape)
        start += parameter.numel()


def _on_one_device(parameters: Iterable[Tensor]) -> list[Tensor]:
    listed = list(parameters)
    devices = sorted({str(it.device) for it in listed})
    if len(devices) > 1:
        raise TypeError(f"the parameters are on {devices}.\nMove them to one device with `to`.")
    return listed
