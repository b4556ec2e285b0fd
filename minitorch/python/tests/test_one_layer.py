"""Python has no operators of its own. Each one is in the table, and so in `test_operators.py`."""

from collections.abc import Iterator
from typing import Any

import pytest
import torch
from operators.variations import samples_of
from test_operators import IN_PLACE_VIEWS, OPERATORS

import minitorch
import minitorch.nn.functional

ATEN = {name.partition(".")[0] for name in torch._C._dispatch_get_all_op_names()}
NAMESPACES: dict[str, Any] = {
    "": minitorch,
    "Tensor.": minitorch.Tensor,
    "linalg.": minitorch.linalg,
    "nn.functional.": minitorch.nn.functional,
}
# Functions that arrange their arguments in Python, and the operator that each then calls. Those in
# `nn.functional` call the operator of their own name, unless they are listed here.
SPELLINGS = {
    "broadcast_tensors": "broadcast_tensors",
    "nonzero": "nonzero",
    "norm": "linalg_vector_norm",
    "Tensor.imag": "imag",
    "Tensor.mT": "mT",
    "Tensor.nonzero": "nonzero",
    "Tensor.norm": "linalg_vector_norm",
    "Tensor.polygamma": "polygamma",
    "Tensor.real": "real",
    "Tensor.to": "to",
    "Tensor.where": "where",
    "nn.functional.cross_entropy": "cross_entropy_loss",
}
# Each of these calls the operator of its own name.
SAME_NAME = """
    atleast_1d atleast_2d atleast_3d block_diag cartesian_prod cdist einsum meshgrid tensordot
    resize_as_ unique_consecutive Tensor.mH Tensor.unique_consecutive
"""
SPELLINGS |= {path: path.rpartition(".")[2] for path in SAME_NAME.split()}
SPELLINGS |= {f"linalg.{name}": f"linalg_{name}" for name in minitorch.linalg.__all__}
SPELLINGS |= {"linalg.diagonal": "diagonal", "linalg.matmul": "matmul", "Tensor.H": "matrix_H"}
SPELLINGS |= {"unique": "_unique2", "Tensor.unique": "_unique2"}
SPELLINGS |= {"qr": "linalg_qr", "Tensor.qr": "linalg_qr"}
# PyTorch has an operator under each of these names too, but none computes on elements. They read
# or set a property of a tensor, answer a question about dtypes, or wrap tensors.
NOT_COMPUTING = """
    can_cast data detach_ dim is_conj is_contiguous is_inference is_leaf is_neg is_pinned item numel
    output_nr pin_memory promote_types requires_grad_ result_type retain_grad retains_grad size
    sparse_coo_tensor storage_offset stride
"""


def offered() -> Iterator[tuple[str, Any]]:
    """Yields each public function, method and property that is an operator in PyTorch."""
    for prefix, namespace in NAMESPACES.items():
        for name, member in vars(namespace).items():
            is_operator = f"aten::{name}" in ATEN or prefix + name in SPELLINGS
            is_code = callable(member) or isinstance(member, property)
            if is_operator and is_code and not name.startswith("_"):
                yield prefix + name, member


@pytest.mark.parametrize("path", dict(offered()))
def test_it_is_in_the_table_and_has_samples(path: str) -> None:
    member = dict(offered())[path]
    name = path.rpartition(".")[2]
    if name in NOT_COMPUTING.split():
        assert not isinstance(member, minitorch._C.Function), "take it out of NOT_COMPUTING"
        return
    if not isinstance(member, minitorch._C.Function):
        is_known = path in SPELLINGS or path.startswith("nn.functional.")
        assert is_known, f"{path} is written in Python: declare it in the operator table"
        member = getattr(minitorch.ops.aten, SPELLINGS.get(path, name))
    for overload in member.overloads:
        if overload.is_long_tail:
            continue
        operator = (OPERATORS | IN_PLACE_VIEWS)[overload.name]
        assert next(samples_of(operator), None), f"{overload.name} has no samples"


def test_each_listed_spelling_exists() -> None:
    assert SPELLINGS.keys() <= dict(offered()).keys()
