//! Making the `Size` that `x.shape` returns.
//!
//! Python is slow to construct a subclass of `tuple`. But a `Size` never changes, and a program
//! asks for the same few again and again, so recent ones are kept and shared.

use std::sync::{Mutex, MutexGuard, PoisonError};

use minitorch::layout::Dims;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyTuple, PyType};

use crate::Object;

/// A prime, so that sizes which are powers of two spread over all the slots.
const SLOTS: usize = 251;

type Recent = [Option<(Dims, Py<PyAny>)>; SLOTS];

/// Returns a `Size` that holds `sizes`.
pub fn to_size<'py>(py: Python<'py>, sizes: &[usize]) -> PyResult<Object<'py>> {
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();

    let slot = slot_for(sizes);
    if let Some((kept_sizes, size)) = &recent()[slot]
        && kept_sizes.iter().eq(sizes)
    {
        return Ok(size.bind(py).clone());
    }
    // Python code may run here and ask for a shape too, so the lock is not held.
    let class = CLASS.import(py, "minitorch._size", "Size")?;
    let size = class.call1((PyTuple::new(py, sizes)?,))?;
    let _old = recent()[slot].replace((Dims::from_slice(sizes), size.clone().unbind()));
    Ok(size)
}

fn slot_for(sizes: &[usize]) -> usize {
    let mut hash = sizes.len();
    for &size in sizes {
        hash = hash.wrapping_mul(31).wrapping_add(size);
    }
    hash % SLOTS
}

fn recent() -> MutexGuard<'static, Recent> {
    static RECENT: Mutex<Recent> = Mutex::new([const { None }; SLOTS]);
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}
