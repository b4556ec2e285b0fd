//! What `minitorch.compile` is made of. The package checks the Python state that a trace assumed.

use std::cell::RefCell;
use std::sync::Arc;

use minitorch::{Result, ScopeGuard, Tensor, fusion};
use pyo3::prelude::*;

use crate::errors::{call_back, guarded};
use crate::gil::wait;
use crate::tensor::{Handle, PyTensor};

thread_local! {
    /// The function to trace. A `Compiled` that owned it would hide a cycle from Python's collector.
    static FUNCTION: RefCell<Option<Py<PyAny>>> = const { RefCell::new(None) };
}

type Function = fn(&[Tensor]) -> Result<Vec<Tensor>>;

fn call_function(inputs: &[Tensor]) -> Result<Vec<Tensor>> {
    call_back(|py| {
        let function = FUNCTION.with_borrow(|it| it.as_ref().map(|it| it.clone_ref(py)));
        let function = function.expect("`plan` has set it");
        let inputs: Vec<Handle> = inputs.iter().cloned().map(Handle).collect();
        let outputs: Vec<Handle> = function.call1(py, (inputs,))?.extract(py)?;
        Ok(outputs.into_iter().map(|Handle(output)| output).collect())
    })
}

fn borrow(handles: &[Handle]) -> Vec<&Tensor> {
    handles.iter().map(|Handle(tensor)| tensor).collect()
}

/// The plans of one function, each for another kind of input.
#[pyclass(module = "minitorch._C", frozen)]
struct Compiled(fusion::Compiled<Function>);

#[pymethods]
impl Compiled {
    #[new]
    fn new() -> Self {
        Self(fusion::compile(call_function))
    }

    /// Returns the plan for such inputs, and traces `function` if there is none yet.
    fn plan(&self, function: Py<PyAny>, inputs: Vec<Handle>) -> PyResult<Plan> {
        let outer = FUNCTION.replace(Some(function));
        let _restore = ScopeGuard::new(|| drop(FUNCTION.replace(outer)));
        guarded(|| self.0.plan(&borrow(&inputs))).map(Plan)
    }
}

/// Two objects are equal if they stand for the same plan.
#[pyclass(module = "minitorch._C", frozen)]
struct Plan(Arc<fusion::Plan>);

#[pymethods]
impl Plan {
    fn __call__(&self, py: Python, inputs: Vec<Handle>) -> PyResult<Vec<Handle>> {
        let outputs = wait(py, || self.0.call(&borrow(&inputs)))?;
        Ok(outputs.into_iter().map(Handle).collect())
    }

    fn __eq__(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn __hash__(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }
}

/// Which tensor each of some objects stands for. `x.data = y` and `x.t_()` change that.
#[pyclass(module = "minitorch._C", frozen)]
struct TensorGuard(Vec<(Py<PyTensor>, Tensor, bool)>);

#[pymethods]
impl TensorGuard {
    #[new]
    fn new(objects: Vec<Py<PyTensor>>) -> Self {
        let mut entries = Vec::new();
        for object in objects {
            let tensor = object.get().handle();
            let requires_grad = tensor.requires_grad();
            entries.push((object, tensor, requires_grad));
        }
        Self(entries)
    }

    fn holds(&self) -> bool {
        self.0.iter().all(|(object, tensor, required_grad)| {
            object.get().lock().is(tensor) && tensor.requires_grad() == *required_grad
        })
    }
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Compiled>()?;
    module.add_class::<Plan>()?;
    module.add_class::<TensorGuard>()
}
