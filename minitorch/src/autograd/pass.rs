//! Starting a backward pass: from where, to where, and what becomes of the graph.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use super::{GradModeGuard, Node, NodeId, engine, joint, lock};
use crate::dtype::{Category, category};
use crate::storage::{fake_mode, is_fake_mode};
use crate::{Device, Result, Tensor, ensure};

/// What a backward pass does with the graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Graph {
    /// Frees each node's saved tensors once it has run.
    #[default]
    Free,
    /// Keeps them for another pass: PyTorch's `retain_graph=True`.
    Retain,
    /// Keeps them, and records the pass itself, so that the gradients can be differentiated:
    /// PyTorch's `create_graph=True`.
    Create,
}

impl Tensor {
    /// Adds the gradient of this one-element tensor to the `grad` of each leaf that it depends on.
    pub fn backward(&self) -> Result<()> {
        self.backward_with(None, Graph::Free)
    }

    /// Like [`backward`](Self::backward), starting from the `gradient` of some scalar with respect to
    /// this tensor.
    pub fn backward_with(&self, gradient: Option<&Tensor>, graph: Graph) -> Result<()> {
        backward(&[(self, gradient)], graph)
    }
}

/// Like [`Tensor::backward_with`], for several outputs in one pass.
pub fn backward(outputs: &[(&Tensor, Option<&Tensor>)], graph: Graph) -> Result<()> {
    let walk = || Pass { graph, goal: None }.run(&root(outputs, graph)?, outputs[0].0.is_fake());
    walk().map_err(|error| error.in_operator("backward"))
}

/// Returns the gradient of each of `inputs`, as `torch.autograd.grad` does, and changes no `grad`.
///
/// Each output comes with its own gradient, which one of a single element may leave out. An input
/// that no output depends on gets `None`. Only the nodes on a way to some input run.
pub fn grad(
    outputs: &[(&Tensor, Option<&Tensor>)],
    inputs: &[&Tensor],
    graph: Graph,
) -> Result<Vec<Option<Tensor>>> {
    let walk = || {
        let wanted = inputs
            .iter()
            .map(|input| input.required_node())
            .collect::<Result<Vec<_>>>()?;
        let root = root(outputs, graph)?;
        let goal = Goal::new(&root, &wanted);
        Pass {
            graph,
            goal: Some(&goal),
        }
        .run(&root, outputs[0].0.is_fake())?;
        let found = lock(&goal.found);
        Ok(wanted
            .iter()
            .map(|node| found[&node.id()].clone())
            .collect())
    };
    walk().map_err(|error: crate::Error| error.in_operator("grad"))
}

/// Returns a node that sends each output its first gradient: PyTorch's `GraphRoot`.
fn root(outputs: &[(&Tensor, Option<&Tensor>)], graph: Graph) -> Result<Arc<Node>> {
    ensure!(
        !outputs.is_empty(),
        Value,
        "there are no outputs.\nExpected at least one."
    );
    let (mut next, mut gradients) = (Vec::new(), Vec::new());
    for &(output, given) in outputs {
        ensure!(
            !output.has_data() || !(is_fake_mode() || outputs.iter().any(|(x, _)| x.is_fake())),
            Runtime,
            "the tensor is real, and a fake pass could not compute its gradients.\n\
             Differentiate it outside `fake_mode`, and apart from fake tensors."
        );
        next.push(output.required_node()?);
        let gradient = first_gradient(output, given)?;
        gradients.push(Some(if graph == Graph::Create {
            gradient
        } else {
            gradient.detach()?
        }));
    }
    Ok(Node::operator(
        "GraphRoot".to_owned(),
        outputs[0].0,
        next,
        move |_, _, _| Ok(gradients.clone()),
    ))
}

fn first_gradient(output: &Tensor, given: Option<&Tensor>) -> Result<Tensor> {
    let (sizes, dtype) = (output.sizes(), output.dtype());
    let Some(given) = given else {
        ensure!(
            output.numel() == 1 && category(dtype) == Category::Float,
            Runtime,
            "the tensor is {dtype} with sizes {sizes:?}.\n\
             Expected one real number: `sum` it, or pass its gradient."
        );
        return output.ones_like();
    };
    let got = given.sizes();
    ensure!(
        got == sizes,
        Runtime,
        "the gradient has sizes {got:?}.\nExpected the output's, {sizes:?}."
    );
    Ok(given.clone())
}

/// What every node of one backward pass has to know: PyTorch's `GraphTask`.
pub(super) struct Pass<'a> {
    graph: Graph,
    goal: Option<&'a Goal>,
}

/// What [`grad`] is after.
struct Goal {
    /// The wanted nodes, and all that lead to one.
    needed: HashSet<NodeId>,
    found: Mutex<HashMap<NodeId, Option<Tensor>>>,
}

impl Goal {
    fn new(root: &Arc<Node>, wanted: &[Arc<Node>]) -> Self {
        let mut senders: HashMap<NodeId, Vec<NodeId>> = HashMap::new();
        let (mut seen, mut unvisited) = (HashSet::new(), vec![root]);
        while let Some(node) = unvisited.pop() {
            node.next()
                .iter()
                .for_each(|next| senders.entry(next.id()).or_default().push(node.id()));
            unvisited.extend(node.next().iter().filter(|next| seen.insert(next.id())));
        }
        let mut needed = HashSet::new();
        let mut upstream: Vec<_> = wanted.iter().map(|node| node.id()).collect();
        while let Some(id) = upstream.pop() {
            needed.insert(id);
            upstream.extend(senders.remove(&id).unwrap_or_default());
        }
        Self {
            needed,
            found: Mutex::new(wanted.iter().map(|node| (node.id(), None)).collect()),
        }
    }
}

impl Pass<'_> {
    fn run(&self, root: &Arc<Node>, is_fake: bool) -> Result<()> {
        let _mode = GradModeGuard::new(self.graph == Graph::Create);
        let _arrivals = joint::set_arrivals_aside();
        // The root has its gradients already, and ignores this one.
        let walk = || {
            engine::run(
                root,
                Tensor::empty_with((), None, Device::Meta, None)?,
                self,
            )
        };
        if is_fake { fake_mode(walk) } else { walk() }
    }

    pub fn retains(&self) -> bool {
        self.graph != Graph::Free
    }

    pub fn needs(&self, node: &Node) -> bool {
        self.goal
            .is_none_or(|goal| goal.needed.contains(&node.id()))
    }

    /// Returns whether gradients go to the caller and not into `grad`, and notes a wanted one.
    pub fn intercepts(&self, node: &Node, gradient: &Tensor) -> bool {
        let Some(goal) = self.goal else { return false };
        if let Some(slot) = lock(&goal.found).get_mut(&node.id()) {
            *slot = Some(gradient.clone());
        }
        true
    }
}
