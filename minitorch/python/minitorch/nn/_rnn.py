"""Recurrent layers that run over whole sequences."""

from __future__ import annotations

import numbers
import warnings
from collections.abc import Sequence
from typing import Any

from minitorch import Tensor, amp

from ._common import Device, DType, aten, changed_settings
from ._layers import unset_parameter
from ._module import Module
from ._rnn_cells import reset_recurrent
from .utils.rnn import PackedSequence

#: Each mode's number of gates. In lower case, a mode is the name of its operator.
_GATES = {"RNN_TANH": 1, "RNN_RELU": 1, "GRU": 3, "LSTM": 4}


class RNNBase(Module):
    """A stack of recurrent layers.

    The input is `[steps, n, in]`, or `[n, steps, in]` with `batch_first`, or `[steps, in]`, or a
    `PackedSequence`. A state is `[layers * directions, n, size]`, and starts at 0 unless it is
    given. A call returns the last layer's output at every step, and the final state.
    """

    def __init__(
        self,
        mode: str,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        bias: bool = True,
        batch_first: bool = False,
        dropout: float = 0.0,
        bidirectional: bool = False,
        proj_size: int = 0,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.mode = mode
        self.input_size = input_size
        self.hidden_size = hidden_size
        self.num_layers = num_layers
        self.bias = bias
        self.batch_first = batch_first
        self.dropout = float(dropout)
        self.bidirectional = bidirectional
        self.proj_size = proj_size
        self._check_settings(dropout)

        suffixes = ["", "_reverse"] if bidirectional else [""]
        #: The names of the parameters of each layer and direction.
        self._all_weights: list[list[str]] = []
        for level in range(num_layers):
            width = input_size if level == 0 else (proj_size or hidden_size) * len(suffixes)
            for suffix in suffixes:
                own = {f"{kind}_l{level}{suffix}": it for kind, it in self._sizes(width).items()}
                for name, sizes in own.items():
                    self.register_parameter(name, unset_parameter(sizes, device, dtype))
                self._all_weights.append([*own])
        self._flat_weights_names = [name for names in self._all_weights for name in names]
        self.reset_parameters()

    def _sizes(self, width: int) -> dict[str, list[int]]:
        """Returns the sizes of the parameters of a layer whose input has this width."""
        gates = _GATES[self.mode] * self.hidden_size
        sizes = {
            "weight_ih": [gates, width],
            "weight_hh": [gates, self.proj_size or self.hidden_size],
        }
        if self.bias:
            sizes |= {"bias_ih": [gates], "bias_hh": [gates]}
        if self.proj_size:
            sizes["weight_hr"] = [self.proj_size, self.hidden_size]
        return sizes

    def _check_settings(self, dropout: object) -> None:
        def require(name: str, is_valid: bool, expected: str, kind: type = ValueError) -> None:
            if not is_valid:
                value = getattr(self, name)
                raise kind(f"{type(self).__name__}: {name} is {value!r}.\nExpected {expected}.")

        require("mode", self.mode in _GATES, f"one of {[*_GATES]}")
        is_number = isinstance(dropout, numbers.Number) and not isinstance(dropout, bool)
        require("dropout", is_number and 0 <= self.dropout <= 1, "a probability, from 0 to 1")
        for name in ("bias", "batch_first"):
            require(name, isinstance(getattr(self, name), bool), "True or False", TypeError)
        for name in ("input_size", "hidden_size", "num_layers"):
            is_whole = name == "num_layers" or isinstance(getattr(self, name), int)
            require(name, is_whole, "an int", TypeError)
            require(name, getattr(self, name) > 0, "at least 1")
        limit = self.hidden_size if self.mode == "LSTM" else 1
        require("proj_size", 0 <= self.proj_size < limit, "0, or for an LSTM below hidden_size")
        if self.dropout and self.num_layers == 1:
            warnings.warn(
                f"{type(self).__name__}: dropout acts between layers, and there is only one.",
                stacklevel=4,
            )

    def reset_parameters(self) -> None:
        reset_recurrent(self)

    def flatten_parameters(self) -> None:
        """Does nothing. PyTorch packs the parameters into one block of memory for cuDNN."""

    @property
    def all_weights(self) -> list[list[Tensor]]:
        return [[getattr(self, name) for name in names] for names in self._all_weights]

    @property
    def _flat_weights(self) -> list[Tensor]:
        return [getattr(self, name) for name in self._flat_weights_names]

    def __getstate__(self) -> dict[str, Any]:
        # PyTorch needs this list in a saved module.
        return {**super().__getstate__(), "_flat_weights": self._flat_weights}

    def forward(self, input: Tensor | PackedSequence, hx: Any = None) -> tuple[Any, Any]:
        has_two_states = self.mode == "LSTM"
        state = hx if hx is None or has_two_states else [hx]
        output: Tensor | PackedSequence
        if isinstance(input, PackedSequence):
            output, state = self._over_packed(input, state)
        else:
            output, state = self._over_padded(input, state)
        return output, tuple(state) if has_two_states else state[0]

    def _over_packed(
        self, input: PackedSequence, state: Sequence[Tensor] | None
    ) -> tuple[PackedSequence, list[Tensor]]:
        state = self._initial_state(state, input.data, [int(input.batch_sizes[0])])
        if input.sorted_indices is not None:
            state = [part.index_select(1, input.sorted_indices) for part in state]
        output, *state = self._call_operator([input.data, input.batch_sizes], state)
        if input.unsorted_indices is not None:
            state = [part.index_select(1, input.unsorted_indices) for part in state]
        return PackedSequence(output, *input[1:]), state

    def _over_padded(
        self, input: Tensor, state: Sequence[Tensor] | None
    ) -> tuple[Tensor, list[Tensor]]:
        if input.dim() == 2:
            state = [part.unsqueeze(1) for part in self._initial_state(state, input, [])]
            output, *state = self._call_operator([input.unsqueeze(1)], state, batch_first=False)
            return output.squeeze(1), [part.squeeze(1) for part in state]
        if input.dim() != 3:
            raise ValueError(
                f"{type(self).__name__}: the input has sizes {list(input.shape)}.\n"
                "Expected a batch of sequences, which has 3 dimensions, or one sequence."
            )
        state = self._initial_state(state, input, [input.size(0 if self.batch_first else 1)])
        output, *state = self._call_operator([input], state, batch_first=self.batch_first)
        return output, state

    def _initial_state(
        self, given: Sequence[Tensor] | None, input: Tensor, batch: list[int]
    ) -> list[Tensor]:
        widths = [self.proj_size or self.hidden_size]
        if self.mode == "LSTM":
            widths.append(self.hidden_size)
        expected = [[len(self._all_weights), *batch, width] for width in widths]
        if given is None:
            return [input.new_zeros(sizes) for sizes in expected]
        got = [list(part.shape) for part in given]
        if got != expected:
            raise RuntimeError(
                f"{type(self).__name__}: the state has sizes {' and '.join(map(str, got))}.\n"
                f"Expected {' and '.join(map(str, expected))}. "
                "The layers come first, even with batch_first."
            )
        return list(given)

    def _call_operator(self, input: list[Tensor], state: Sequence[Tensor], **options: bool) -> Any:
        x = input[0]
        weights = self._flat_weights
        if x.dtype != weights[0].dtype and not amp._is_casting(x.device):
            raise ValueError(
                f"{type(self).__name__}: the input is {x.dtype}, but the weights are "
                f"{weights[0].dtype}.\nConvert one with `to`."
            )
        if x.size(-1) != self.input_size:
            raise RuntimeError(
                f"{type(self).__name__}: each step of the input has {x.size(-1)} elements.\n"
                f"Expected input_size, which is {self.input_size}."
            )
        hx = state if self.mode == "LSTM" else state[0]
        settings = (self.bias, self.num_layers, self.dropout, self.training, self.bidirectional)
        return getattr(aten, self.mode.lower())(*input, hx, weights, *settings, **options)

    def extra_repr(self) -> str:
        options = changed_settings(
            self,
            proj_size=0,
            num_layers=1,
            bias=True,
            batch_first=False,
            dropout=0,
            bidirectional=False,
        )
        return f"{self.input_size}, {self.hidden_size}{options}"


class RNN(RNNBase):
    """Layers of `RNNCell`. After `nonlinearity`, the arguments are those of `RNNBase`."""

    def __init__(
        self,
        input_size: int,
        hidden_size: int,
        num_layers: int = 1,
        nonlinearity: str = "tanh",
        *args: Any,
        **kwargs: Any,
    ) -> None:
        if nonlinearity not in ("tanh", "relu"):
            raise ValueError(
                f"RNN: the nonlinearity is {nonlinearity!r}.\nExpected 'tanh' or 'relu'."
            )
        mode = f"RNN_{nonlinearity.upper()}"
        super().__init__(mode, input_size, hidden_size, num_layers, *args, **kwargs)
        self.nonlinearity = nonlinearity


class GRU(RNNBase):
    """Layers of `GRUCell`. The arguments are those of `RNNBase`, without the mode."""

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("GRU", input_size, hidden_size, *args, **kwargs)


class LSTM(RNNBase):
    """Layers of `LSTMCell`. The arguments are those of `RNNBase`, without the mode.

    A state is a pair: the hidden state and the cell state. With `proj_size`, a further matrix
    shrinks the hidden state to that size.
    """

    def __init__(self, input_size: int, hidden_size: int, *args: Any, **kwargs: Any) -> None:
        super().__init__("LSTM", input_size, hidden_size, *args, **kwargs)
