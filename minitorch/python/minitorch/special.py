"""Special functions under SciPy's names, as in `torch.special`. Each is an operator of the table."""

from typing import Any

from . import _missing
from .ops import aten

# The table has these as `special_NAME`.
_OWN = ["entr", "erfcx", "i0e", "i1", "i1e", "log_ndtr", "ndtr", "ndtri", "xlog1py", "zeta"]
_SHARED = [
    *("digamma", "erf", "erfc", "erfinv", "exp2", "expm1", "i0", "log1p", "log_softmax", "logit"),
    *("logsumexp", "polygamma", "round", "sinc", "softmax", "xlogy"),
]
_OPERATORS = {
    **{name: f"special_{name}" for name in _OWN},
    **{name: name for name in _SHARED},
    "expit": "sigmoid",
    "gammainc": "igamma",
    "gammaincc": "igammac",
    "gammaln": "lgamma",
    "multigammaln": "mvlgamma",
    "psi": "digamma",
}

__all__ = list(_OPERATORS)


def __getattr__(name: str) -> Any:
    if name not in _OPERATORS:
        return _missing.look_up(__name__, name)
    return getattr(aten, _OPERATORS[name])
