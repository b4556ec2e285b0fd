//! The [`MapOp`]s that take one element at a time.
//!
//! Unlike those of `functions.rs`, they are compiled once and not for each instruction set. So a new
//! function belongs here, until a measurement says that it needs vectors.

use std::f64::consts::FRAC_1_SQRT_2;

use bytemuck::Pod;
use num_complex::Complex;
use num_traits::Float;

use super::Inputs;
use super::activations::NORMAL_PEAK;
use super::arithmetic::{complex_exp, power};
use super::division::{complex_divide, float_divmod, integer_divmod};
use crate::cpu::bytes::{cast, cast_mut};
use crate::element::{DType, Element, Scalar};
use crate::work::{Comparison, MapOp};

/// Applies `op` to slices of the compute type. Returns whether it is in that type's table.
pub(super) fn apply(op: &MapOp, compute: DType, inputs: Inputs, out: &mut [u8]) -> bool {
    #[cfg(feature = "long-tail")]
    if let MapOp::Special(function) = *op {
        return super::special::apply(function, compute, inputs, out);
    }
    match compute {
        DType::I64 => on_integers(op, inputs, out),
        DType::F32 => on_floats::<f32>(op, inputs, out),
        DType::F64 => on_floats::<f64>(op, inputs, out),
        DType::C64 => on_complex::<f32>(op, inputs, out),
        DType::C128 => on_complex::<f64>(op, inputs, out),
        _ => false,
    }
}

/// Turns each `pattern => [constants] |inputs| result` into a loop over elements of a type.
macro_rules! table {
    ($type:ty, $op:ident, $inputs:ident, $out:ident, else $otherwise:expr;
     $($pattern:pat => $([$($constant:ident),+])? |$($x:ident),+| $result:expr,)+
    ) => {
        match *$op {
            $($pattern => {
                $($(let $constant = $constant.to::<$type>();)+)?
                let ([$($x,)+ ..], out) = ($inputs, cast_mut::<$type>($out));
                $(let $x = &cast::<$type>($x)[..out.len()];)+
                for i in 0..out.len() {
                    $(let $x = $x[i];)+
                    out[i] = $result;
                }
                true
            })+
            _ => $otherwise,
        }
    };
}

/// The functions that need only an order.
fn on_reals<T: Element + Pod + PartialOrd>(op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    let [minus_one, zero, one] = [-1, 0, 1].map(|n| Scalar::Int(n).to::<T>());
    let is_nan = |x: T| x.partial_cmp(&x).is_none();
    table! { T, op, inputs, out, else false;
        MapOp::Sign => |a| if a > zero { one } else if a < zero { minus_one } else { zero },
        MapOp::Maximum => |a, b| if a < b || is_nan(b) { b } else { a },
        MapOp::Minimum => |a, b| if b < a || is_nan(b) { b } else { a },
        MapOp::Clamp(min, max) => [min, max] |a| {
            let raised = if a < min { min } else { a };
            if raised > max { max } else { raised }
        },
    }
}

fn on_integers(op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    table! { i64, op, inputs, out, else on_reals::<i64>(op, inputs, out);
        MapOp::Abs => |a| a.wrapping_abs(),
        MapOp::FloorDiv => |a, b| if b == 0 { 0 } else { integer_divmod(a, b).0 },
        MapOp::TruncDiv => |a, b| if b == 0 { 0 } else { a.wrapping_div(b) },
        MapOp::Remainder => |a, b| if b == 0 { 0 } else { integer_divmod(a, b).1 },
        MapOp::Pow => |a, b| power(a, b),
        MapOp::BitAnd => |a, b| a & b,
        MapOp::BitOr => |a, b| a | b,
        MapOp::BitXor => |a, b| a ^ b,
    }
}

fn on_floats<T: Element + Pod + Float>(op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    let wide = |x: T| x.to_scalar().to::<f64>();
    let narrow = |x: f64| Scalar::Float(x).to::<T>();
    let normal_cdf = |x: T| narrow(libm::erfc(-wide(x) * FRAC_1_SQRT_2) / 2.0);
    let [half, one, peak] = [0.5, 1.0, NORMAL_PEAK].map(narrow);
    table! { T, op, inputs, out, else on_reals::<T>(op, inputs, out);
        MapOp::Abs => |a| a.abs(),
        MapOp::Floor => |a| a.floor(),
        MapOp::Ceil => |a| a.ceil(),
        MapOp::Round => |a| narrow(wide(a).round_ties_even()),
        MapOp::Expm1 => |a| a.exp_m1(),
        MapOp::Log1p => |a| a.ln_1p(),
        MapOp::Log2 => |a| a.log2(),
        MapOp::Log10 => |a| a.log10(),
        MapOp::Rsqrt => |a| one / a.sqrt(),
        MapOp::Sin => |a| a.sin(),
        MapOp::Cos => |a| a.cos(),
        MapOp::Tanh => |a| a.tanh(),
        MapOp::Erf => |a| narrow(libm::erf(wide(a))),
        MapOp::Gelu => |a| a * normal_cdf(a),
        MapOp::FloorDiv => |a, b| float_divmod(a, b).0,
        MapOp::TruncDiv => |a, b| (a / b).trunc(),
        MapOp::Remainder => |a, b| float_divmod(a, b).1,
        MapOp::Pow => |a, b| a.powf(b),
        MapOp::TanhBackward => |a, b| a * (one - b * b),
        MapOp::SigmoidBackward => |a, b| a * (one - b) * b,
        MapOp::GeluBackward => |a, b| a * (normal_cdf(b) + b * peak * (-half * b * b).exp()),
    }
}

fn on_complex<T: Float>(op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool
where
    Complex<T>: Element + Pod,
{
    let [zero, one] = [T::zero(), T::one()].map(Complex::from);
    table! { Complex<T>, op, inputs, out, else false;
        MapOp::Neg => |a| -a,
        MapOp::Abs => |a| a.norm().into(),
        MapOp::Conj => |a| a.conj(),
        MapOp::Exp => |a| complex_exp(a),
        MapOp::Add(alpha) => [alpha] |a, b| a + alpha * b,
        MapOp::Mul => |a, b| a * b,
        MapOp::Div => |a, b| complex_divide(a, b),
        MapOp::Compare(Comparison::Eq) => |a, b| if a == b { one } else { zero },
        MapOp::Compare(Comparison::Ne) => |a, b| if a == b { zero } else { one },
        MapOp::Where => |a, b, c| if a == zero { c } else { b },
        MapOp::AddCMul(value) => [value] |a, b, c| a + value * b * c,
        MapOp::AddCDiv(value) => [value] |a, b, c| a + complex_divide(value * b, c),
    }
}
