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
