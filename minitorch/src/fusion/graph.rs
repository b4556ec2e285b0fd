//! A function as data: its operator calls in order, and the values that pass between them.

use std::sync::Arc;

use super::argument::Argument;
use super::formula::{Formula, Operand};
use super::mode::Mode;
use super::spec::{Spec, ValueId};
use crate::Tensor;
use crate::dispatch::Operator;

/// What a traced function did: PyTorch's `fx.Graph`. It prints as a program.
pub struct Graph {
    /// What is known of each value. The function's inputs come first.
    pub values: Vec<Spec>,
    /// The calls, in the order in which they were made.
    pub nodes: Vec<Node>,
    /// What the function returned.
    pub outputs: Vec<ValueId>,
    pub(super) input_count: usize,
    /// The real tensors that the function used without being given them.
    pub captured: Vec<(ValueId, Tensor)>,
    /// For each value, where its elements lie.
    pub aliases: Vec<Alias>,
}

/// One call of an operator.
pub struct Node {
    /// The operator.
    pub operator: Arc<Operator>,
    /// The values that it returned.
    pub results: Vec<ValueId>,
    /// Whether it does more than return them: it writes to a tensor, draws random numbers, or is
    /// not one of ours and so might do anything.
    pub has_effect: bool,
    pub(super) arguments: Vec<Argument>,
    pub(super) mode: Mode,
    /// What it does to one element, once it has been lowered.
    pub formula: Option<Formula>,
}

/// How a value is related to those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Alias {
    /// The first value in the same storage, which may be this one.
    pub base: ValueId,
    /// Whether this is another tensor than the base, and not the same one at a later time.
    pub is_view: bool,
}

impl Node {
    /// Returns the values whose elements or sizes the call needs. One may be there twice.
    pub fn reads(&self) -> Vec<ValueId> {
        if let Some(formula) = &self.formula {
            return formula.operands.iter().filter_map(Operand::value).collect();
        }
        let values = self.arguments.iter().flat_map(Argument::values);
        values.copied().collect()
    }

    /// Returns whether [`Graph::lower`] has found that the call is elementwise.
    pub fn is_elementwise(&self) -> bool {
        self.formula.is_some()
    }

    pub(super) fn name(&self) -> &str {
        self.operator.schema().name()
    }

    /// Returns whether the operator is one of the library's own, and not a custom operator.
    pub fn is_builtin(&self) -> bool {
        self.name().starts_with("aten::")
    }
}
