"""The entries that disagree with PyTorch, and why. Any other disagreement fails the suite."""

#: An entry's name, and the reason that the book gives.
KNOWN: dict[str, str] = {}
