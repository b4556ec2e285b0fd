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
    /// Marks the calls that can be fused as [elementwise](Node::is_elementwise).
    ///
    /// That needs a device whose back end has a code generator. A write in place can be fused if no
    /// other tensor can see it. It then has no effect, and only computes a new value. PyTorch calls
    /// this functionalization.
    pub fn lower(&mut self) {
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
    }

    /// Says whether one of our operators made the value's storage, it fills that, and it has had no
    /// view so far.
    fn is_private(&self, value: ValueId) -> bool {
        let base = self.aliases[value].base;
        let layout = &self.values[value].layout;
        let makes_base = |node: &Node| node.is_builtin() && node.results.contains(&base);
        let mut since_base = self.aliases[base..=value].iter();
        let has_view = since_base.any(|alias| alias.base == base && alias.is_view);
        self.nodes.iter().any(makes_base) && !has_view && layout.offset() == 0 && layout.is_dense()
    }

    fn formula(&self, node: &Node, result: ValueId) -> Option<Formula> {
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

    /// Calls the operator in `LOWERINGS`. It is elementwise if it makes one request, from its own
    /// arguments straight to its result.
    fn ask_operator(&self, node: &Node, result: ValueId) -> Option<Formula> {
        let operator = LOWERINGS.dispatcher.find(node.name())?;
        let mut fakes = BTreeMap::new();
        for value in node.reads() {
            fakes.insert(value, self.values[value].to_fake().ok()?);
        }
        let outputs = with_tensors(
            &node.arguments,
            |value| Ok(fakes[&value].clone()),
            |args| fake_mode(|| operator.dispatch(Key::Meta.into(), args)),
        );
        let [request]: [Request; 1] = REQUESTS.take().try_into().ok()?;
        let is_returned = outputs.ok()?.first()?.is(&request.output);
        if !is_returned || !self.values[result].locates(&request.output) {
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
    }
}
