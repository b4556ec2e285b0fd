//! The long tail: the operators that other people's programs need, and no chapter does.
//!
//! `native_functions/long_tail/` declares them. Most are composed of other operators, and so have
//! every device and a derivative. The others have a formula in `autograd/derivatives/long_tail/`.
//!
//! A learner builds this from chapter 22 on, so it may not rely on a later chapter, or on an
//! operator that an optional exercise declares.

mod activations;
mod dropout;
mod floats;
mod indexing;
pub(super) mod kernels;
pub(crate) mod linalg;
mod losses;
mod overloads;
mod pointwise;
mod random;
mod samplers;
mod scans;
mod sequence;
mod shapes;
mod sorting;
mod special;
mod statistics;
mod steps;
pub(crate) mod vision;

use super::Operators;

pub fn register(ops: &Operators) {
    activations::register(ops);
    dropout::register(ops);
    indexing::register(ops);
    linalg::register(ops);
    losses::register(ops);
    overloads::register(ops);
    sequence::register(ops);
    shapes::register(ops);
    sorting::register(ops);
    pointwise::register(ops);
    random::register(ops);
    samplers::register(ops);
    scans::register(ops);
    special::register(ops);
    statistics::register(ops);
    vision::register(ops);
}
