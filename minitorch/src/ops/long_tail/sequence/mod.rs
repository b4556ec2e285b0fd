//! Embeddings, recurrent layers, and sequences of different lengths.

mod bags;
mod cells;
mod embedding;
mod packing;
mod recurrent;
mod weights;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    bags::register(ops);
    cells::register(ops);
    embedding::register(ops);
    packing::register(ops);
    recurrent::register(ops);
    weights::register(ops);
}
