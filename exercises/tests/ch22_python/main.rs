//! Chapter 22: the binding layer. Each test is a short Python program, run in a process of its own.
//!
//! Starting Python takes most of a test's time, so each test checks many cases.
//! `expect`, `outcome` and `raises` are in `support/checks.py`.

#[path = "../support/python.rs"]
mod python;

mod address;
mod arguments;
mod claim;
mod exceptions;
mod gil;
mod lend;
mod lists;
mod nested;
mod numbers;
mod overloads;
mod parse;
mod results;
mod strides;
mod subscripts;
mod whole_calls;
mod wrap;

/// Runs `code`, indented by 8, with `minitorch` imported and this folder's modules in reach.
#[track_caller]
fn check(code: &str) {
    let Some(python) = python::ready() else {
        return;
    };
    let imports = "import sys; sys.path.append('tests/ch22_python'); import minitorch as torch";
    python.check(&format!("{:8}{imports}{code}", ""));
}
