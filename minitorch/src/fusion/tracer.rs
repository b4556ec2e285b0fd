//! A graph under construction, and the fake tensor that stands for each of its values.

use std::sync::Arc;

use super::argument::Argument;
use super::graph::Alias;
use super::mode::Mode;
use super::{Graph, Node, Spec, ValueId, untraced};
use crate::dispatch::{Operator, Value};
use crate::tensor::weak::WeakTensor;
use crate::{Error, ErrorKind, Result, Tensor};

/// The state of one trace. [`Graph::capture`] keeps it in a thread-local variable.
#[derive(Debug)]
pub struct Tracer {
    /// What has been recorded so far.
    pub graph: Graph,
    /// For each value, its fake. After `x.relu_()`, the same tensor is here twice.
    pub fakes: Vec<Tensor>,
    /// How many operators are running. The calls that they make are not part of the graph.
    pub depth: usize,
    /// Whether the operator that is running has drawn random numbers.
    pub has_drawn: bool,
    /// Why the function cannot be compiled. It is kept even if the function ignores the error.
    pub(super) failure: Option<Error>,
}

/// Returns the error for a function that does something that a graph cannot hold.
pub(super) fn graph_break(what_it_does: &str, advice: &str) -> Error {
    let message = format!("the function {what_it_does}, so it runs uncompiled.\n{advice}");
    Error::new(ErrorKind::NotImplemented, message)
}

impl Tracer {
    /// Starts a graph whose first values are the inputs, each with a new fake tensor.
    pub fn new(inputs: &[&Tensor]) -> Result<Self> {
        let graph = Graph {
            values: Vec::new(),
            nodes: Vec::new(),
            outputs: Vec::new(),
            input_count: inputs.len(),
            captured: Vec::new(),
            aliases: Vec::new(),
        };
        let mut tracer = Self {
            graph,
            fakes: vec![],
            depth: 0,
            has_drawn: false,
            failure: None,
        };
        for input in inputs {
            tracer.add_value(stand_in(input)?);
        }
        Ok(tracer)
    }

    /// Returns the value that a tensor holds now.
    ///
    /// One of `self.fakes` holds the newest value that it stands for. A real tensor is one that the
    /// function captured: it is in `self.graph.captured` if it has been seen before, and otherwise
    /// `self.capture` adds it. Any other tensor is the error `unknown_fake()`.
    ///
    /// Tensors are told apart by [`Tensor::is`]. A view is not the tensor that it views. A tensor
    /// is real if `has_data` is true.
    pub fn value_of(&mut self, tensor: &Tensor) -> Result<ValueId> {
        // exercise: fusion/values
        if !tensor.has_data() {
            let newest = self.fakes.iter().rposition(|fake| fake.is(tensor));
            return newest.ok_or_else(unknown_fake);
        }
        match self.graph.captured.iter().find(|(_, real)| real.is(tensor)) {
            Some(&(value, _)) => Ok(value),
            None => self.capture(tensor),
        }
        // end exercise
    }

    fn capture(&mut self, real: &Tensor) -> Result<ValueId> {
        let value = self.add_value(stand_in(real)?);
        self.graph.captured.push((value, real.clone()));
        Ok(value)
    }

    /// Adds the value that `fake` stands for from now on, and returns its number.
    ///
    /// Three lists have an entry for each value, and each gets one more: `self.fakes`,
    /// `self.graph.values` (see [`Spec::of`]) and `self.graph.aliases`. The [`Alias`]'s base is the
    /// first value whose fake has the same storage, or else the new value itself. The new value is a
    /// view if its base's fake is another tensor than `fake`.
    ///
    /// Compare tensors with `a.is(b)`, and their storages with `a.storage().is(b.storage())`.
    pub fn add_value(&mut self, fake: Tensor) -> ValueId {
        // exercise: fusion/add-value
        let value = self.fakes.len();
        let shares_storage = |known: &Tensor| known.storage().is(fake.storage());
        let base = self.fakes.iter().position(shares_storage);
        let is_view = base.is_some_and(|base| !self.fakes[base].is(&fake));
        self.graph.aliases.push(Alias {
            base: base.unwrap_or(value),
            is_view,
        });
        self.graph.values.push(Spec::of(&fake));
        self.fakes.push(fake);
        value
        // end exercise
    }

