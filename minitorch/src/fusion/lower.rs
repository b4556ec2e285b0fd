//! Lowering: from an operator's call to what it does to one element.
//!
//! The elementwise operators already choose a function and its dtypes, and leave only the loop to a
//! device. So the compiler poses as one more device, whose kernel writes that choice down.

use std::cell::RefCell;
use std::sync::LazyLock;

use minitorch_kernels::work::MapOp;

use super::argument::{Argument, with_tensors};
use super::{Graph, Node, ValueId};
use crate::dispatch::{Key, Value};
use crate::iterator::TensorIterator;
use crate::ops::{Operators, elementwise};
use crate::{DType, Device, Result, Scalar, Tensor, fake_mode};

/// An elementwise call, with the checks done and the dtypes settled.
pub(super) struct Formula {
    pub op: MapOp,
    /// The dtype to which the operands are converted.
    pub common: DType,
    pub operands: Vec<Operand>,
}

pub(super) enum Operand {
    Value(ValueId),
    Number(Scalar),
}

impl Operand {
    pub fn value(&self) -> Option<ValueId> {
        if let Self::Value(value) = *self {
            Some(value)
        } else {
            None
        }
    }
}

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
    /// A write in place is one too, if nothing else can see the tensor. It then loses its effect,
    /// and only computes a new value. PyTorch calls that functionalization.
    pub fn lower(&mut self) {
        for index in 0..self.nodes.len() {
            let node = &self.nodes[index];
            let &[result] = &node.results[..] else {
                continue;
            };
            if self.values[result].device == Device::Meta
                || node.has_effect && !self.is_private(result)
            {
                continue;
            }
            if let Some(formula) = self.formula(node, result).filter(|it| !it.can_fail()) {
                let node = &mut self.nodes[index];
                (node.formula, node.has_effect) = (Some(formula), false);
            }
        }
    }

    /// Says whether one of our operators made the value's storage, it fills that, and it has had no
    /// view so far.
    fn is_private(&self, value: ValueId) -> bool {
        let (base, layout) = (self.aliases[value].base, &self.values[value].layout);
        self.nodes
            .iter()
            .any(|node| node.results.contains(&base) && node.is_builtin())
            && !self.aliases[base..=value]
                .iter()
                .any(|alias| alias.base == base && alias.is_view)
            && layout.offset() == 0
            && layout.is_dense()
    }

    fn formula(&self, node: &Node, result: ValueId) -> Option<Formula> {
        let spec = &self.values[result];
        // These two call `copy_`, and ask no kernel themselves.
        let copied = match (node.name(), &node.arguments[..]) {
            ("aten::fill_.Scalar", &[_, Argument::Plain(Value::Scalar(x))]) => Operand::Number(x),
            ("aten::_to_copy", &[Argument::Tensor(x), ..]) => {
                (self.values[x].device == spec.device).then_some(Operand::Value(x))?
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
        let fake = |value: ValueId| Ok((value, self.values[value].to_fake()?));
        let fakes: Vec<_> = node
            .reads()
            .into_iter()
            .map(fake)
            .collect::<Result<_>>()
            .ok()?;
        let tensor = |value| {
            Ok(fakes
                .iter()
                .find(|it| it.0 == value)
                .expect("it is read")
                .1
                .clone())
        };
        let outputs = with_tensors(&node.arguments, tensor, |args| {
            fake_mode(|| operator.dispatch(Key::Meta.into(), args))
        });
        let [
            Request {
                op,
                common,
                inputs,
                output,
            },
        ] = REQUESTS.take().try_into().ok()?;
        if !outputs.ok()?.first()?.is(&output) || !self.values[result].locates(&output) {
            return None;
        }
        let operand = |input: &Tensor| match fakes.iter().find(|(_, fake)| fake.is(input)) {
            Some(&(value, _)) => Some(Operand::Value(value)),
            None => input.get(&[]).ok().map(Operand::Number),
        };
        Some(Formula {
            op,
            common,
            operands: inputs.iter().map(operand).collect::<Option<_>>()?,
        })
    }
}

impl Formula {
    /// An integer division must look for a zero among its divisors first, and a kernel cannot. A
    /// constant was looked at when the call was traced.
    fn can_fail(&self) -> bool {
        elementwise::is_integer_division(self.op, self.common) && self.operands[1].value().is_some()
    }
}
