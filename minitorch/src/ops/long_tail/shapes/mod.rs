//! Operators that make tensors, or move elements without computing on them.

mod copies;
mod diagonals;
mod factories;
mod joins;
mod rearrange;
mod repeats;
mod resize;
mod splits;
mod views;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    copies::register(ops);
    diagonals::register(ops);
    factories::register(ops);
    joins::register(ops);
    rearrange::register(ops);
    repeats::register(ops);
    resize::register(ops);
    splits::register(ops);
    views::register(ops);
}
