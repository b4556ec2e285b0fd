"""The entries that disagree with PyTorch, and why. Any other disagreement fails the suite."""

#: Each reason, as the book gives it, and the entries that it explains.
REASONS = {
    "An index out of range is an `IndexError`, where PyTorch raises `RuntimeError`.": "gather scatter scatter_add",
    "The statistics of half precision are `float32`, as PyTorch's are only on a GPU.": "native_layer_norm",
    "A dimension out of range is an `IndexError`, where PyTorch's CPU kernel raises `RuntimeError`.": "narrow_copy",
    "It refuses complex numbers.": "nn.functional.silu.complex",
    "It has no `reduce`, and no matrices in CSR format.": "sparse.mm.reduce",
}
KNOWN = {name: reason for reason, names in REASONS.items() for name in names.split()}

#: PyTorch's GPU kernels differ from its CPU ones in these, and ours are the same on every device.
REASONS_ON_A_GPU = {
    "It refuses `bool`, as PyTorch does on the CPU.": "abs nn.functional.softsign",
    "An integer division by zero is an error, as in PyTorch on the CPU.": "__rmod__",
    "It accepts more than 25 dimensions, as PyTorch does on the CPU.": "median",
    "It accepts a 0-dimensional value on a GPU for a tensor on the CPU.": "masked_fill",
    "Offsets outside [0, 1), in `bfloat16`, choose other windows.": "nn.functional.fractional_max_pool2d",
    "With `capturable`, PyTorch computes the step's factors in `float32`.": "optim.RAdam",
    "In `bfloat16`, rounding leaves a gradient of 0.03 where PyTorch's is 0.": "corrcoef",
    "PyTorch cannot run three of its own samples.": "_softmax_backward_data",
}
KNOWN_ON_A_GPU = KNOWN | {
    name: reason for reason, names in REASONS_ON_A_GPU.items() for name in names.split()
}
