"""Older names for parts of `hub`."""

from typing import TYPE_CHECKING

from .. import _missing, hub

load_url = hub.load_state_dict_from_url
tqdm = hub.tqdm


if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        return _missing.look_up(__name__, name)
