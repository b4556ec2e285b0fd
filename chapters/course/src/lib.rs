//! The minitorch course, and a learner's work on it.
//!
//! [`course`] reads the finished sources, and [`book`] renders their pages. [`workspace`] makes and
//! changes a learner's copy of them, [`verdict`] builds and tests that copy, and [`submission`] is
//! the zip that it is handed in as. [`authoring`] proves that a course is sound.

#![expect(missing_docs, reason = "only the course's own tools use this crate")]

pub mod authoring;
pub mod book;
pub mod course;
// The very search that the Python chapters' tests make.
#[path = "../../../exercises/tests/support/interpreter.rs"]
pub mod interpreter;
pub mod play;
pub mod submission;
pub mod verdict;
pub mod workspace;
