//! The elementwise functions of the long tail, which no chapter needs.

use crate::element::DType;

/// A function of the elements `a`, `b` and `c`. Unless it says otherwise, it takes real floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Special {
    /// The tangent of `a`.
    Tan,
    /// The angle whose sine is `a`.
    Asin,
    /// The angle whose cosine is `a`.
    Acos,
    /// The angle whose tangent is `a`.
    Atan,
    /// The hyperbolic sine of `a`.
    Sinh,
    /// The hyperbolic cosine of `a`.
    Cosh,
    /// The inverse of `Sinh`.
    Asinh,
    /// The inverse of `Cosh`.
    Acosh,
    /// The inverse of the hyperbolic tangent.
    Atanh,
    /// `a`, rounded toward 0.
    Trunc,
    /// 2 to the power `a`.
    Exp2,
    /// `1 - erf(a)`.
    Erfc,
    /// `exp(a * a) * erfc(a)`.
    Erfcx,
    /// The inverse of the error function.
    Erfinv,
    /// The number below which a standard normal one lies with probability `a`.
    Ndtri,
    /// The logarithm of the absolute value of the gamma function.
    Lgamma,
    /// The derivative of `Lgamma`.
    Digamma,
    /// The modified Bessel function of the first kind and order 0, times `exp(-abs(a))`.
    I0e,
    /// Like `I0e`, of order 1.
    I1e,

    /// The angle of the point `(b, a)`.
    Atan2,
    /// `a` with the sign of `b`.
    CopySign,
    /// `a * 2^b`, for a whole number `b`.
    Ldexp,
    /// What a division rounded toward 0 leaves over. For integers it is 0 where `b` is 0.
    Fmod,
    /// `a << b`, for integers. It is 0 unless `b` is from 0 to 63.
    ShiftLeft,
    /// `a >> b`, for integers. Only the sign is left unless `b` is from 0 to 63.
    ShiftRight,
    /// The greatest common divisor of two integers.
    Gcd,
    /// The Hurwitz zeta function: the sum of `(b + k) ^ -a` for `k` from 0 on.
    Zeta,
    /// The probability that a gamma number of shape `a` is below `b`.
    GammaBelow,
    /// `1 - GammaBelow`.
    GammaAbove,
    /// The derivative by its shape `a` of the gamma number `b`, when its quantile is held fixed.
    GammaGrad,

    /// The derivative by `b` of the number `a` from `Beta(b, c)`, when its quantile is held fixed.
    BetaGrad,
}

impl Special {
    pub(super) fn arity(self) -> usize {
        use Special::*;
        match self {
            Atan2 | CopySign | Ldexp | Fmod | ShiftLeft | ShiftRight | Gcd => 2,
            Zeta | GammaBelow | GammaAbove | GammaGrad => 2,
            BetaGrad => 3,
            _ => 1,
        }
    }

    pub(crate) fn takes(self, dtype: DType) -> bool {
        let is_integer = dtype.compute_type() == DType::I64 && dtype != DType::Bool;
        let is_float = matches!(dtype.compute_type(), DType::F32 | DType::F64);
        match self {
            Self::ShiftLeft | Self::ShiftRight | Self::Gcd => is_integer,
            Self::Fmod => is_integer || is_float,
            _ => is_float,
        }
    }
}
