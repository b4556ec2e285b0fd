//! Calls with fake tensors: one more feature made of one key and one fallback.

use crate::dispatch::{Call, Outputs};
use crate::{Result, Tensor, ensure};

/// The fallback for `Key::Fake`: lets the operator's Meta kernel stand in for the real one.
///
/// After `check_real_inputs`, the call goes on through `call.operator.dispatch`, inside
/// [`fake_mode`](crate::storage::fake_mode). Its keys are those below this kernel's, with `Meta` in
/// place of every backend.
pub fn fake_call(call: &Call) -> Result<Outputs> {
    // exercise: schemas/fake
    use crate::dispatch::{Key, KeySet};
    check_real_inputs(call)?;
    let keys = (call.keys.below(call.key) - KeySet::BACKENDS).with(Key::Meta);
    crate::storage::fake_mode(|| call.operator.dispatch(keys, call.args))
    // end exercise
}

/// A real tensor may take part as a constant. But a write to it would be lost, and a gradient for
/// it would have no elements.
fn check_real_inputs(call: &Call) -> Result<()> {
    let needs_gradient = |input: &Tensor| input.has_data() && input.would_be_recorded();
    ensure!(
        !call.tensors().any(needs_gradient),
        Runtime,
        "a real tensor that requires grad is in a call with fake ones, which could not give it a \
         gradient.\nPass its `to_fake`, or call this inside `no_grad`."
    );
    for (name, value) in call.operator.schema().written_arguments(call.args) {
        ensure!(
            !value.tensors().iter().any(Tensor::has_data),
            Runtime,
            "`{name}` is a real tensor, and a call with fake ones has no values to write to it.\n\
             Write to its `to_fake`, or use real tensors outside `fake_mode`."
        );
    }
    Ok(())
}
