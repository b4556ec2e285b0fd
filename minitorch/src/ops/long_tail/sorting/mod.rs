//! Operators that sort, search and count.

mod histograms;
mod order_statistics;
mod quantiles;
mod search;
mod unique;

use crate::ops::Operators;

pub(super) fn register(ops: &Operators) {
    histograms::register(ops);
    order_statistics::register(ops);
    quantiles::register(ops);
    search::register(ops);
    unique::register(ops);
}
