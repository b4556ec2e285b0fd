//! A function as data: its operator calls in order, and the values that pass between them.

use std::sync::Arc;

use super::argument::Argument;
use super::lower::{Formula, Operand};
use super::mode::Mode;
use crate::dispatch::Operator;
use crate::dtype::round_to;
use crate::layout::Layout;
use crate::storage::{Storage, fake_mode};
use crate::{DType, Device, Result, Tensor};

/// A value's index in [`Graph::values`]. It prints as `%3`.
///
/// A value is a tensor *at one time*. A call that writes to a tensor has a new value as its result.
pub type ValueId = usize;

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
    pub(super) captured: Vec<(ValueId, Tensor)>,
    /// For each value, where its elements lie.
    pub(super) aliases: Vec<Alias>,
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
    pub(super) formula: Option<Formula>,
}

/// How a value is related to those before it.
#[derive(Clone, Copy)]
pub(super) struct Alias {
    /// The first value in the same storage, which may be this one.
    pub base: ValueId,
    /// Whether this is another tensor than the base, and not the same one at a later time.
    pub is_view: bool,
}

/// All that tracing can see of a tensor, which is all but its elements.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Spec {
    /// Its sizes, strides and offset.
    pub layout: Layout,
    /// The type of its elements.
    pub dtype: DType,
    /// Where they are.
    pub device: Device,
    /// Whether autograd follows it.
    pub requires_grad: bool,
    /// Whether it stands for a plain number, and so counts for less in type promotion.
    pub is_wrapped_number: bool,
}

impl Node {
    /// Returns the values whose elements or sizes the call needs. One may be there twice.
    pub fn reads(&self) -> Vec<ValueId> {
        match &self.formula {
            Some(formula) => formula.operands.iter().filter_map(Operand::value).collect(),
            None => self
                .arguments
                .iter()
                .flat_map(Argument::values)
                .copied()
                .collect(),
        }
    }

    /// Returns whether [`Graph::lower`] has found that the call is elementwise.
    pub fn is_elementwise(&self) -> bool {
        self.formula.is_some()
    }

    pub(super) fn name(&self) -> &str {
        self.operator.schema().name()
    }

    pub(super) fn is_builtin(&self) -> bool {
        self.name().starts_with("aten::")
    }
}

impl Spec {
    /// Describes a tensor.
    pub fn of(x: &Tensor) -> Self {
        Self {
            layout: x.layout().clone(),
            dtype: x.dtype(),
            device: x.device(),
            requires_grad: x.requires_grad(),
            is_wrapped_number: x.is_wrapped_number(),
        }
    }

    /// Returns whether kernels take it as a number, as they do any 0-d tensor on the CPU.
    pub(super) fn is_number(&self) -> bool {
        self.layout.dim() == 0 && self.device == Device::Cpu
    }

    /// Returns how many bytes a kernel moves to read or write all of it once.
    pub(super) fn nbytes(&self) -> usize {
        let dims = self.layout.sizes().iter().zip(self.layout.strides());
        let distinct = dims.map(|(&size, &stride)| if stride == 0 { size.min(1) } else { size });
        distinct.fold(self.dtype.size(), usize::saturating_mul)
    }

    /// Returns whether `x` has its elements where this says, counted from its first.
    pub(super) fn locates(&self, x: &Tensor) -> bool {
        let mut dims = x
            .sizes()
            .iter()
            .zip(x.strides().iter().zip(self.layout.strides()));
        (x.sizes(), x.dtype(), x.device()) == (self.layout.sizes(), self.dtype, self.device)
            && (x.numel() == 0 || dims.all(|(&size, (got, wanted))| size == 1 || got == wanted))
    }

    pub(super) fn to_fake(&self) -> Result<Tensor> {
        if self.is_wrapped_number {
            return Tensor::wrapped_number(round_to(0.into(), self.dtype))?.to_fake();
        }
        let nbytes = self.layout.span().end * self.dtype.size();
        let storage = fake_mode(|| Storage::new(self.device, nbytes))?;
        Tensor::from_storage(storage, self.layout.clone(), self.dtype)
    }
}
