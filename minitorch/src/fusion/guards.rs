//! Guards: what a trace assumed, checked before its plan is used again.

use super::argument::Argument;
use super::mode::Mode;
use super::{Graph, Spec};
use crate::Tensor;

pub(super) struct Guards {
    inputs: Vec<Spec>,
    mode: Mode,
    /// Whether the function may have worked an offset of its own out from an input's.
    depends_on_offsets: bool,
    /// Each captured tensor, and whether it required grad. Its elements are read afresh each time.
    captured: Vec<(Tensor, bool)>,
    /// Each number that is written into a kernel, and its storage's version.
    numbers: Vec<(Tensor, u64)>,
}

impl Spec {
    /// Says whether a plan traced for this spec is right for `x`.
    ///
    /// Every public field must agree, with one exception. The layout's offset may differ, since a
    /// kernel is handed the address of the first element: one plan serves every batch cut from a
    /// dataset. The caller compares the private field `math_bits`.
    pub fn admits(&self, x: &Tensor) -> bool {
        // exercise: fusion/guards
        (x.sizes(), x.strides()) == (self.layout.sizes(), self.layout.strides())
            && (x.dtype(), x.device()) == (self.dtype, self.device)
            && x.requires_grad() == self.requires_grad
            && x.is_wrapped_number() == self.is_wrapped_number
        // end exercise
    }
}

impl Guards {
    /// Notes the circumstances of a trace, whether or not it gave a graph.
    pub fn new(inputs: &[&Tensor], graph: Option<&Graph>) -> Self {
        let mut guards = Self {
            inputs: inputs.iter().map(|input| Spec::of(input)).collect(),
            mode: Mode::current(),
            depends_on_offsets: false,
            captured: Vec::new(),
            numbers: Vec::new(),
        };
        let Some(graph) = graph else {
            return guards;
        };
        for (_, tensor) in &graph.captured {
            guards
                .captured
                .push((tensor.clone(), tensor.requires_grad()));
        }
        for node in &graph.nodes {
            guards.depends_on_offsets |= node.name() == "aten::as_strided";
            for argument in &node.arguments {
                if let Argument::Number(number) = argument {
                    guards
                        .numbers
                        .push((number.clone(), number.storage().version()));
                }
            }
        }
        guards
    }

    /// Returns whether all that the trace assumed is true of a call with `inputs`, made now.
    pub fn hold(&self, inputs: &[&Tensor]) -> bool {
        let admits = |(spec, x): (&Spec, &&Tensor)| {
            let has_moved = spec.layout.offset() != x.layout().offset();
            spec.admits(x)
                && spec.math_bits == x.math_bits()
                && !(self.depends_on_offsets && has_moved)
        };
        let has_same_flag = |(x, required): &(Tensor, bool)| x.requires_grad() == *required;
        let is_unwritten = |(x, version): &(Tensor, u64)| x.storage().version() == *version;
        self.mode == Mode::current()
            && self.inputs.len() == inputs.len()
            && self.inputs.iter().zip(inputs).all(admits)
            && self.captured.iter().all(has_same_flag)
            && self.numbers.iter().all(is_unwritten)
    }
}
