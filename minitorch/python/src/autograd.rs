//! The backward pass, and Python code inside it.

use std::sync::{Arc, Mutex, PoisonError};

use minitorch::Tensor;
use minitorch::autograd::{self, Graph, HookHandle, Node};
use pyo3::prelude::*;

use crate::errors::{call_back, guarded};
use crate::gil::wait;
use crate::tensor::{Handle, PyTensor};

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

    /// The same elements, with no history.
    #[getter]
    fn data(&self) -> PyResult<Self> {
        guarded(|| self.handle().detach()).map(Self::from)
    }

    #[setter]
    fn set_data(&self, data: Handle) -> PyResult<()> {
        guarded(|| self.replace(self.handle().with_data(&data.0)?))
    }

    /// Makes `backward` fill in this tensor's `grad`, though it is not a leaf.
    fn retain_grad(&self) -> PyResult<()> {
        guarded(|| self.handle().retain_grad())
    }

    /// Calls `hook(gradient)` in each backward pass. A tensor that it returns takes the gradient's place.
    fn register_hook(&self, hook: Py<PyAny>) -> PyResult<RemovableHandle> {
        let hook = move |gradient: &Tensor| {
            call_back(|py| {
                let new = hook.bind(py).call1((Self::from(gradient.clone()),))?;
                Ok(new.extract::<Option<Handle>>()?.map(|new| new.0))
            })
        };
        Ok(RemovableHandle(Mutex::new(Some(guarded(|| {
            self.handle().register_hook(hook)
        })?))))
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

    /// The nodes of those inputs that require grad, each paired with 0.
    #[getter]
    fn next_functions(&self) -> Vec<(Self, usize)> {
        self.0
            .next()
            .iter()
            .map(|next| (Self(next.clone()), 0))
            .collect()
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

#[pymethods]
impl RemovableHandle {
    fn remove(&self) {
        let hook = self.0.lock().unwrap_or_else(PoisonError::into_inner).take();
        hook.into_iter().for_each(HookHandle::remove);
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

/// Returns the gradient of each input, or `None` for one that no output depends on.
#[pyfunction]
fn grad(
    py: Python,
    outputs: Roots,
    inputs: Vec<Handle>,
    retain: bool,
    create: bool,
) -> PyResult<Vec<Option<PyTensor>>> {
    let inputs: Vec<_> = inputs.iter().map(|input| &input.0).collect();
    wait(py, || {
        autograd::grad(&borrow(&outputs), &inputs, graph(retain, create))
    })
    .map(to_python)
}

/// Returns `results` with one derivative: `backward(their gradients, saved)` gives the inputs'.
#[pyfunction]
fn record_function(
    name: &str,
    inputs: Vec<Handle>,
    results: Vec<Handle>,
    saved: Vec<Handle>,
    backward: Py<PyAny>,
) -> PyResult<Vec<PyTensor>> {
    let backward = move |gradients, saved: Vec<Tensor>| {
        call_back(|py| {
            let saved: Vec<_> = saved.into_iter().map(PyTensor::from).collect();
            let found = backward.bind(py).call1((to_python(gradients), saved))?;
            let found: Vec<Option<Handle>> = found.extract()?;
            Ok(found
                .into_iter()
                .map(|gradient| Some(gradient?.0))
                .collect())
        })
    };
    let [inputs, results, saved] =
        [inputs, results, saved].map(|list| list.into_iter().map(|x| x.0).collect::<Vec<_>>());
    let results = guarded(|| autograd::record_jointly(name, &inputs, &results, &saved, backward))?;
    Ok(results.into_iter().map(PyTensor::from).collect())
}

fn to_python(gradients: Vec<Option<Tensor>>) -> Vec<Option<PyTensor>> {
    gradients
        .into_iter()
        .map(|gradient| gradient.map(PyTensor::from))
        .collect()
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, backward, grad, record_function);
    module.add_class::<PyNode>()?;
    module.add_class::<RemovableHandle>()
}
