//! What a FLOP counter must do. Write yours in `my_counter.rs`.
//!
//! A FLOP is one floating-point multiplication or addition. As in PyTorch's `FlopCounterMode`, only
//! products are counted, and a multiply-add counts as 2. A new counter has these formulas:
//!
//! | Operator | Sizes | FLOPs |
//! |---|---|---|
//! | `aten::mm` | `[n, k]` by `[k, m]` | `2 n k m` |
//! | `aten::addmm` | A bias, and then the same | The same: the bias is not counted |
//! | `aten::bmm` | `[b, n, k]` by `[b, k, m]` | `2 b n k m` |
//! | `aten::conv2d` | An input, and a weight `[out, c, kh, kw]` | `2 c kh kw` for each element of the result |
//! | `aten::scaled_dot_product_attention` | Query `[..., l, e]`, key `[..., s, e]`, value `[..., s, v]` | `2 s (e + v)` for each row of the result `[..., l, v]` |

use std::collections::BTreeMap;

use minitorch::dispatch::Value;
use minitorch::{Result, Tensor};

/// Returns the FLOPs of one call that has succeeded, from its arguments and its outputs.
pub type Formula = fn(args: &[Value], outputs: &[Tensor]) -> u64;

/// Code to run while counting.
pub type Body<'a> = &'a mut dyn FnMut() -> Result<()>;

/// What one counted call costs.
#[derive(Clone, Debug, PartialEq)]
pub struct Cost {
    /// The operator's full name.
    pub operator: String,
    pub flops: u64,
    /// The least that the call must read and write: the bytes of the tensors among its arguments,
    /// and of its outputs.
    ///
    /// A dimension with a stride of 0 repeats its elements, which count once. So does an argument
    /// with the same storage and layout as an earlier argument. An output always counts.
    pub bytes: u64,
}

/// The peak rates of a computer.
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the project reads it")]
pub struct Machine {
    pub flops_per_second: f64,
    pub bytes_per_second: f64,
}

/// The least time that some calls can take, in seconds, divided by what limits each call.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    pub compute_bound: f64,
    pub memory_bound: f64,
}

/// A dispatch mode that counts FLOPs. It never changes what a call returns.
pub trait FlopCounter {
    /// Runs `body` once and returns its result. Adds the calls that it makes on this thread to the
    /// counts so far, whether their tensors are real, fake or on the Meta device.
    ///
    /// - A call is counted if this counter has a formula for its operator, and the call succeeds.
    /// - That formula covers all that the operator does, so this counter ignores the calls made
    ///   inside it. The calls inside an operator that has no formula are counted as usual.
    /// - Uses may nest. Each counter that is counting sees each call once, even if its `count` has
    ///   been entered twice.
    /// - When `body` ends, by an error or a panic too, this use stops counting. Outside all uses, no
    ///   call has the key `Key::UserMode`.
    fn count(&self, body: Body) -> Result<()>;

    /// Runs `body` once and returns its result. Whatever this counter counts meanwhile also belongs
    /// to a section, until `body` ends in any way.
    ///
    /// A section's path is the names of the open sections, outermost first, joined by dots. So what
    /// is counted in `forward.mlp` is also counted in `forward`. A path that is opened again adds to
    /// its counts. A name is not empty, and has no dot and no space.
    ///
    /// Names are compared whole: `layer10` is no part of `layer1`.
    fn section(&self, name: &str, body: Body) -> Result<()>;

    /// Gives this counter alone a formula for the operator with this full name, in place of any other.
    fn set_formula(&self, operator: &str, formula: Formula);

    /// Returns the FLOPs of each operator that was counted in a section, by its full name. The path
    /// `""` stands for everything that was counted. A path with nothing counted gives an empty map.
    fn by_operator(&self, path: &str) -> BTreeMap<String, u64>;

    /// Returns the cost of each call that was counted in a section, in the order of the calls.
    fn calls(&self, path: &str) -> Vec<Cost>;

    /// Applies the roofline model to each call that was counted in a section.
    ///
    /// A call takes the time of its FLOPs or the time of its bytes, whichever is longer. If the two
    /// are equal, it is compute-bound.
    fn estimate(&self, path: &str, machine: Machine) -> Estimate;

    /// Returns a report, whose lines each have a name, a number of FLOPs and a percentage.
    ///
    /// The first line is named `total`. Then come the sections in which something was counted, in the
    /// alphabetical order of their paths. Under `total` and under each section is a line for each of
    /// its operators, with the most FLOPs first, and equal ones in alphabetical order.
    ///
    /// A section's line is named by its whole path, and an operator's line by its full name.
    ///
    /// A percentage is of the total, with one decimal, as in `12.5%`. If the total is 0, it is `0.0%`.
    /// Any amount of space may separate the three columns.
    fn table(&self) -> String;
}
