"""A cheap softmax over very many classes (Grave et al., 2017)."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import minitorch as torch
from minitorch import Tensor

from ._common import Device, DType
from ._containers import ModuleList, Sequential
from ._layers import Linear
from ._module import Module


class _ASMoutput(NamedTuple):
    #: The log-probability of each example's target.
    output: Tensor
    loss: Tensor


class AdaptiveLogSoftmaxWithLoss(Module):
    """Splits the classes at `cutoffs`. They should be numbered from the commonest to the rarest.

    The *head* scores the first classes, and each later cluster as a whole. A smaller network, in
    the *tail*, scores the classes within a cluster, and runs only for the examples that need it.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        div_value: float = 4.0,
        head_bias: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        super().__init__()
        self.cutoffs = [*cutoffs, n_classes]
        is_rising = all(a < b and b == int(b) for a, b in pairwise([0, *self.cutoffs]))
        if len(self.cutoffs) == 1 or not is_rising:
            raise ValueError(
                f"AdaptiveLogSoftmaxWithLoss: the cutoffs are {list(cutoffs)}.\n"
                f"Expected one or more rising whole numbers, from 1 to {n_classes - 1}."
            )
        self.in_features = in_features
        self.n_classes = n_classes
        self.div_value = div_value
        self.head_bias = head_bias
        self.shortlist_size = self.cutoffs[0]
        self.n_clusters = len(self.cutoffs) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head = Linear(in_features, self.head_size, head_bias, device, dtype)
        self.tail = ModuleList()
        for depth, (start, end) in enumerate(pairwise(self.cutoffs), start=1):
            width = int(in_features // div_value**depth)
            layers = [
                Linear(*it, False, device, dtype)
                for it in pairwise([in_features, width, end - start])
            ]
            self.tail.append(Sequential(*layers))

    def reset_parameters(self) -> None:
        for layer in self.modules():
            if isinstance(layer, Linear):
                layer.reset_parameters()

    def forward(self, input_: Tensor, target_: Tensor) -> _ASMoutput:
        if target_.dim() > 1 or input_.dim() == 0 or input_.shape[:-1] != target_.shape:
            raise RuntimeError(
                f"AdaptiveLogSoftmaxWithLoss: got an input {list(input_.shape)} and a target "
                f"{list(target_.shape)}.\nExpected [n, in] and [n], or [in] and a 0-d target."
            )
        if ((target_ < 0) | (target_ >= self.n_classes)).any():
            raise RuntimeError(
                "AdaptiveLogSoftmaxWithLoss: a class is out of range.\n"
                f"Expected one from 0 to {self.n_classes - 1}."
            )
        rows = torch.atleast_2d(input_)
        classes = target_.flatten()
        # The head's column for each example: its class, or else its cluster.
        columns = classes.clone()
        within_clusters = rows.new_zeros(len(rows))
        for cluster, (start, end) in enumerate(pairwise(self.cutoffs)):
            members = ((classes >= start) & (classes < end)).nonzero().flatten()
            if len(members):
                columns[members] = self.shortlist_size + cluster
                found = _log_prob_of(self.tail[cluster](rows[members]), classes[members] - start)
                within_clusters = within_clusters.index_add(0, members, found.to(rows.dtype))
        output = (_log_prob_of(self.head(rows), columns) + within_clusters).view(target_.shape)
        return _ASMoutput(output, -output.mean())

    def log_prob(self, input: Tensor) -> Tensor:
        """Returns the log-probability of every class, as `[n, n_classes]`."""
        head = self.head(input).log_softmax(1)
        parts = [head[:, : self.shortlist_size]]
        for column, network in enumerate(self.tail, start=self.shortlist_size):
            parts.append(head[:, column, None] + network(input).log_softmax(1))
        return torch.cat(parts, dim=1)

    def predict(self, input: Tensor) -> Tensor:
        """Returns each example's likeliest class."""
        best: Tensor = self.head(input).argmax(1)
        # No class is likelier than its cluster, so only these examples need the tail.
        is_open = best >= self.shortlist_size
        best[is_open] = self.log_prob(input[is_open]).argmax(1)
        return best


def _log_prob_of(scores: Tensor, classes: Tensor) -> Tensor:
    return scores.log_softmax(1).gather(1, classes[:, None]).squeeze(1)
