//! Who gives the memory back. A loan's deleter must run exactly once, after the last use.

use std::ptr::NonNull;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::abi::Managed;

/// The one owner of a managed tensor. Dropping it calls the deleter.
pub struct Loan<M: Managed>(NonNull<M>);

// SAFETY: DLPack lets any thread call a deleter.
unsafe impl<M: Managed> Send for Loan<M> {}

impl<M: Managed> Loan<M> {
    /// # Safety
    ///
    /// `managed` must be valid until its deleter is called, and nothing else may call that.
    pub unsafe fn new(managed: NonNull<M>) -> Self {
        Self(managed)
    }

    pub fn managed(&self) -> &M {
        // SAFETY: it is valid until this loan is dropped.
        unsafe { self.0.as_ref() }
    }

    /// Hands the loan to a new capsule named `M::NAME`, whose destructor is [`destroy`].
    pub fn into_capsule(self, py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
        let pointer = self.0.cast();
        let destructor = Some(destroy::<M> as ffi::PyCapsule_Destructor);
        // SAFETY: the pointer stays valid until `destroy` or a consumer ends the loan.
        let capsule = unsafe {
            PyCapsule::new_with_pointer_and_destructor(py, pointer, M::NAME, destructor)
        }?;
        std::mem::forget(self);
        Ok(capsule)
    }
}

impl<M: Managed> Drop for Loan<M> {
    fn drop(&mut self) {
        if let Some(deleter) = self.managed().deleter() {
            // SAFETY: a loan is the only owner, and is dropped once.
            unsafe { deleter(self.0.as_ptr()) }
        }
    }
}

/// Takes the loan out of a capsule named `M::NAME`, and renames the capsule `M::USED`: that is how
/// its destructor, and any other consumer, can tell. A capsule with another name is an error.
///
/// The capsule's `pointer_checked` gives the pointer. Only the C API can rename it:
/// [`ffi::PyCapsule_SetName`] returns 0, or else leaves an exception for [`PyErr::fetch`].
pub fn claim<M: Managed>(capsule: &Bound<PyCapsule>) -> PyResult<Loan<M>> {
    // exercise: python/claim
    let managed = capsule.pointer_checked(Some(M::NAME))?.cast();
    // SAFETY: it is a capsule, and the name is static, so it outlives it.
    if unsafe { ffi::PyCapsule_SetName(capsule.as_ptr(), M::USED.as_ptr()) } != 0 {
        return Err(PyErr::fetch(capsule.py()));
    }
    // SAFETY: the old name promised a managed tensor that nobody had taken, and now nobody else can.
    Ok(unsafe { Loan::new(managed) })
    // end exercise
}

/// Ends the loan in a capsule of ours that no consumer took.
unsafe extern "C" fn destroy<M: Managed>(capsule: *mut ffi::PyObject) {
    // SAFETY: Python passes the capsule. With its first name, it still owns what it points to.
    unsafe {
        if ffi::PyCapsule_IsValid(capsule, M::NAME.as_ptr()) == 1 {
            let managed = ffi::PyCapsule_GetPointer(capsule, M::NAME.as_ptr());
            drop(NonNull::new(managed.cast::<M>()).map(|managed| Loan::new(managed)));
        }
    }
}
