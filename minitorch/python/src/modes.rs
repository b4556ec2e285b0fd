//! Settings of the process and of the thread.

use std::cell::Cell;

use minitorch::autograd::{self, GradModeGuard};
use minitorch::dispatch::{self, Key};
use minitorch::storage::{is_inference_mode, set_inference_mode};
use minitorch_kernels::cpu;
use pyo3::prelude::*;

use crate::Object;

thread_local! {
    /// What grad mode was last set to in inference mode, where it has no effect.
    static OVERRULED_GRAD_MODE: Cell<bool> = const { Cell::new(false) };
}

/// Returns whether operators called on this thread are recorded for the backward pass.
#[pyfunction]
fn is_grad_enabled() -> bool {
    autograd::is_grad_enabled()
}

/// Returns what `set_grad_enabled` last set.
#[pyfunction]
fn grad_mode() -> bool {
    if is_inference_mode() {
        return OVERRULED_GRAD_MODE.get();
    }
    autograd::is_grad_enabled()
}

#[pyfunction]
fn set_grad_enabled(mode: bool) {
    if is_inference_mode() {
        OVERRULED_GRAD_MODE.set(mode);
    }
    // A `with` block is no Rust scope: its `__exit__` calls this again.
    std::mem::forget(GradModeGuard::new(mode && !is_inference_mode()));
}

/// Returns whether this thread is inside `inference_mode`.
#[pyfunction]
fn is_inference_mode_enabled() -> bool {
    is_inference_mode()
}

/// Sets inference mode, and with it the grad mode.
#[pyfunction]
fn set_modes(inference: bool, grad: bool) {
    set_inference_mode(inference);
    set_grad_enabled(grad);
}

/// Returns how many threads a CPU kernel may use.
#[pyfunction]
fn get_num_threads() -> usize {
    cpu::num_threads()
}

/// Lets CPU kernels use up to `count` threads.
#[pyfunction]
fn set_num_threads(count: usize) {
    cpu::set_num_threads(count);
}

/// Calls `body` with the Autograd key taken out of every call that it makes.
#[pyfunction]
fn below_autograd<'py>(body: &Object<'py>) -> PyResult<Object<'py>> {
    dispatch::excluding(Key::Autograd, || body.call0())
}

/// Calls `body`, and returns its result with the tree of the operators that it called.
#[pyfunction]
fn trace<'py>(body: &Object<'py>) -> PyResult<(Object<'py>, String)> {
    let (result, trace) = dispatch::trace(|| body.call0());
    Ok((result?, trace.to_string()))
}

/// Calls `body`, in which every new tensor is fake.
#[pyfunction]
fn fake_mode<'py>(body: &Object<'py>) -> PyResult<Object<'py>> {
    minitorch::fake_mode(|| body.call0())
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, is_grad_enabled, set_grad_enabled, get_num_threads);
    crate::add_functions!(module, grad_mode, is_inference_mode_enabled, set_modes);
    crate::add_functions!(module, set_num_threads, below_autograd, trace, fake_mode);
    Ok(())
}
