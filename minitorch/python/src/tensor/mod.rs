//! `minitorch.Tensor`, the Python object of a tensor: PyTorch's `THPVariable`.
//!
//! The files below add the class's methods, and the package adds the operators.

mod attributes;
mod gradient;
mod links;
mod operators;
mod size;
mod slot;
mod subscript;

use std::sync::{Mutex, MutexGuard, PoisonError};

use links::Links;
use minitorch::{Scalar, Tensor, ensure};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use slot::Claim;

use crate::errors::guarded;
use crate::gil::compute;
use crate::{Object, type_name};

/// An n-dimensional array, on a device, that can take part in autograd.
#[pyclass(
    name = "Tensor",
    module = "minitorch",
    frozen,
    subclass,
    dict,
    weakref,
    mapping
)]
pub struct PyTensor {
    /// A tensor's layout never changes, so `x.data = y` makes the object stand for another tensor.
    tensor: Mutex<Tensor>,
    claim: Claim,
    pub links: Links,
    /// False while the object is still the zeroed memory that Python allocated. Python 3.11 makes
    /// the object's `__dict__` before PyO3 writes these fields, and that can start a collection.
    pub is_initialized: bool,
}

impl From<Tensor> for PyTensor {
    fn from(tensor: Tensor) -> Self {
        Self {
            tensor: Mutex::new(tensor),
            claim: Claim::default(),
            links: Links::default(),
            is_initialized: true,
        }
    }
}

impl PyTensor {
    /// Returns the tensor that this object stands for.
    pub fn handle(&self) -> Tensor {
        self.lock().clone()
    }

    /// Makes this object stand for `tensor`, also where it is the `grad` of another.
    pub fn replace(&self, tensor: Tensor) -> minitorch::Result<()> {
        Python::attach(|py| {
            for owner in self.links.owners(py).iter().filter_map(as_tensor) {
                if owner.grad().is_some_and(|grad| grad.is(&self.handle())) {
                    owner.set_grad(&tensor)?;
                }
            }
            // Dropping a tensor can run Python code, so it comes after the lock's release.
            let old = std::mem::replace(&mut *self.lock(), tensor);
            // SAFETY: the object will release its new tensor, as it would have the old one.
            unsafe { self.claim.transfer(&old, &self.handle()) };
            Ok(())
        })
    }

    /// Lends the tensor without making another handle. No Python code may run meanwhile.
    pub fn lock(&self) -> MutexGuard<'_, Tensor> {
        self.tensor.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for PyTensor {
    fn drop(&mut self) {
        let tensor = self.tensor.get_mut();
        self.claim
            .release(tensor.unwrap_or_else(PoisonError::into_inner));
    }
}

/// Returns an object's tensor. If the library gives that back, [`wrap`] finds this object.
pub fn tensor_of(object: &Bound<PyTensor>) -> Tensor {
    let this = object.get();
    let tensor = this.handle();
    // SAFETY: the claim is a field of `object`, which passes it on in `replace` and releases it in `drop`.
    unsafe { this.claim.make(&tensor, object) };
    tensor
}

/// Returns the tensor that `object` is, if it is one.
pub fn as_tensor(object: &Object) -> Option<Tensor> {
    object.cast().ok().map(tensor_of)
}

/// Returns the tensor's Python object, and makes one if it has none: PyTorch's `THPVariable_Wrap`.
///
/// [`slot::object_of`] finds an object that has claimed the tensor. A new object is
/// `Bound::new(py, PyTensor::from(tensor))`, and claims its tensor when [`tensor_of`] is called on
/// it. It must do so now if the tensor has another handle ([`Tensor::use_count`]), since that handle
/// may be wrapped later. Otherwise it need not.
pub fn wrap(py: Python<'_>, tensor: Tensor) -> PyResult<Object<'_>> {
    // exercise: python/wrap
    if let Some(object) = slot::object_of(py, &tensor) {
        return Ok(object);
    }
    let is_kept_elsewhere = tensor.use_count() > 1;
    let object = Bound::new(py, PyTensor::from(tensor))?;
    if is_kept_elsewhere {
        tensor_of(&object);
    }
    Ok(object.into_any())
    // end exercise
}

/// Makes the Python object of `old` stand for `new`, so that [`wrap`] finds it from then on.
pub fn rebind(py: Python, old: &Tensor, new: Tensor) -> PyResult<()> {
    let object = wrap(py, old.clone())?.cast_into::<PyTensor>()?;
    guarded(|| object.get().replace(new))
}

/// A tensor as the argument or the result of a `#[pyfunction]`.
pub struct Handle(pub Tensor);

impl FromPyObject<'_, '_> for Handle {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        as_tensor(&object).map(Self).ok_or_else(|| {
            PyTypeError::new_err(format!(
                "got a `{}`.\nExpected a Tensor.",
                type_name(&object)
            ))
        })
    }
}

impl<'py> IntoPyObject<'py> for Handle {
    type Target = PyAny;
    type Output = Object<'py>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Object<'py>> {
        wrap(py, self.0)
    }
}

/// Returns the value of a tensor that has one element.
pub fn only_element(py: Python, x: &Tensor) -> PyResult<Scalar> {
    compute(py, &[x.into()], || {
        ensure!(
            x.numel() == 1,
            Runtime,
            "a tensor of sizes {:?} is not one number.\nUse `tolist`, or reduce it with `sum`, `any` or `all`.",
            x.sizes()
        );
        x.get(&vec![0; x.dim()])
    })
}

/// Returns a view of all of `x`. An operator makes it, so that autograd follows it.
fn alias(x: &Tensor) -> minitorch::Result<Tensor> {
    let same_order: Vec<i64> = (0..x.dim() as i64).collect();
    x.permute(&same_order)
}
