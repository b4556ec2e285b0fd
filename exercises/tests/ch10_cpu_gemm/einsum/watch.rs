//! A dispatch mode that notes what `einsum` costs.

use std::cell::RefCell;
use std::sync::Once;

use minitorch::dispatch::{Call, Key, Outputs, including};
use minitorch::{Result, dispatcher};

/// What the operators of one computation did.
#[derive(Default)]
pub struct Cost {
    /// The size of the largest storage that any of them returned.
    pub largest_bytes: usize,
    /// How many of them were matrix products.
    pub products: usize,
}

thread_local! {
    static COST: RefCell<Cost> = RefCell::default();
}

/// Runs `body`, and returns its result with its cost.
pub fn watch<T>(body: impl FnOnce() -> T) -> (T, Cost) {
    static REGISTER: Once = Once::new();
    REGISTER.call_once(|| dispatcher().register_fallback(Key::UserMode, note).unwrap());
    let result = including(Key::UserMode, body);
    (result, COST.take())
}

fn note(call: &Call) -> Result<Outputs> {
    let outputs = call.redispatch()?;
    COST.with_borrow_mut(|cost| {
        if ["aten::bmm", "aten::mm"].contains(&call.operator.schema().name()) {
            cost.products += 1;
        }
        for output in &outputs {
            cost.largest_bytes = cost.largest_bytes.max(output.storage().nbytes());
        }
    });
    Ok(outputs)
}
