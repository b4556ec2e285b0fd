//! `minitorch._C`, the extension module under the Python package: our `torch/csrc`.
//!
//! It names no operator but those like `+` and `<`. [`call`] reads the rest from the operator table.

#![cfg(feature = "bindings")]
#![allow(
    unexpected_cfgs,
    reason = "`pymethods` expands to a test for a system that rustc lacks"
)]

#[cfg(chapter = "tensor-cores")]
mod autocast;
mod autograd;
mod call;
mod checkpoint;
mod cuda;
mod defaults;
mod device;
mod dlpack;
mod dtype;
mod errors;
mod function;
#[cfg(chapter = "fusion")]
mod fusion;
mod gil;
mod hooks;
#[cfg(chapter = "allocator")]
mod memory;
mod modes;
mod nested;
mod number;
mod probes;
mod random;
mod tensor;
mod torch_function;

#[allow(unused_imports, reason = "the stubs of unsolved exercises call it")]
use minitorch::unsolved;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

/// Any Python object, while this thread is attached to the interpreter.
type Object<'py> = Bound<'py, PyAny>;

#[pymodule(name = "_C", gil_used = true)]
fn extension(module: &Bound<PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<tensor::PyTensor>()?;
    #[cfg(chapter = "tensor-cores")]
    autocast::add_to(module)?;
    autograd::add_to(module)?;
    function::add_to(module)?;
    #[cfg(chapter = "fusion")]
    fusion::add_to(module)?;
    call::add_to(module)?;
    checkpoint::add_to(module)?;
    cuda::add_to(module)?;
    defaults::add_to(module)?;
    device::add_to(module)?;
    dlpack::add_to(module)?;
    dtype::add_to(module)?;
    errors::add_to(module)?;
    probes::add_to(module)?;
    random::add_to(module)?;
    #[cfg(chapter = "allocator")]
    memory::add_to(module)?;
    modes::add_to(module)?;
    torch_function::add_to(module)?;
    nested::add_to(module)
}

/// Adds `#[pyfunction]`s to a module.
macro_rules! add_functions {
    ($module:expr, $($function:path),+) => {
        $($module.add_function(wrap_pyfunction!($function, $module)?)?;)+
    };
}
use add_functions;

/// Returns the name of an object's type, for a message.
fn type_name(object: &Object) -> String {
    // "Got a Tensor, expected a Tensor" would help nobody who has passed PyTorch's.
    let class = object.get_type();
    let is_ours = object.is_instance_of::<tensor::PyTensor>();
    let name = if is_ours {
        class.name()
    } else {
        class.fully_qualified_name()
    };
    name.map_or_else(|_| "object".to_owned(), |name| name.to_string())
}

/// Returns whether an object is a list or a tuple, which PyTorch takes alike.
fn is_list(object: &Object) -> bool {
    object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>()
}
