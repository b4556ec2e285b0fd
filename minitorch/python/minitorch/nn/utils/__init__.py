"""Helpers for training: clipping gradients, constraining weights, and batching sequences."""

from typing import TYPE_CHECKING

from minitorch import _missing

from . import rnn
from .clip_grad import clip_grad_norm_, clip_grad_value_

__all__ = ["clip_grad_norm_", "clip_grad_value_", "rnn"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
