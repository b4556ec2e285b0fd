//! A small `torch.compile`: run a function once on fake tensors, and from then on run what it did,
//! with neighbouring elementwise operators fused.
//!
//! [`compile`] is the way in. It drives these passes, which are public so that each can be studied:
//!
//! 1. [`Graph::capture`] traces the function: a [`Tracer`] records each of its calls as a node.
//! 2. [`Graph::lower`] finds what each elementwise call does to one element.
//! 3. [`Graph::remove_dead_code`] drops the calls that nothing needs.
//! 4. [`Graph::groups`] chooses the calls to fuse, and [`Graph::boundary`] what they load and store.
//! 5. [`Graph::program`] turns a group into the description of one kernel.
//! 6. [`Plan::new`] runs passes 2 to 5, and [`Plan::call`] runs the result.
//!
//! Each such kernel runs as a call of the operator `fusion::launch`, so traces and profiles show it.
//! A back end takes part by registering a kernel for that operator: its code generator. The first
//! argument is a capsule that holds a [`FusedKernel`], whose `program` says what to compute.

mod argument;
mod capture;
mod compiled;
mod dead_code;
mod display;
mod formula;
mod graph;
mod guards;
mod launch;
mod liveness;
mod lower;
mod mode;
mod plan;
mod program;
mod schedule;
mod spec;
mod tracer;
mod untraced;

pub(crate) use capture::register;
pub use compiled::{Compiled, MAX_VARIANTS, compile};
pub use formula::{Formula, Operand};
pub use graph::{Alias, Graph, Node};
pub use minitorch_kernels::cuda::FusedKernel;
pub use plan::{Plan, Traffic};
pub use schedule::Boundary;
pub use spec::{Spec, ValueId};
pub use tracer::Tracer;
