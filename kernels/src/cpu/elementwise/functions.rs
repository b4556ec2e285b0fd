//! What each [`MapOp`] does to a vector. Those that are in no table here are left to
//! `scalar_functions.rs`.

use super::activations::{
    erf, gated, gated_derivative, gelu_tanh, gelu_tanh_derivative, normal, tanh,
};
use super::elementary::{log, sine};
use super::{Inputs, scalar_functions, vector_loop};
use crate::cpu::bytes::{cast, cast_mut};
use crate::cpu::simd::{Float, Level, Number, Simd, Vector};
use crate::element::DType;
use crate::work::{Comparison, MapOp};
use crate::{Result, bail, inlined, with_simd};

/// Returns `x` with its negative lanes replaced by 0. A NaN stays a NaN.
#[inline(always)]
pub fn relu<T: Number, S: Simd>(x: Vector<T, S>) -> Vector<T, S> {
    // exercise: cpu-kernels/relu
    let zero = Vector::splat(x.simd(), T::ZERO);
    x.less(zero).select(zero, x)
    // end exercise
}

/// A function, and how to compute it.
#[derive(Clone, Copy)]
pub(super) struct Function {
    pub level: Level,
    pub op: MapOp,
    pub compute: DType,
}

impl Function {
    /// Refuses a function that does not exist for its compute type.
    pub fn checked(self) -> Result<Self> {
        let Self { op, compute, .. } = self;
        // Applying it to no elements finds out whether it is in one of the type's tables.
        if self.apply([&[]; _], &mut []) {
            return Ok(self);
        }
        bail!(
            NotImplemented,
            "{op:?} has no CPU kernel that computes in {compute}.\n\
             Convert the operands to float32 or float64 first."
        )
    }

    /// Applies the function to slices of the compute type. Returns whether it could.
    pub fn apply(&self, inputs: Inputs, out: &mut [u8]) -> bool {
        let Self { level, op, compute } = self;
        let is_done = match compute {
            DType::F32 => with_simd!(*level, simd => on_f32(simd, op, inputs, out)),
            DType::F64 => with_simd!(*level, simd => on_floats::<f64, _>(simd, op, inputs, out)),
            DType::I64 => with_simd!(*level, simd => on_numbers::<i64, _>(simd, op, inputs, out)),
            _ => false,
        };
        is_done || scalar_functions::apply(op, *compute, inputs, out)
    }
}

/// Turns each `pattern => [constants] |inputs| result` into a [`vector_loop`] over elements `T`.
/// The constants are the pattern's scalars, which the result sees as vectors.
macro_rules! table {
    ($simd:ident, $op:ident, $inputs:ident, $out:ident, else $otherwise:expr;
     $($pattern:pat $(if $guard:expr)? => $([$($constant:ident),+])? |$($x:ident),+| $result:expr,)+
    ) => {
        match *$op {
            $($pattern $(if $guard)? => {
                $($(let $constant = Vector::splat($simd, $constant.to::<T>());)+)?
                let [$($x,)+ ..] = $inputs;
                let inputs = [$(cast::<T>($x)),+];
                vector_loop($simd, inputs, cast_mut($out), inlined!(|[$($x),+]| $result));
                true
            })+
            _ => $otherwise,
        }
    };
}

#[inline(always)]
fn on_numbers<T: Number, S: Simd>(simd: S, op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    let zero = Vector::splat(simd, T::ZERO);
    table! { simd, op, inputs, out, else false;
        MapOp::Neg => |a| -a,
        MapOp::Relu => |a| relu(a),
        MapOp::Add(alpha) => [alpha] |a, b| b.mul_add(alpha, a),
        MapOp::Mul => |a, b| a * b,
        MapOp::Compare(Comparison::Eq) => |a, b| a.equal(b).to_vector(),
        MapOp::Compare(Comparison::Ne) => |a, b| (!a.equal(b)).to_vector(),
        MapOp::Compare(Comparison::Lt) => |a, b| a.less(b).to_vector(),
        MapOp::Compare(Comparison::Le) => |a, b| a.less_or_equal(b).to_vector(),
        MapOp::Compare(Comparison::Gt) => |a, b| b.less(a).to_vector(),
        MapOp::Compare(Comparison::Ge) => |a, b| b.less_or_equal(a).to_vector(),
        MapOp::ThresholdBackward(limit) => [limit] |a, b| a.less_or_equal(limit).select(zero, b),
        MapOp::Where => |a, b, c| a.equal(zero).select(c, b),
        MapOp::AddCMul(value) => [value] |a, b, c| (value * b).mul_add(c, a),
    }
}

#[inline(always)]
fn on_floats<T: Float, S: Simd>(simd: S, op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    let one = Vector::splat(simd, T::ONE);
    let half = one / (one + one);
    table! { simd, op, inputs, out, else on_numbers::<T, S>(simd, op, inputs, out);
        MapOp::Exp => |a| a.exp(),
        MapOp::Log => |a| a.map(T::ln),
        MapOp::Sqrt => |a| a.sqrt(),
        MapOp::Sigmoid => |a| gated(one, a),
        MapOp::Silu => |a| gated(a, a),
        MapOp::GeluTanh => |a| gelu_tanh(a),
        MapOp::SiluBackward => |a, b| a * gated_derivative(b, b),
        MapOp::GeluTanhBackward => |a, b| a * gelu_tanh_derivative(b),
        MapOp::Div => |a, b| a / b,
        MapOp::Lerp(weight) if weight.to::<f64>().abs() < 0.5 =>
            [weight] |a, b| weight.mul_add(b - a, a),
        MapOp::Lerp(weight) => [weight] |a, b| (weight - one).mul_add(b - a, b),
        MapOp::LerpTensor => |a, b, c| {
            let is_near_start = (c * c).less(half * half);
            is_near_start.select(c, c - one).mul_add(b - a, is_near_start.select(a, b))
        },
        MapOp::AddCDiv(value) => [value] |a, b, c| a + value * b / c,
    }
}

/// Most of these use approximations that are as exact as an `f32`, and no more.
#[inline(always)]
fn on_f32<S: Simd>(simd: S, op: &MapOp, inputs: Inputs, out: &mut [u8]) -> bool {
    type T = f32;
    table! { simd, op, inputs, out, else on_floats::<T, S>(simd, op, inputs, out);
        // The compiler makes one instruction of each of these three.
        MapOp::Floor => |a| a.map(f32::floor),
        MapOp::Ceil => |a| a.map(f32::ceil),
        MapOp::Round => |a| a.map(f32::round_ties_even),
        MapOp::Log => |a| log(a),
        MapOp::Sin => |a| sine::<S, false>(a),
        MapOp::Cos => |a| sine::<S, true>(a),
        MapOp::Tanh => |a| tanh(a),
        MapOp::Erf => |a| erf(a),
        MapOp::Gelu => |a| a * normal(a).0,
        MapOp::GeluBackward => |a, b| {
            let (probability, density) = normal(b);
            a * b.mul_add(density, probability)
        },
    }
}
