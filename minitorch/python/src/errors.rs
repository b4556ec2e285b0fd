//! From Rust's errors and panics to Python's exceptions, and back.

use std::any::Any;

use minitorch::{Error, ErrorKind, Result};
use pyo3::exceptions;
use pyo3::prelude::*;

pyo3::create_exception!(
    minitorch,
    OutOfMemoryError,
    exceptions::PyRuntimeError,
    "A device, or the host, has too little memory."
);

/// Runs library code for Python: PyTorch's `HANDLE_TH_ERRORS`.
///
/// An error for which [`carried`] has an exception becomes that very exception. Any other becomes
/// the exception that the documentation of its [`ErrorKind`] names, with [`message_of`] it
/// as its text. A panic becomes the exception [`internal_error`].
pub fn guarded<T>(work: impl FnOnce() -> Result<T>) -> PyResult<T> {
    // exercise: python/exceptions
    fn exception(error: Error) -> PyErr {
        let message = message_of(&error);
        carried(&error).unwrap_or_else(|| match error.kind() {
            ErrorKind::Index => exceptions::PyIndexError::new_err(message),
            ErrorKind::Value => exceptions::PyValueError::new_err(message),
            ErrorKind::Type => exceptions::PyTypeError::new_err(message),
            ErrorKind::NotImplemented => exceptions::PyNotImplementedError::new_err(message),
            ErrorKind::OutOfMemory => OutOfMemoryError::new_err(message),
            ErrorKind::Io => exceptions::PyOSError::new_err(message),
            _ => exceptions::PyRuntimeError::new_err(message),
        })
    }
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
        Ok(result) => result.map_err(exception),
        Err(panic) => Err(internal_error(panic)),
    }
    // end exercise
}

/// Returns an error's text, with advice that names Python's spelling in place of Rust's.
fn message_of(error: &Error) -> String {
    const SPELLINGS: [(&str, &str); 6] = [
        ("`to_dtype`", "`to`"),
        ("`to_device`", "`to`"),
        ("`deep_clone`", "`clone`"),
        ("`Graph::Retain`", "`retain_graph=True`"),
        ("`ChannelsLast`", "`channels_last`"),
        ("_(true)`", "_()`"),
    ];
    let mut text = error.to_string();
    for (rust, python) in SPELLINGS {
        text = text.replace(rust, python);
    }
    text
}

/// Returns a `RuntimeError` that quotes a panic's message.
#[allow(dead_code, reason = "an exercise calls it")]
fn internal_error(panic: Box<dyn Any + Send>) -> PyErr {
    let literal = panic.downcast_ref::<&str>().copied();
    let message = literal.or(panic.downcast_ref::<String>().map(String::as_str));
    exceptions::PyRuntimeError::new_err(format!(
        "internal error: {}\nThis is a bug in minitorch, or in an exercise's answer.",
        message.unwrap_or("a panic with no message")
    ))
}

/// Runs Python code for the library: a hook, a kernel or a `backward`.
pub fn call_back<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
    Python::attach(work).map_err(|exception| {
        Error::new(ErrorKind::Runtime, "Python code raised an exception.").caused_by(exception)
    })
}

/// Returns the exception that Python code raised, if `error` came from [`call_back`].
#[allow(dead_code, reason = "an exercise calls it")]
fn carried(error: &Error) -> Option<PyErr> {
    let exception = std::error::Error::source(error)?.downcast_ref::<PyErr>()?;
    Some(Python::attach(|py| exception.clone_ref(py)))
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    module.add(
        "OutOfMemoryError",
        module.py().get_type::<OutOfMemoryError>(),
    )
}
