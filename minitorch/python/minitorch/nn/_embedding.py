"""Tables that have a learned row for each index."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from minitorch import Tensor

from . import functional as F
from . import init
from ._common import Device, DType, changed_settings, refuse_options
from ._functional_embedding import _padding_row
from ._layers import unset_parameter
from ._module import Module
from .parameter import Parameter

if TYPE_CHECKING:
    from typing import Self


class _Table(Module):
    def __init__(
        self,
        sizes: tuple[int, int],
        padding_idx: int | None,
        max_norm: float | None,
        norm_type: float,
        scale_grad_by_freq: bool,
        sparse: bool,
        weight: Tensor | None,
        device: Device,
        dtype: DType,
    ) -> None:
        super().__init__()
        refuse_options(type(self).__name__, sparse=sparse)
        self.num_embeddings, self.embedding_dim = sizes
        self.padding_idx = None if padding_idx is None else _padding_row(padding_idx, sizes[0])
        self.max_norm = max_norm
        self.norm_type = norm_type
        self.scale_grad_by_freq = scale_grad_by_freq
        self.sparse = sparse
        if weight is None:
            self.weight = unset_parameter(sizes, device, dtype)
            self.reset_parameters()
        elif weight.shape == sizes:
            self.weight = Parameter(weight, requires_grad=False)
        else:
            # The type is PyTorch's.
            raise AssertionError(
                f"{type(self).__name__}: the weight has sizes {list(weight.shape)}.\n"
                f"Expected {list(sizes)}."
            )

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        self._fill_padding_idx_with_zero()

    def _fill_padding_idx_with_zero(self) -> None:
        if self.padding_idx is not None:
            init.zeros_(self.weight.detach()[self.padding_idx])


def _table_sizes(embeddings: Tensor) -> tuple[int, int]:
    if embeddings.dim() != 2:
        # The type is PyTorch's.
        raise AssertionError(
            f"from_pretrained: the table has sizes {list(embeddings.shape)}.\n"
            "Expected [rows, width]."
        )
    return embeddings.size(0), embeddings.size(1)


class Embedding(_Table):
    """A table with a learned row for each index. Row `padding_idx` starts at 0 and stays there."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        super().__init__((num_embeddings, embedding_dim), *options, _weight, device, dtype)
        self.weight.requires_grad_(not _freeze)

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, *args: Any, **kwargs: Any
    ) -> Self:
        """Wraps a table, without copying it. The other arguments are the constructor's options."""
        kwargs |= {"_weight": embeddings, "_freeze": freeze}
        return cls(*_table_sizes(embeddings), *args, **kwargs)

    def forward(self, input: Tensor) -> Tensor:
        options = (self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse)
        return F.embedding(input, self.weight, self.padding_idx, *options)

    def extra_repr(self) -> str:
        options = changed_settings(
            self, padding_idx=None, max_norm=None, norm_type=2, scale_grad_by_freq=False
        )
        return f"{self.num_embeddings}, {self.embedding_dim}{options}"


class EmbeddingBag(_Table):
    """Takes the sum, mean or maximum of the rows that each bag of indices names."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Device = None,
        dtype: DType = None,
    ) -> None:
        options = (padding_idx, max_norm, norm_type, scale_grad_by_freq, sparse)
        super().__init__((num_embeddings, embedding_dim), *options, _weight, device, dtype)
        self.weight.requires_grad_()
        self.mode = mode
        self.include_last_offset = include_last_offset

    @classmethod
    def from_pretrained(
        cls,
        embeddings: Tensor,
        freeze: bool = True,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
    ) -> Self:
        """Wraps a table, without copying it."""
        options = (max_norm, norm_type, scale_grad_by_freq, mode, sparse)
        rows, width = _table_sizes(embeddings)
        bag = cls(rows, width, *options, embeddings, include_last_offset, padding_idx)
        return bag.requires_grad_(not freeze)

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        return F.embedding_bag(
            input,
            self.weight,
            offsets,
            self.max_norm,
            self.norm_type,
            self.scale_grad_by_freq,
            self.mode,
            self.sparse,
            per_sample_weights,
            self.include_last_offset,
            self.padding_idx,
        )

    def extra_repr(self) -> str:
        options = changed_settings(self, max_norm=None, norm_type=2, scale_grad_by_freq=False)
        padding = changed_settings(self, padding_idx=None)
        return f"{self.num_embeddings}, {self.embedding_dim}{options}, mode={self.mode!r}{padding}"
