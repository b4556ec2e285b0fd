//! Guards: what a trace took for granted, checked before its plan is used again.

use super::argument::Argument;
use super::mode::Mode;
use super::{Graph, Spec};
use crate::Tensor;

pub(super) struct Guards {
    inputs: Vec<Spec>,
    mode: Mode,
    /// Whether the function may have worked an offset of its own out from an input's.
    minds_offsets: bool,
    /// Each captured tensor, and whether it required grad. Its elements are read afresh each time.
    captured: Vec<(Tensor, bool)>,
    /// Each number that is written into a kernel, and its storage's version.
    numbers: Vec<(Tensor, u64)>,
}

impl Spec {
    /// Says whether a plan traced for this spec is right for `x`.
    ///
    /// Every field must agree, with one exception. The layout's offset may differ, since a kernel is
    /// handed the address of the first element: one plan serves every batch cut from a dataset.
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
        let nodes = || graph.iter().flat_map(|graph| &graph.nodes);
        let captured = graph.iter().flat_map(|graph| &graph.captured);
        let numbers = nodes()
            .flat_map(|node| &node.arguments)
            .filter_map(|it| match it {
                Argument::Number(number) => Some((number.clone(), number.storage().version())),
                _ => None,
            });
        Self {
            inputs: inputs.iter().map(|input| Spec::of(input)).collect(),
            mode: Mode::current(),
            minds_offsets: nodes().any(|node| node.name() == "aten::as_strided"),
            captured: captured
                .map(|(_, x)| (x.clone(), x.requires_grad()))
                .collect(),
            numbers: numbers.collect(),
        }
    }

    pub fn hold(&self, inputs: &[&Tensor]) -> bool {
        let admits = |(spec, x): (&Spec, &&Tensor)| {
            spec.admits(x) && (!self.minds_offsets || spec.layout.offset() == x.layout().offset())
        };
        self.mode == Mode::current()
            && self.inputs.len() == inputs.len()
            && self.inputs.iter().zip(inputs).all(admits)
            && self
                .captured
                .iter()
                .all(|(x, required)| x.requires_grad() == *required)
            && self
                .numbers
                .iter()
                .all(|(x, version)| x.storage().version() == *version)
    }
}
