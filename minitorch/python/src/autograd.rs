//! The backward pass, and Python code inside it.

use std::sync::{Arc, Mutex, PoisonError};

use minitorch::Tensor;
use minitorch::autograd::{self, Graph, HookHandle, Node};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::errors::{call_back, guarded};
use crate::gil::wait;
use crate::hooks::PythonHook;
use crate::tensor::{Handle, PyTensor, tensor_of};

#[pymethods]
impl PyTensor {
    #[getter]
    fn requires_grad(&self) -> PyResult<bool> {
        guarded(|| Ok(self.handle().requires_grad()))
    }

    #[setter]
    fn set_requires_grad(&self, requires_grad: bool) -> PyResult<()> {
        guarded(|| self.handle().requires_grad_(requires_grad)).map(drop)
    }

    #[getter]
    fn grad_fn(&self) -> PyResult<Option<PyNode>> {
        guarded(|| Ok(self.handle().grad_fn().map(PyNode)))
    }

    /// Which result of its `grad_fn` this tensor is.
    #[getter]
    fn output_nr(&self) -> PyResult<usize> {
        guarded(|| Ok(self.handle().output_nr()))
    }

    /// The tensor that this one is a view of, or `None`.
    #[getter]
    fn _base(&self) -> Option<Handle> {
        self.handle().base().map(Handle)
    }

    /// The same elements, with no history. Autograd does not notice a write to them.
    #[getter]
    fn data(&self) -> PyResult<Self> {
        guarded(|| self.handle().data()).map(Self::from)
    }

    #[setter]
    fn set_data(this: &Bound<Self>, data: Handle) -> PyResult<()> {
        let object = this.get();
        guarded(|| object.replace(object.handle().with_data(&data.0)?))?;
        // A hook that is given this leaf must find this object.
        tensor_of(this);
        Ok(())
    }

    /// Makes this tensor a leaf that requires no grad.
    fn detach_(this: Bound<Self>) -> PyResult<Bound<Self>> {
        guarded(|| this.get().handle().detach_())?;
        Ok(this)
    }

    /// Makes `backward` fill in this tensor's `grad`, though it is not a leaf.
    fn retain_grad(&self) -> PyResult<()> {
        guarded(|| self.handle().retain_grad())
    }

    /// Calls `hook(gradient)` in each backward pass. A tensor that it returns takes the gradient's place.
    fn register_hook(&self, hook: Py<PyAny>) -> PyResult<RemovableHandle> {
        let handle = guarded(|| self.handle().add_hook(PythonHook(hook)))?;
        Ok(handle.into())
    }

    /// Calls `hook(leaf)` each time that a backward pass has finished this leaf's `grad`.
    fn register_post_accumulate_grad_hook(
        this: &Bound<Self>,
        hook: Py<PyAny>,
    ) -> PyResult<RemovableHandle> {
        let leaf = tensor_of(this);
        let handle = guarded(|| leaf.add_post_accumulate_grad_hook(PythonHook(hook)))?;
        Ok(handle.into())
    }
}

fn graph(retain: bool, create: bool) -> Graph {
    match (retain, create) {
        (_, true) => Graph::Create,
        (true, false) => Graph::Retain,
        (false, false) => Graph::Free,
    }
}

/// A node of the backward graph.
#[pyclass(name = "Node", module = "minitorch._C", frozen)]
struct PyNode(Arc<Node>);

#[pymethods]
impl PyNode {
    fn name(&self) -> &str {
        self.0.name()
    }

    /// For each input that requires grad: its node, and which of that node's results it is.
    #[getter]
    fn next_functions<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let edges = self.0.next_edges();
        PyTuple::new(py, edges.map(|edge| (Self(edge.node), edge.input_nr)))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0.id() == other.0.id()
    }

    fn __hash__(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn __repr__(&self) -> String {
        format!("<{} object at {:p}>", self.0.name(), self.0)
    }
}

/// A way to remove a hook.
#[pyclass(module = "minitorch._C", frozen)]
struct RemovableHandle(Mutex<Option<HookHandle>>);

impl From<HookHandle> for RemovableHandle {
    fn from(handle: HookHandle) -> Self {
        Self(Mutex::new(Some(handle)))
    }
}

#[pymethods]
impl RemovableHandle {
    fn __enter__(this: Bound<'_, Self>) -> Bound<'_, Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&self, _exception: &Bound<PyTuple>) {
        self.remove();
    }

    fn remove(&self) {
        let hook = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        if let Some(hook) = hook {
            hook.remove();
        }
    }
}

/// Where a pass starts: each output, with its gradient unless it is one number.
type Roots = Vec<(Handle, Option<Handle>)>;

fn borrow(roots: &Roots) -> Vec<(&Tensor, Option<&Tensor>)> {
    roots
        .iter()
        .map(|(x, gradient)| (&x.0, gradient.as_ref().map(|it| &it.0)))
        .collect()
}

/// Adds the gradients of `outputs` to the `grad` of each leaf.
#[pyfunction]
fn backward(py: Python, outputs: Roots, retain: bool, create: bool) -> PyResult<()> {
    wait(py, || {
        autograd::backward(&borrow(&outputs), graph(retain, create))
    })
}

/// Adds the gradients of `outputs` to the `grad` of each of `inputs`, and of no other leaf.
#[pyfunction]
fn backward_to(
    py: Python,
    outputs: Roots,
    inputs: Vec<Handle>,
    retain: bool,
    create: bool,
) -> PyResult<()> {
    let inputs: Vec<_> = inputs.iter().map(|input| &input.0).collect();
    wait(py, || {
        autograd::backward_to(&borrow(&outputs), &inputs, graph(retain, create))
    })
}

/// Returns the gradient of each input, or `None` for one that no output depends on.
#[pyfunction]
fn grad(
    py: Python,
    outputs: Roots,
    inputs: Vec<Handle>,
    retain: bool,
    create: bool,
) -> PyResult<Vec<Option<Handle>>> {
    let inputs: Vec<_> = inputs.iter().map(|input| &input.0).collect();
    let gradients = wait(py, || {
        autograd::grad(&borrow(&outputs), &inputs, graph(retain, create))
    })?;
    Ok(gradients.into_iter().map(|it| it.map(Handle)).collect())
}

/// Calls `callback` when the backward pass that is running has finished.
#[pyfunction]
fn queue_callback(callback: Py<PyAny>) -> PyResult<()> {
    let callback = move || call_back(|py| callback.call0(py).map(drop));
    guarded(|| autograd::queue_callback(callback))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, backward, backward_to, grad, queue_callback);
    module.add_class::<PyNode>()?;
    module.add_class::<RemovableHandle>()
}
