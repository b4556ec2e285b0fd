//! Inference mode, whose tensors can never take part in autograd: PyTorch's `InferenceMode`.
//!
//! The mark is on the storage, so a view of an inference tensor is one, and a view of an ordinary
//! tensor is not.

use std::cell::Cell;

use crate::{Error, ErrorKind};

thread_local! {
    static ENABLED: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether the storages that this thread makes are marked as for inference.
pub fn is_inference_mode() -> bool {
    ENABLED.get()
}

/// Starts or stops marking this thread's new storages. It leaves grad mode as it is.
///
/// A marked storage cannot be saved for a backward pass, and is read-only outside the mode.
pub fn set_inference_mode(enabled: bool) {
    ENABLED.set(enabled);
}

/// Returns the error for an inference tensor that cannot `do_what` was asked.
#[cold]
pub(crate) fn refusal(do_what: &str) -> Error {
    let message = format!(
        "a tensor that was made in inference mode cannot {do_what}.\n\
         Use a `deep_clone` of it, or make it inside `no_grad` and not `inference_mode`."
    );
    Error::new(ErrorKind::Runtime, message)
}
