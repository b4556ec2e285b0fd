//! Lowering: from an operator's call to what it does to one element.
//!
//! The elementwise operators already choose a function and its dtypes, and leave only the loop to a
//! device. So the compiler registers one more device, whose kernel writes that choice down.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use minitorch_kernels::work::MapOp;

use super::argument::{Argument, with_tensors};
use super::formula::{Formula, Operand};
use super::launch::has_code_generator;
use super::{Graph, Node, ValueId};
use crate::dispatch::{Key, Value};
use crate::iterator::TensorIterator;
use crate::ops::{Operators, elementwise};
use crate::{DType, Result, Tensor, fake_mode};

/// What an operator asked its kernel to do.
struct Request {
    op: MapOp,
    common: DType,
    inputs: Vec<Tensor>,
    output: Tensor,
}

thread_local! {
    static REQUESTS: RefCell<Vec<Request>> = const { RefCell::new(Vec::new()) };
}

/// A table in which only the elementwise operators have a kernel, and that is `note`.
static LOWERINGS: LazyLock<Operators> = LazyLock::new(|| {
    let table = Operators::define_all();
    elementwise::register(&table, Key::Meta, note);
    table
});

fn note(op: MapOp, iter: &TensorIterator) -> Result<()> {
    let inputs = iter.inputs.iter().map(|&input| input.clone()).collect();
    let request = Request {
        op,
        common: iter.common_dtype,
        inputs,
        output: iter.output.clone(),
    };
    REQUESTS.with_borrow_mut(|requests| requests.push(request));
    Ok(())
}

impl Graph {
    /// Gives each node that can be fused its [formula](Self::formula), and clears its `has_effect`.
    /// Every other node stays as it is.
    ///
    /// A node can be fused if all of these hold:
    ///
    /// - It has exactly one result, on a device for which `has_code_generator` is true.
    /// - It has no effect, or its result [is private](Self::is_private). No other tensor can see such
    ///   a write, so the node may as well compute a new value. PyTorch calls this functionalization.
    /// - It has a formula, and the formula [cannot fail](Formula::can_fail).
    pub fn lower(&mut self) {
        // exercise: fusion/lower
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let &[result] = &node.results[..] else {
                continue;
            };
            let is_visible_write = node.has_effect && !self.is_private(result);
            if is_visible_write || !has_code_generator(self.values[result].device) {
                continue;
            }
            if let Some(formula) = self.formula(node, result)
                && !formula.can_fail()
            {
                self.nodes[index].formula = Some(formula);
                self.nodes[index].has_effect = false;
            }
        }
        // end exercise
    }

    /// Returns whether the write that made `value` can be seen through no other tensor.
    ///
    /// That is so if all of these hold, where the base is that of the value's [alias](Self::aliases):
    ///
    /// - The base is a result of a [built-in](Node::is_builtin) node. The caller can see an input,
    ///   and a custom operator may have kept what it returned.
    /// - No value with the same base is a view, up to and including `value`. A later view is
    ///   harmless, since it will be a view of the new value.
    /// - The value's layout is dense (`Layout::is_dense`) and has offset 0, like a new tensor's.
    pub fn is_private(&self, value: ValueId) -> bool {
        // exercise: fusion/private
        let base = self.aliases[value].base;
        let layout = &self.values[value].layout;
        let makes_base = |node: &Node| node.is_builtin() && node.results.contains(&base);
        let mut since_base = self.aliases[base..=value].iter();
        let has_view = since_base.any(|alias| alias.base == base && alias.is_view);
        self.nodes.iter().any(makes_base) && !has_view && layout.offset() == 0 && layout.is_dense()
        // end exercise
    }

    /// Returns what `node` does to one element of `result`, its only result, if it is elementwise.
    pub fn formula(&self, node: &Node, result: ValueId) -> Option<Formula> {
        let spec = &self.values[result];
        // These two call `copy_`, and ask no kernel themselves.
        let copied = match (node.name(), &node.arguments[..]) {
            ("aten::fill_.Scalar", &[_, Argument::Plain(Value::Scalar(x))]) => Operand::Number(x),
            ("aten::_to_copy", &[Argument::Tensor(x), ..]) => {
                if self.values[x].device != spec.device {
                    return None;
                }
                Operand::Value(x)
            }
            _ => return self.ask_operator(node, result),
        };
        Some(Formula {
            op: MapOp::Copy,
            common: spec.dtype,
            operands: vec![copied],
        })
    }

    /// Finds a node's formula by calling its operator, or returns `None` if any step fails.
    ///
    /// Make one fake for each value that the node [reads](Node::reads), with `to_fake` on its spec,
    /// and pass them to `request_of`. The request's output must lie as the spec of `result` says:
    /// ask `Spec::locates`. The formula has the request's `op` and `common`, and an operand for each
    /// of the request's inputs, in their order. An input that [is](Tensor::is) one of the fakes is
    /// that value. Any other is a constant, whose number is `input.get(&[])`.
    fn ask_operator(&self, node: &Node, result: ValueId) -> Option<Formula> {
        // exercise: fusion/formula
        let mut fakes = BTreeMap::new();
        for value in node.reads() {
            fakes.insert(value, self.values[value].to_fake().ok()?);
        }
        let request = request_of(node, &fakes)?;
        if !self.values[result].locates(&request.output) {
            return None;
        }
        let mut operands = Vec::new();
        for input in &request.inputs {
            operands.push(match fakes.iter().find(|(_, fake)| fake.is(input)) {
                Some((&value, _)) => Operand::Value(value),
                None => Operand::Number(input.get(&[]).ok()?),
            });
        }
        Some(Formula {
            op: request.op,
            common: request.common,
            operands,
        })
        // end exercise
    }
}

/// Calls the node's operator in `LOWERINGS`, with `fakes` in place of its values. Returns its request
/// if it makes just one, and returns that request's output.
fn request_of(node: &Node, fakes: &BTreeMap<ValueId, Tensor>) -> Option<Request> {
    let operator = LOWERINGS.dispatcher.find(node.name())?;
    let outputs = with_tensors(
        &node.arguments,
        |value| Ok(fakes[&value].clone()),
        |args| fake_mode(|| operator.dispatch(Key::Meta.into(), args)),
    );
    let [request]: [Request; 1] = REQUESTS.take().try_into().ok()?;
    let is_returned = outputs.ok()?.first()?.is(&request.output);
    is_returned.then_some(request)
}
