//! Whole kernels, through the entry points that the library calls.

mod functions;
mod layouts;
mod random;

use crate::operands::{input, output};
