//! Recording a write: the tensor stays, and its history is replaced.

use std::sync::Arc;

use super::input_metadata::is_differentiable;
use super::meta::View;
use super::node::{Edge, Node};
use super::record::{Derivative, below_autograd};
use super::recorder::Recorder;
use super::views::copy_slices_node;
use crate::dispatch::{Call, Outputs};
use crate::{Error, ErrorKind, Result, Tensor, bail, ensure};

pub(super) fn record(call: &Call, derivative: &Derivative) -> Result<Outputs> {
    ensure!(
        call.operator.schema().is_in_place(),
        Runtime,
        "an operand requires grad, and a write to `out`, or to any argument but the `self` of a \
         `name_`, cannot be recorded.\n\
         Use the form that returns a new tensor, or call it inside `no_grad`."
    );
    let target: &Tensor = call.arg(0)?;
    if !is_differentiable(target.dtype()) {
        return below_autograd(call);
    }
    check_inplace(target)?;
    record_write(call, derivative, target)
}

/// Checks that `target` can be given the history of a write.
pub(super) fn check_inplace(target: &Tensor) -> Result<()> {
    let owner = match target.view_state() {
        Some(View::Of {
            obstacle: Some(obstacle),
            ..
        }) => bail!(
            Runtime,
            "it writes to {}, and the gradient could not follow that write.\n\
             Write to a `deep_clone` of it.",
            obstacle.describe()
        ),
        Some(View::Of { base, .. }) => base,
        // Its base is gone, as when `matmul` reshapes its own result. So it counts as no view.
        Some(View::Unrecorded { .. }) if target.storage().use_count() == 1 => {
            target.autograd_meta().view = None;
            target.clone()
        }
        _ => target.clone(),
    };
    ensure!(
        !owner.is_parted_from_its_views(),
        Runtime,
        "it writes to a tensor whose `data` was replaced while it had views, or to one of those \
         views.\nWrite to a `deep_clone`, or take the views again after replacing the data."
    );
    check_writable(target)
}

/// Refuses a recorded write that autograd could not follow.
///
/// A leaf that requires grad would stop being a leaf, and so would one that is the
/// [base](View::Of) of `target`: both are the error `leaf_is_written()`. A view that was made
/// [inside `no_grad`](View::Unrecorded) is the error `view_is_unrecorded()`.
fn check_writable(target: &Tensor) -> Result<()> {
    // exercise: inplace/check
    let owner = match target.view_state() {
        Some(View::Unrecorded { .. }) => return Err(view_is_unrecorded()),
        Some(View::Of { base, .. }) => base,
        None => target.clone(),
    };
    if owner.requires_grad() && owner.is_leaf() {
        return Err(leaf_is_written());
    }
    Ok(())
    // end exercise
}

/// Runs a call that writes to `target`, and gives `target` the call's node through `rebase`.
///
/// The recorder's result is `target.without_history()`. The derivative has to see the operands as
/// they were, and so does [`Recorder::rescue_operands`]; [`Recorder::into_node`] has to see the
/// versions that the write leaves. If the write fails, no history changes.
///
/// It returns the call's outputs as they are. If `into_node` gives no node, nothing is rebased.
fn record_write(call: &Call, derivative: &Derivative, target: &Tensor) -> Result<Outputs> {
    // exercise: inplace/write
    let mut recorder = Recorder::new(&target.without_history()?);
    derivative(&mut recorder, call)?;
    recorder.rescue_operands()?;
    let outputs = below_autograd(call)?;
    if let Some(node) = recorder.into_node(call)? {
        rebase(target, node);
    }
    Ok(outputs)
    // end exercise
}

/// Gives `target` the history of a write that has one result.
fn rebase(target: &Tensor, write: Arc<Node>) {
    rebase_history(target, write.into());
}

/// Sends the gradient of `target` along `write` from now on.
///
/// A write to a view changes its base's history. That view catches up at once, as in PyTorch, and
/// the base's other views when they are next used.
pub(super) fn rebase_history(target: &Tensor, write: Edge) {
    match target.view_state() {
        Some(View::Of { base, .. }) => {
            base.replace_history(copy_slices_node(target, &base, write).into());
            target.catch_up_with_base();
        }
        _ => target.replace_history(write),
    }
}

fn leaf_is_written() -> Error {
    let message = "it writes to a leaf that requires grad, or to a view of one.\n\
                   To update a parameter, call it inside `no_grad`; otherwise write to a `deep_clone`.";
    Error::new(ErrorKind::Runtime, message)
}

fn view_is_unrecorded() -> Error {
    let message = "it writes, outside `no_grad`, to a view that was made inside it.\n\
                   Make the view and write to it on the same side of `no_grad`.";
    Error::new(ErrorKind::Runtime, message)
}
