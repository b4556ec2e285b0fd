"""Checking what `Argument::read` makes of an object."""

from functools import partial

from checks import expect, outcome

import minitorch as torch

MISMATCH = NotImplemented


def shown(value: object) -> str:
    return "a mismatch" if value is MISMATCH else repr(value)


def reads(ty: str, *cases: tuple[object, object]) -> None:
    """Each case is an object, and what an argument of the type `ty` should become."""
    for given, expected in cases:
        what = f"{given!r} as {'an' if ty[0] == 'i' else 'a'} `{ty}`"
        got = outcome(what, partial(torch._C._read_as, ty, given))
        expect(what, shown(expected), shown(got))
