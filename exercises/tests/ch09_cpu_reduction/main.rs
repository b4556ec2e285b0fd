//! Chapter 9: reductions. Vector code runs at every level that this processor has.

mod accumulators;
mod argmax;
mod cascade_sum;
mod columns;
mod locate;
mod maximum;
mod slabs;
mod softmax;
mod together;
mod tree;

/// Returns the sum in `f64`, where the rounding of these few `f32`s is too small to matter.
fn exact_sum<'a>(values: impl IntoIterator<Item = &'a f32>) -> f64 {
    values.into_iter().copied().map(f64::from).sum()
}
