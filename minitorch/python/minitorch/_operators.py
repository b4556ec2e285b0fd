"""Makes a function and a method of each operator. `stubs.py` writes `_operators.pyi` to match."""

from ._C import Tensor
from ._table import FUNCTIONS, METHODS, make_function

__all__ = list(FUNCTIONS)

for _name, _all in METHODS.items():
    setattr(Tensor, _name, make_function(_name, _all, is_method=True))
for _name, _all in FUNCTIONS.items():
    globals()[_name] = make_function(_name, _all, is_method=False)
