"""One step of a recurrent layer, for a program that writes its own loop."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from minitorch import Tensor

from . import init
from ._common import Device, DType, aten, changed_settings
from ._layers import unset_parameter
from ._module import Module


def reset_recurrent(layer: Module) -> None:
    """Draws every parameter uniformly, within `1 / sqrt(hidden_size)` of 0."""
    bound = 1 / math.sqrt(layer.hidden_size) if layer.hidden_size else 0.0
    for parameter in layer.parameters():
        init.uniform_(parameter, -bound, bound)


class RNNCellBase(Module):
    """Holds the parameters. Each stacks `num_chunks` parts, one for each gate."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool,
        num_chunks: int,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.bias = bias
        gates = num_chunks * hidden_size
        self.weight_ih = unset_parameter((gates, input_size), device, dtype)
        self.weight_hh = unset_parameter((gates, hidden_size), device, dtype)
        for name in ("bias_ih", "bias_hh"):
            parameter = unset_parameter((gates,), device, dtype) if bias else None
            self.register_parameter(name, parameter)
        self.reset_parameters()

    def reset_parameters(self) -> None:
        reset_recurrent(self)

    def _step(self, operator: str, input: Tensor, state: Sequence[Tensor] | None) -> Any:
        """Calls the operator, which takes only batches. Returns the parts of the next state."""
        for x in [input, *(() if state is None else state)]:
            if x.dim() not in (1, 2):
                raise ValueError(
                    f"{type(self).__name__}: an input or a state has sizes {list(x.shape)}.\n"
                    "Expected [n, size] or [size]."
                )
        if input.dim() == 1:
            state = None if state is None else [part[None] for part in state]
            return tuple(part[0] for part in self._step(operator, input[None], state))
        if state is None:
            state = [input.new_zeros(len(input), self.hidden_size)] * 2
        parameters = (self.weight_ih, self.weight_hh, self.bias_ih, self.bias_hh)
        if operator == "lstm_cell":
            return aten.lstm_cell(input, tuple(state), *parameters)
        return (getattr(aten, operator)(input, state[0], *parameters),)

    def extra_repr(self) -> str:
        return f"{self.input_size}, {self.hidden_size}{changed_settings(self, bias=True)}"


class RNNCell(RNNCellBase):
    """A `tanh` or `relu` of a linear map of the input and the state."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        nonlinearity: str = "tanh",
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 1, device, dtype)
        self.nonlinearity = nonlinearity

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Any:
        if self.nonlinearity not in ("tanh", "relu"):
            raise RuntimeError(
                f"RNNCell: the nonlinearity is {self.nonlinearity!r}.\nExpected 'tanh' or 'relu'."
            )
        return self._step(f"rnn_{self.nonlinearity}_cell", input, None if hx is None else [hx])[0]

    def extra_repr(self) -> str:
        return super().extra_repr() + changed_settings(self, nonlinearity="tanh")


class GRUCell(RNNCellBase):
    """A gated recurrent unit: a gate decides how much of the state a new candidate replaces."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 3, device, dtype)

    def forward(self, input: Tensor, hx: Tensor | None = None) -> Any:
        return self._step("gru_cell", input, None if hx is None else [hx])[0]


class LSTMCell(RNNCellBase):
    """A long short-term memory. Its state is a pair: the hidden state and the cell state."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        bias: bool = True,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__(input_size, hidden_size, bias, 4, device, dtype)

    def forward(self, input: Tensor, hx: tuple[Tensor, Tensor] | None = None) -> Any:
        return self._step("lstm_cell", input, hx)
