//! Starting a backward pass: from which tensors, and for which.

use std::sync::Arc;

use super::callbacks::with_callbacks;
use super::engine;
use super::graph_task::{Graph, GraphTask};
use super::mode::GradModeGuard;
use super::node::{Edge, Node};
use crate::dtype::{Category, category};
use crate::storage::{fake_mode, is_fake_mode};
use crate::{Result, Tensor, ensure};

/// Where a pass starts: a tensor and its gradient, which one of a single element may leave out.
type Output<'a> = (&'a Tensor, Option<&'a Tensor>);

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
pub fn backward(outputs: &[Output], graph: Graph) -> Result<()> {
    naming_errors("backward", || {
        let root = graph_root(outputs, graph)?;
        execute(&root, &GraphTask::new(graph), outputs)
    })
}

/// Like [`backward`], but adds to the `grad` of `inputs` and of no other leaf: Python's
/// `backward(inputs=...)`. Only the nodes on a way to some input run.
pub fn backward_to(outputs: &[Output], inputs: &[&Tensor], graph: Graph) -> Result<()> {
    naming_errors("backward", || {
        let wanted = edges_of(inputs)?;
        for input in inputs {
            input.retain_grad()?;
        }
        let root = graph_root(outputs, graph)?;
        let mut task = GraphTask::new(graph);
        task.restrict_to(&root, &wanted);
        execute(&root, &task, outputs)
    })
}

/// Returns the gradient of each of `inputs`, as `torch.autograd.grad` does, and changes no leaf's
/// `grad`.
///
/// Each output comes with its own gradient, which one of a single element may leave out. An input
/// that no gradient reaches gets `None`. Only the nodes on a way to some input run.
///
/// ```
/// use minitorch::Tensor;
/// use minitorch::autograd::{Graph, grad};
///
/// let x = Tensor::full((), 3.0)?.requires_grad_(true)?;
/// let y = (&x * &x)?;
/// let gradients = grad(&[(&y, None)], &[&x], Graph::Free)?;
/// assert_eq!(gradients[0].as_ref().unwrap().item::<f32>()?, 6.0);
/// assert!(x.grad().is_none());
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn grad(outputs: &[Output], inputs: &[&Tensor], graph: Graph) -> Result<Vec<Option<Tensor>>> {
    naming_errors("grad", || {
        let wanted = edges_of(inputs)?;
        let root = graph_root(outputs, graph)?;
        let mut task = GraphTask::new(graph);
        task.restrict_to(&root, &wanted);
        task.capture(&wanted);
        execute(&root, &task, outputs)?;
        Ok(wanted.iter().map(|edge| task.captured_at(edge)).collect())
    })
}

fn naming_errors<T>(name: &str, body: impl FnOnce() -> Result<T>) -> Result<T> {
    body().map_err(|error| error.in_operator(name))
}

fn edges_of(inputs: &[&Tensor]) -> Result<Vec<Edge>> {
    inputs.iter().map(|input| input.required_edge()).collect()
}

fn execute(root: &Arc<Node>, task: &GraphTask, outputs: &[Output]) -> Result<()> {
    let _mode = GradModeGuard::new(task.graph == Graph::Create);
    let pass = || with_callbacks(|| engine::run(root, task));
    if any_is_fake(outputs) {
        fake_mode(pass)
    } else {
        pass()
    }
}

fn any_is_fake(outputs: &[Output]) -> bool {
    outputs.iter().any(|(output, _)| output.is_fake())
}

/// Returns a node with no inputs, which sends each output its first gradient.
fn graph_root(outputs: &[Output], graph: Graph) -> Result<Arc<Node>> {
    ensure!(
        !outputs.is_empty(),
        Value,
        "there are no outputs.\nExpected at least one."
    );
    let is_fake = is_fake_mode() || any_is_fake(outputs);
    let mut next = Vec::new();
    let mut gradients = Vec::new();
    for &(output, given) in outputs {
        ensure!(
            !(is_fake && output.has_data()),
            Runtime,
            "the tensor is real, and a fake pass could not compute its gradients.\n\
             Differentiate it outside `fake_mode`, and apart from fake tensors."
        );
        next.push(output.required_edge()?);
        let mut gradient = first_gradient(output, given)?;
        if graph != Graph::Create {
            gradient = gradient.detach()?;
        }
        gradients.push(Some(gradient));
    }
    let no_results: &[Tensor] = &[];
    let name = "GraphRoot".to_owned();
    Ok(Node::operator(name, no_results, next, move |_, _, _| {
        Ok(gradients.clone())
    }))
}

fn first_gradient(output: &Tensor, given: Option<&Tensor>) -> Result<Tensor> {
    let sizes = output.sizes();
    let Some(given) = given else {
        let dtype = output.dtype();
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