    /// Returns the node for a call that is about to run. The node is not in the graph yet.
    ///
    /// It has an argument for each of `args`: `Argument::new(arg, name)` makes one, and calls the
    /// closure `name` to learn [which value](Self::value_of) each tensor is. The node has no results
    /// and no formula so far, and its mode is `Mode::current()`. It has an effect if the operator's
    /// schema [is mutating](crate::dispatch::Schema::is_mutating).
    ///
    /// It fails if `Argument::new` does, or if `self.check_writes` refuses the node.
    pub fn new_node(&mut self, operator: Arc<Operator>, args: &[Value]) -> Result<Node> {
        // exercise: fusion/new-node
        let mut arguments = Vec::new();
        for &arg in args {
            arguments.push(Argument::new(arg, |tensor| self.value_of(tensor))?);
        }
        let node = Node {
            has_effect: operator.schema().is_mutating(),
            operator,
            results: Vec::new(),
            arguments,
            mode: Mode::current(),
            formula: None,
        };
        self.check_writes(&node)?;
        Ok(node)
        // end exercise
    }

    /// Appends a node to the graph, after its call has returned the fake tensors `outputs`.
    ///
    /// Each output becomes a new value, even a tensor that the tracer knows already, and those
    /// values are the node's results. The node keeps any effect that it has. It also has one if
    /// `self.has_drawn` is set, or if its operator is not [built in](Node::is_builtin).
    pub fn add_node(&mut self, mut node: Node, outputs: &[Tensor]) {
        // exercise: fusion/add-node
        node.has_effect |= self.has_drawn || !node.is_builtin();
        for output in outputs {
            node.results.push(self.add_value(output.clone()));
        }
        self.graph.nodes.push(node);
        // end exercise
    }

    /// Refuses a call that writes to a captured tensor. That may be a constant which the function
    /// makes afresh each time, while the graph would keep one and write to it again and again.
    fn check_writes(&self, node: &Node) -> Result<()> {
        if !node.operator.schema().is_mutating() {
            return Ok(());
        }
        let written = node.operator.schema().written_arguments(&node.arguments);
        let mut values = written.flat_map(|(_, given)| given.values());
        if values.any(|&value| self.is_captured(value)) {
            return Err(graph_break(
                "writes to a tensor that it captured",
                "Pass that as an input.",
            ));
        }
        Ok(())
    }

    /// Records what the function returned.
    pub(super) fn finish(&mut self, outputs: &[Tensor]) -> Result<()> {
        for output in outputs {
            let value = self.value_of(output)?;
            if self.is_captured(value) {
                let advice = "Return a `deep_clone` of it, or pass it as an input.";
                return Err(graph_break(
                    "returns a tensor that it captured, or a view of one",
                    advice,
                ));
            }
            self.graph.outputs.push(value);
        }
        Ok(())
    }

    /// Returns the graph, and whether anything else still holds one of its fakes.
    pub(super) fn into_graph(self) -> (Graph, bool) {
        let fakes: Vec<WeakTensor> = self.fakes.iter().map(WeakTensor::new).collect();
        drop(self.fakes);
        let has_leaked = fakes.iter().any(|fake| fake.upgrade().is_some());
        (self.graph, has_leaked)
    }

    fn is_captured(&self, value: ValueId) -> bool {
        let base = self.graph.aliases[value].base;
        let mut captured = self.graph.captured.iter();
        captured.any(|&(captured, _)| captured == base)
    }
}

fn stand_in(real: &Tensor) -> Result<Tensor> {
    let fake = real.to_fake()?;
    if real.requires_grad() {
        untraced::ignore(|| fake.requires_grad_(true))?;
    }
    Ok(fake)
}

fn unknown_fake() -> Error {
    let advice = "Make views with operators, not `with_layout`, and call them all on one thread.";
    graph_break(
        "uses a fake tensor that none of its operators returned",
        advice,
    )
}
