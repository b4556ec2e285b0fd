"""The entries that disagree with PyTorch, and why. Any other disagreement fails the suite."""

#: Each reason, as the book gives it, and the entries that it explains.
REASONS = {
    "An index out of range is an `IndexError`, where PyTorch raises `RuntimeError`.": "gather scatter scatter_add",
    "The statistics of half precision are `float32`, as PyTorch's are only on a GPU.": "native_layer_norm",
    "A dimension out of range is an `IndexError`, where PyTorch's CPU kernel raises `RuntimeError`.": "narrow_copy",
    "It refuses complex numbers.": "nn.functional.silu.complex",
}
KNOWN = {name: reason for reason, names in REASONS.items() for name in names.split()}
