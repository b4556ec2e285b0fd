//! The ways to register an operator's formulas at the Autograd key.

use crate::autograd::kernel::autograd_kernel;
use crate::autograd::record::below_autograd;
use crate::autograd::recorder::Recorder;
use crate::dispatch::{Call, Key};
use crate::ops::Operators;
use crate::ops::table::Signature;
use crate::{Result, bail};

/// An entry of `derivatives/`. It gives the recorder a formula for each of the operator's inputs.
type Formulas<S> = fn(&mut Recorder, <S as Signature>::Args<'_>);

/// Gives an operator, and its in-place variant, a derivative.
///
/// Write the formulas as for real numbers: for a complex result they are conjugated for you.
pub(super) fn derive<S: Signature + 'static>(ops: &Operators, _: S, formulas: Formulas<S>) {
    install::<S>(ops, move |node, call| {
        formulas(node, S::unpack(call.args)?);
        node.conjugate();
        Ok(())
    });
}

/// Like [`derive`], for formulas that hold for complex numbers as they are.
pub(super) fn derive_as_is<S: Signature + 'static>(ops: &Operators, _: S, formulas: Formulas<S>) {
    install::<S>(ops, move |node, call| {
        formulas(node, S::unpack(call.args)?);
        Ok(())
    });
}

fn install<S: Signature>(
    ops: &Operators,
    derivative: impl Fn(&mut Recorder, &Call) -> Result<()> + Copy + Send + Sync + 'static,
) {
    for index in [S::INDEX].into_iter().chain(S::IN_PLACE) {
        ops.register(index, Key::Autograd.into(), move |call| {
            autograd_kernel(call, &derivative)
        });
    }
}

/// Gives a view operator a derivative, and makes its results remember their base.
pub(super) fn derive_view<S: Signature + 'static>(ops: &Operators, _: S, formulas: Formulas<S>) {
    let derivative = move |node: &mut Recorder, call: &Call| {
        formulas(node, S::unpack(call.args)?);
        Ok(())
    };
    ops.register(S::INDEX, Key::Autograd.into(), move |call| {
        let views = autograd_kernel(call, &derivative)?;
        let parent = call.arg(0)?;
        for view in &views {
            view.mark_as_view_of(parent);
        }
        Ok(views)
    });
}

/// Makes autograd pass over an operator and its variants. A tensor that one of them writes to keeps
/// the history that it had.
pub(super) fn never_record<S: Signature>(ops: &Operators, _: S) {
    for index in [S::INDEX].into_iter().chain(S::IN_PLACE).chain(S::OUT) {
        ops.register(index, Key::Autograd.into(), below_autograd);
    }
}

pub(super) fn register_fallback(ops: &Operators) {
    let fallback = |call: &Call| autograd_kernel(call, &missing);
    ops.dispatcher
        .register_fallback(Key::Autograd, fallback)
        .expect("autograd is registered once");
}

/// Stands in for a derivative that nobody wrote, so that it is an error and not a silent zero.
fn missing(node: &mut Recorder, call: &Call) -> Result<()> {
    for input in call.tensors() {
        let name = call.operator.schema().name().to_owned();
        node.inputs([Some(input)], move |_, _, _| {
            bail!(
                NotImplemented,
                "{name} has no derivative.\nPass it tensors that are `detach`ed."
            )
        });
    }
    Ok(())
}
