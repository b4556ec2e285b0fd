//! Each operator's derivative: our `derivatives.yaml`. Composed operators need none.
//!
//! Formulas are made of operators, so they can be differentiated in turn.

mod activations;
mod common;
#[cfg(feature = "nn")]
mod composites;
mod derive;
mod elementwise;
#[cfg(feature = "nn")]
mod fused;
#[cfg(declared = "hypot")]
mod hypot;
mod index;
mod layers;
mod linalg;
#[cfg(feature = "long-tail")]
mod long_tail;
mod pieces;
mod reduce;
mod views;
mod windows;

#[cfg(feature = "nn")]
pub use composites::register_composites;
#[cfg(feature = "nn")]
pub use fused::register as register_fused_layers;

use crate::ops::Operators;

pub fn register(ops: &Operators) {
    derive::register_fallback(ops);
    views::register(ops);
    pieces::register(ops);
    elementwise::register(ops);
    activations::register(ops);
    reduce::register(ops);
    index::register(ops);
    linalg::register(ops);
    layers::register(ops);
    windows::register(ops);
    #[cfg(declared = "hypot")]
    hypot::register(ops);
    #[cfg(feature = "long-tail")]
    long_tail::register(ops);
}
