//! The Python objects that a tensor's history holds, and showing them to the garbage collector.
//!
//! A hook that is a method of its tensor's module makes a cycle that passes through Rust. The
//! collector can free it only if it is shown that link, and may be shown it only while nothing else
//! in Rust leads there. [`Tensor::visit_own_hooks`] decides that.

use std::any::Any;
use std::sync::Weak;

use minitorch::autograd::Hook;
use minitorch::{Result, Tensor};
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::errors::call_back;
use crate::tensor::{Handle, PyTensor};

/// A Python function as a hook.
pub struct PythonHook(pub Py<PyAny>);

impl Hook for PythonHook {
    fn call(&self, tensor: &Tensor) -> Result<Option<Tensor>> {
        call_back(|py| {
            let returned = self.0.bind(py).call1((Handle(tensor.clone()),))?;
            Ok(returned.extract::<Option<Handle>>()?.map(|it| it.0))
        })
    }
}

/// Names the object that a custom function's node holds, which leads to its `ctx`.
///
/// It sits among the node's hooks, and so is visited just when the node has no other owner.
pub struct HeldByNode(pub Weak<Py<PyAny>>);

impl Hook for HeldByNode {
    fn call(&self, _: &Tensor) -> Result<Option<Tensor>> {
        Ok(None)
    }
}

/// Calls `visit` on each Python object that would be released if this handle were dropped.
fn visit_own_objects(tensor: &Tensor, mut visit: impl FnMut(&Py<PyAny>)) {
    tensor.visit_own_hooks(|hook| {
        let hook: &dyn Any = hook;
        if let Some(PythonHook(function)) = hook.downcast_ref() {
            visit(function);
        } else if let Some(HeldByNode(held)) = hook.downcast_ref()
            && let Some(held) = held.upgrade()
        {
            visit(&held);
        }
    });
}

#[pymethods]
impl PyTensor {
    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        if !self.is_initialized {
            return Ok(());
        }
        let mut outcome = self.links.traverse(&visit);
        visit_own_objects(&self.lock(), |object| {
            if outcome.is_ok() {
                outcome = visit.call(object);
            }
        });
        outcome
    }

    fn __clear__(&self, py: Python) {
        self.links.forget_grad();
        // Releasing a hook can run Python code, so these copies put that off until after the lock.
        let mut hooks = Vec::new();
        let tensor = self.lock();
        visit_own_objects(&tensor, |object| hooks.push(object.clone_ref(py)));
        tensor.clear_own_hooks();
        drop(tensor);
    }
}
