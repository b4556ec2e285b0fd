//! From a [`MapOp`] to its line in `ops.cuh`.

use crate::element::Scalar;
use crate::work::{Comparison, MapOp};

/// Returns an operator's name in `ops.cuh`, and its own number if it has one.
pub fn describe(op: MapOp) -> (&'static str, Option<Scalar>) {
    macro_rules! names {
        (plain: $($plain:ident)+; numbered: $($numbered:ident)+; compare: $($compare:ident)+;) => {
            match op {
                $(MapOp::$plain => (stringify!($plain), None),)+
                $(MapOp::$numbered(number) => (stringify!($numbered), Some(number)),)+
                $(MapOp::Compare(Comparison::$compare) => (stringify!($compare), None),)+
                // Its two numbers travel as constant inputs.
                MapOp::Clamp(..) => ("Clamp", None),
                #[cfg(feature = "long-tail")]
                MapOp::Special(function) => (special_name(function), None),
            }
        };
    }
    names! {
        plain:
            Copy Neg Abs Sign Conj Floor Ceil Round Exp Expm1 Log Log1p Sqrt Rsqrt Sin Cos Tanh Erf
            Sigmoid Relu Silu Gelu GeluTanh Mul Div FloorDiv TruncDiv Remainder Pow Maximum Minimum
            BitAnd BitOr BitXor TanhBackward SigmoidBackward SiluBackward GeluBackward
            GeluTanhBackward Where LerpTensor Log2 Log10;
        numbered: Add Lerp ThresholdBackward AddCMul AddCDiv;
        compare: Eq Ne Lt Le Gt Ge;
    }
}

/// Returns a function's name in `special.cuh`.
#[cfg(feature = "long-tail")]
fn special_name(function: crate::work::Special) -> &'static str {
    macro_rules! names {
        ($($name:ident)+) => {
            match function {
                $(crate::work::Special::$name => stringify!($name),)+
            }
        };
    }
    names! {
        Tan Asin Acos Atan Sinh Cosh Asinh Acosh Atanh Trunc Exp2 Erfc Erfcx Erfinv Ndtri
        Lgamma Digamma I0e I1e Atan2 CopySign Ldexp Fmod ShiftLeft ShiftRight Gcd Zeta GammaBelow
        GammaAbove GammaGrad BetaGrad
    }
}
