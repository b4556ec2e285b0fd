"""PyTorch's own samples of its operators, modules and optimizers, run on both libraries."""
