//! Chapter 21's operators.
//!
//! A kernel is registered under its operator's name in `aten`, which exists only once the table
//! declares the operator. So the build script sets `cfg(declared = "NAME")` for each of these four
//! that it finds, and until then the kernel's file is not compiled.

#[cfg(declared = "hstack")]
mod hstack;
#[cfg(declared = "hypot")]
mod hypot;
#[cfg(declared = "movedim")]
mod movedim;
#[cfg(declared = "nansum")]
mod nansum;

use super::Operators;

#[allow(unused_variables, reason = "the chapter begins with none declared")]
pub fn register(ops: &Operators) {
    #[cfg(declared = "hypot")]
    hypot::register(ops);
    #[cfg(declared = "nansum")]
    nansum::register(ops);
    #[cfg(declared = "movedim")]
    movedim::register(ops);
    #[cfg(declared = "hstack")]
    hstack::register(ops);
}
