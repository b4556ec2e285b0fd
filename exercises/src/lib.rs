//! What the chapters' tests share: inputs, comparisons and the wording of a failure.
//!
//! This crate builds at every stage of the course, so it uses nothing that a chapter unlocks.

mod case;
mod inputs;
mod recorded;
mod skip;
mod symptom;

pub use case::Case;
pub use inputs::{AWKWARD_LENGTHS, random_f32, random_f64, small_shapes};
pub use recorded::Recorded;
pub use skip::skip;
pub use symptom::Symptom;
