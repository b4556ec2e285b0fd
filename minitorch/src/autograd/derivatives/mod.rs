//! Each operator's derivative: our `derivatives.yaml`. Composed operators need none.
//!
//! Formulas are made of operators, so they can be differentiated in turn.

mod activations;
mod elementwise;
mod index;
mod layers;
mod linalg;
mod reduce;
mod views;
mod windows;

use super::Recorder;
use super::record::autograd_kernel;
use super::recorder::scaled;
use crate::dispatch::{Call, Key};
use crate::ops::Operators;
use crate::ops::table::Signature;
use crate::{Result, Tensor, bail};

pub fn register(ops: &Operators) {
    let fallback = |call: &Call| autograd_kernel(call, &missing);
    ops.dispatcher
        .register_fallback(Key::Autograd, fallback)
        .expect("autograd is registered once");
    views::register(ops);
    elementwise::register(ops);
    activations::register(ops);
    reduce::register(ops);
    index::register(ops);
    linalg::register(ops);
    layers::register(ops);
    windows::register(ops);
}

/// Gives an operator, and its in-place variant, a derivative.
///
/// Write the formulas as for real numbers: for a complex result they are conjugated for you.
fn derive<S: Signature + 'static>(ops: &Operators, _: S, formulas: fn(&mut Recorder, S::Args<'_>)) {
    install::<S>(ops, formulas, true);
}

/// Like [`derive`], for formulas that hold for complex numbers as they are.
fn derive_as_is<S: Signature + 'static>(
    ops: &Operators,
    _: S,
    formulas: fn(&mut Recorder, S::Args<'_>),
) {
    install::<S>(ops, formulas, false);
}

fn install<S: Signature + 'static>(
    ops: &Operators,
    formulas: fn(&mut Recorder, S::Args<'_>),
    conjugate: bool,
) {
    let derivative = move |node: &mut Recorder, call: &Call| {
        formulas(node, S::unpack(call.args)?);
        if conjugate {
            node.conjugate();
        }
        Ok(())
    };
    for index in [S::INDEX].into_iter().chain(S::IN_PLACE) {
        ops.register(index, Key::Autograd.into(), move |call| {
            autograd_kernel(call, &derivative)
        });
    }
}

/// Gives a view operator a derivative, and makes its results remember their base.
fn derive_view<S: Signature + 'static>(
    ops: &Operators,
    _: S,
    formulas: fn(&mut Recorder, S::Args<'_>),
) {
    let derivative = move |node: &mut Recorder, call: &Call| {
        S::unpack(call.args).map(|args| formulas(node, args))
    };
    ops.register(S::INDEX, Key::Autograd.into(), move |call| {
        let (outputs, parent) = (autograd_kernel(call, &derivative)?, call.arg(0)?);
        outputs.iter().for_each(|view| view.mark_as_view_of(parent));
        Ok(outputs)
    });
}

/// Stands in for a derivative that nobody wrote, so that it is an error and not a silent zero.
fn missing(node: &mut Recorder, call: &Call) -> Result<()> {
    for input in call.tensors() {
        let name = call.operator.schema().name().to_owned();
        node.input(input, [], move |_, []| {
            bail!(
                NotImplemented,
                "{name} has no derivative.\nPass it tensors that are `detach`ed."
            )
        });
    }
    Ok(())
}

fn unchanged(grad: &Tensor, []: [&Tensor; 0]) -> Result<Tensor> {
    Ok(grad.clone())
}

/// The formula for an input that the result does not follow: it moves in steps, or not at all.
fn flat(grad: &Tensor, []: [&Tensor; 0]) -> Result<Tensor> {
    grad.zeros_like()
}

fn zeros(sizes: &[usize], like: &Tensor) -> Result<Tensor> {
    Tensor::zeros_with(sizes, like.dtype(), like.device())
}
