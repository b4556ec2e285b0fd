//! The functions that elementwise work can apply.

use crate::element::{DType, Scalar};

/// A function of the elements `a`, `b` and `c` of up to three inputs. Integers wrap.
///
/// [`takes`](Self::takes) says for which dtypes each exists.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum MapOp {
    /// `a`, converted straight to the output's dtype, whatever the compute type.
    Copy,
    /// `-a`.
    Neg,
    /// The distance of `a` from 0.
    Abs,
    /// 1 where `a` is above 0, -1 where it is below, else 0.
    Sign,
    /// The complex conjugate of `a`.
    Conj,
    /// `a`, rounded down.
    Floor,
    /// `a`, rounded up.
    Ceil,
    /// The whole number nearest to `a`: the even one, if two are.
    Round,
    /// `e` to the power `a`.
    Exp,
    /// `exp(a) - 1`.
    Expm1,
    /// The natural logarithm of `a`.
    Log,
    /// `log(1 + a)`.
    Log1p,
    /// The logarithm of `a` to the base 2. It is exact for a power of 2.
    Log2,
    /// The logarithm of `a` to the base 10.
    Log10,
    /// The square root of `a`.
    Sqrt,
    /// `1 / sqrt(a)`.
    Rsqrt,
    /// The sine of `a`.
    Sin,
    /// The cosine of `a`.
    Cos,
    /// The hyperbolic tangent of `a`.
    Tanh,
    /// The error function of `a`.
    Erf,
    /// `1 / (1 + exp(-a))`.
    Sigmoid,
    /// `a`, or 0 where it is negative. NaN stays NaN.
    Relu,
    /// `a * sigmoid(a)`.
    Silu,
    /// `a * (1 + erf(a / sqrt(2))) / 2`.
    Gelu,
    /// `a * (1 + tanh(sqrt(2 / pi) * (a + 0.044715 * a^3))) / 2`, which is close to `Gelu`.
    GeluTanh,
    /// `a`, raised to the first field and then lowered to the second. NaN stays NaN.
    Clamp(Scalar, Scalar),

    /// `a + alpha * b`, where the field is `alpha`.
    Add(Scalar),
    /// `a * b`.
    Mul,
    /// `a / b`.
    Div,
    /// `a / b`, rounded down. For integers it is 0 where `b` is 0, as are the next two.
    FloorDiv,
    /// `a / b`, rounded toward 0.
    TruncDiv,
    /// What `FloorDiv` leaves over. It has the sign of `b`.
    Remainder,
    /// `a` to the power `b`. For integers a fraction is cut to 0.
    Pow,
    /// The larger of `a` and `b`, or NaN if either is.
    Maximum,
    /// The smaller of `a` and `b`, or NaN if either is.
    Minimum,
    /// 1 where the comparison of `a` with `b` holds, else 0.
    Compare(Comparison),
    /// `a & b`.
    BitAnd,
    /// `a | b`.
    BitOr,
    /// `a ^ b`.
    BitXor,
    /// `a + weight * (b - a)` for a weight below 0.5 in size, else `b - (b - a) * (1 - weight)`,
    /// which is exact at both ends. The field is `weight`.
    Lerp(Scalar),
    /// 0 where `a <= threshold`, else `b`, where the field is `threshold`: the gradient of ReLU.
    ThresholdBackward(Scalar),
    /// `a * (1 - b * b)`: the gradient of `Tanh`, whose result is `b`.
    TanhBackward,
    /// `a * (1 - b) * b`: the gradient of `Sigmoid`, whose result is `b`.
    SigmoidBackward,
    /// `a` times the derivative of `Silu` at `b`.
    SiluBackward,
    /// `a` times the derivative of `Gelu` at `b`.
    GeluBackward,
    /// `a` times the derivative of `GeluTanh` at `b`.
    GeluTanhBackward,

    /// `b` where `a` is not 0, else `c`.
    Where,
    /// `Lerp` with the weight `c`.
    LerpTensor,
    /// `a + value * b * c`, where the field is `value`.
    AddCMul(Scalar),
    /// `a + value * b / c`, where the field is `value`.
    AddCDiv(Scalar),

    /// A function of the long tail.
    #[cfg(feature = "long-tail")]
    Special(super::Special),
}

/// The six comparisons. With a NaN only `Ne` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// `a == b`.
    Eq,
    /// `a != b`.
    Ne,
    /// `a < b`.
    Lt,
    /// `a <= b`.
    Le,
    /// `a > b`.
    Gt,
    /// `a >= b`.
    Ge,
}

impl MapOp {
    /// Returns how many inputs the function takes.
    pub fn arity(self) -> usize {
        use MapOp::*;
        match self {
            Copy | Neg | Abs | Sign | Conj | Floor | Ceil | Round | Clamp(..) => 1,
            Exp | Expm1 | Log | Log1p | Log2 | Log10 | Sqrt | Rsqrt | Sin | Cos | Tanh | Erf => 1,
            Sigmoid | Relu | Silu | Gelu | GeluTanh => 1,
            Add(_) | Mul | Div | FloorDiv | TruncDiv | Remainder | Pow | Lerp(_) => 2,
            Maximum | Minimum | Compare(_) | BitAnd | BitOr | BitXor => 2,
            ThresholdBackward(_) | TanhBackward | SigmoidBackward => 2,
            SiluBackward | GeluBackward | GeluTanhBackward => 2,
            Where | LerpTensor | AddCMul(_) | AddCDiv(_) => 3,
            #[cfg(feature = "long-tail")]
            Special(function) => function.arity(),
        }
    }

    /// Says whether the function exists for elements of `dtype`. All devices agree on this.
    pub fn takes(self, dtype: DType) -> bool {
        use MapOp::*;
        let is_bool = dtype == DType::Bool;
        let is_whole = dtype.compute_type() == DType::I64;
        let is_complex = matches!(dtype, DType::C64 | DType::C128);
        match self {
            Copy | Add(_) | Mul | Where | Compare(Comparison::Eq | Comparison::Ne) => true,
            Neg | Abs | AddCMul(_) => !is_bool,
            Sign | Maximum | Minimum | Compare(_) => !is_complex,
            Relu | ThresholdBackward(_) | Clamp(..) => !is_bool && !is_complex,
            FloorDiv | TruncDiv | Remainder | Pow => !is_bool && !is_complex,
            BitAnd | BitOr | BitXor => is_whole,
            Exp | Div | AddCDiv(_) => !is_whole,
            Conj => is_complex,
            #[cfg(feature = "long-tail")]
            Special(function) => function.takes(dtype),
            _ => !is_whole && !is_complex,
        }
    }
}
