//! The way from a tensor back to its Python object: PyTorch's `PyObjectSlot`.
//!
//! The object owns the tensor, so the tensor only notes the object's address. The slot is read and
//! written only with the GIL, which orders the accesses.

use std::ptr::null_mut;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use minitorch::Tensor;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::Object;

/// The address that an object has put in its tensor's slot, or null.
#[derive(Default)]
pub struct Claim(AtomicPtr<()>);

impl Claim {
    /// Notes that `object` is the Python object of `tensor`.
    ///
    /// # Safety
    ///
    /// [`release`](Self::release) must be called for `tensor` before `object` is freed.
    pub unsafe fn make(&self, tensor: &Tensor, object: &Object) {
        let address = object.as_ptr().cast();
        self.0.store(address, Relaxed);
        tensor.pyobj_slot().store(address, Relaxed);
    }

    /// Moves the claim, if there is one, from the tensor `old` to `new`.
    ///
    /// # Safety
    ///
    /// [`release`](Self::release) must be called for `new` before the object is freed.
    pub unsafe fn transfer(&self, old: &Tensor, new: &Tensor) {
        self.release(old);
        new.pyobj_slot().store(self.0.load(Relaxed), Relaxed);
    }

    /// Empties the slot of `tensor`, unless another object has claimed it since.
    pub fn release(&self, tensor: &Tensor) {
        let slot = tensor.pyobj_slot();
        if slot.load(Relaxed) == self.0.load(Relaxed) {
            slot.store(null_mut(), Relaxed);
        }
    }
}

/// Returns the object that has claimed `tensor`, if there is one.
pub fn object_of<'py>(py: Python<'py>, tensor: &Tensor) -> Option<Object<'py>> {
    let address: *mut ffi::PyObject = tensor.pyobj_slot().load(Relaxed).cast();
    if address.is_null() {
        return None;
    }
    // SAFETY: only a `Claim` fills the slot, and its object empties it before being freed. An
    // object that is being destroyed has no references left, and is not given a new one.
    unsafe {
        let is_alive = ffi::Py_REFCNT(address) > 0;
        is_alive.then(|| Bound::from_borrowed_ptr(py, address))
    }
}
