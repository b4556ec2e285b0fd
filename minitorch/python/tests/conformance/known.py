"""The entries that disagree with PyTorch, and why. Any other disagreement fails the suite."""

#: An entry's name, and the reason that the book gives.
KNOWN: dict[str, str] = {
    "narrow_copy": "A dimension out of range is an `IndexError` in `narrow_copy` too.",
    "take": "The `out` of `take` may share memory with its input.",
}
