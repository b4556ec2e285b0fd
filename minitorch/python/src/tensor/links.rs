//! The ties between a tensor's object and the object of its `grad`.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyWeakrefReference;
use pyo3::{PyTraverseError, PyVisit};

use crate::Object;

/// Most tensors have no ties, and then this allocates nothing.
#[derive(Default)]
pub struct Links(Mutex<Option<Box<Ties>>>);

#[derive(Default)]
struct Ties {
    /// Kept alive, so that the attributes that were set on it stay.
    grad: Option<Py<PyAny>>,
    /// The objects whose `grad` this one has been, so that `x.grad.data = y` reaches `x`.
    owners: Vec<Py<PyWeakrefReference>>,
}

// Dropping an object can run Python code, so each method drops only after the lock's release.
impl Links {
    /// Keeps the object of the `grad`, and returns whether it is another one than before.
    pub fn keep_grad(&self, grad: &Object) -> bool {
        let kept = grad.clone().unbind();
        let old = self.lock().get_or_insert_default().grad.replace(kept);
        !old.is_some_and(|old| old.is(grad))
    }

    pub fn forget_grad(&self) {
        let _old = self.lock().as_mut().and_then(|ties| ties.grad.take());
    }

    pub fn add_owner(&self, owner: &Object) -> PyResult<()> {
        let mut owners = vec![PyWeakrefReference::new(owner)?.unbind()];
        for other in self.owners(owner.py()) {
            if !other.is(owner) {
                owners.push(PyWeakrefReference::new(&other)?.unbind());
            }
        }
        let _old = std::mem::replace(&mut self.lock().get_or_insert_default().owners, owners);
        Ok(())
    }

    /// Returns the owners that are still alive.
    pub fn owners<'py>(&self, py: Python<'py>) -> Vec<Object<'py>> {
        let ties = self.lock();
        let references = ties.iter().flat_map(|ties| &ties.owners);
        references.filter_map(|it| it.bind(py).upgrade()).collect()
    }

    /// Shows the garbage collector the object that is kept alive.
    pub fn traverse(&self, visit: &PyVisit) -> Result<(), PyTraverseError> {
        visit.call(self.lock().as_ref().and_then(|ties| ties.grad.as_ref()))
    }

    fn lock(&self) -> MutexGuard<'_, Option<Box<Ties>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
