//! `conj` as a view. It only sets a flag on the tensor, which a fallback resolves at the next call.

use super::{Operators, aten};
use crate::dispatch::{Call, Key, KeySet, Outputs, Value};
use crate::dtype::{Category, category};
use crate::tensor::MathBits;
use crate::{Result, Tensor, ensure};

pub fn register(ops: &Operators) {
    ops.dispatcher
        .register_fallback(Key::Conjugate, resolving_call)
        .expect("it is free");
    ops.implement(aten::conj_view, KeySet::BACKENDS, |x| {
        ensure!(
            is_complex(x),
            Runtime,
            "the tensor is {}.\nExpected a complex dtype; `conj` takes any.",
            x.dtype()
        );
        let mut bits = x.math_bits();
        bits.conj = !bits.conj;
        x.with_math_bits(bits)
    });
    ops.implement(aten::neg_view, KeySet::BACKENDS, |x| {
        ensure!(
            category(x.dtype()) >= Category::Float,
            NotImplemented,
            "it is not defined for {}.\nUse `neg`, which copies.",
            x.dtype()
        );
        let mut bits = x.math_bits();
        bits.neg = !bits.neg;
        x.with_math_bits(bits)
    });
    ops.compose(aten::conj, |x| {
        if is_complex(x) {
            x.conj_view()
        } else {
            Ok(x.clone())
        }
    });
    ops.compose(aten::resolve_conj, |x| {
        if x.is_conj() {
            resolved(x)
        } else {
            Ok(x.clone())
        }
    });
    ops.compose(aten::resolve_neg, |x| {
        if x.is_neg() {
            resolved(x)
        } else {
            Ok(x.clone())
        }
    });
    ops.compose(aten::real, real);
    ops.compose(aten::imag, imag);
}

fn real(x: &Tensor) -> Result<Tensor> {
    if !is_complex(x) {
        return Ok(x.clone());
    }
    part(x, 0, x.is_neg())
}

fn imag(x: &Tensor) -> Result<Tensor> {
    ensure!(
        is_complex(x),
        Runtime,
        "a {} tensor has no imaginary parts to view.\nFor zeros, use `zeros_like`.",
        x.dtype()
    );
    part(x, 1, x.is_neg() != x.is_conj())
}

fn part(x: &Tensor, index: i64, is_negated: bool) -> Result<Tensor> {
    let parts = stored(x)?.view_as_real()?.select(-1, index)?;
    if is_negated {
        parts.neg_view()
    } else {
        Ok(parts)
    }
}

fn is_complex(x: &Tensor) -> bool {
    category(x.dtype()) == Category::Complex
}

/// The fallback for `Key::Conjugate`: replaces each flagged argument with a copy of its elements,
/// and writes back those that the operator changes. A view operator keeps the flags instead.
///
/// Its key is above all the others, so autograd and `compile` see these steps as ordinary calls.
fn resolving_call(call: &Call) -> Result<Outputs> {
    let schema = call.operator.schema();
    let returns_view = schema
        .returns()
        .iter()
        .any(|result| result.kind.alias.is_some());
    if returns_view && !schema.is_mutating() {
        return call.redispatch();
    }

    let mut copies = Vec::new();
    for argument in call.args {
        let tensors = argument.tensors().iter().map(resolved);
        copies.push(tensors.collect::<Result<Vec<_>>>()?);
    }
    let mut args = call.args.to_vec();
    for (argument, copies) in args.iter_mut().zip(&copies) {
        match argument {
            Value::Tensor(tensor) => *tensor = &copies[0],
            Value::Tensors(tensors) => *tensors = copies,
            _ => {}
        }
    }
    let mut outputs = call.operator.dispatch(call.keys.below(call.key), &args)?;

    let originals = schema.written_arguments(call.args);
    for ((_, original), (_, copies)) in originals.zip(schema.written_arguments(&copies)) {
        for (target, copy) in original.tensors().iter().zip(copies) {
            if target.math_bits().any() {
                stored(target)?.copy_(&applied(target.math_bits(), copy)?)?;
            }
            for output in outputs.iter_mut().filter(|output| output.is(copy)) {
                *output = target.clone();
            }
        }
    }
    Ok(outputs)
}

/// Returns the elements of `x` in a tensor with no flag: a copy, unless `x` has none.
pub fn resolved(x: &Tensor) -> Result<Tensor> {
    applied(x.math_bits(), &stored(x)?)
}

/// Returns a view of the numbers that are stored for `x`.
fn stored(x: &Tensor) -> Result<Tensor> {
    let x = if x.is_conj() {
        x.conj_view()?
    } else {
        x.clone()
    };
    if x.is_neg() { x.neg_view() } else { Ok(x) }
}

/// Computes what `bits` stand for. Doing so twice gives the elements of `x` back.
pub fn applied(bits: MathBits, x: &Tensor) -> Result<Tensor> {
    let x = if bits.conj {
        x.conj_physical()?
    } else {
        x.clone()
    };
    if bits.neg { -x } else { Ok(x) }
}
