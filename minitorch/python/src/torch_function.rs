//! Handing a call to an argument's `__torch_function__`. `minitorch/overrides.py` has the protocol.
//!
//! Until a subclass of `Tensor` takes part, a call that succeeds pays for reading one flag.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyFloat, PyInt, PyTuple, PyType};

use crate::tensor::PyTensor;
use crate::{Object, is_list};

static HAS_SUBCLASS: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Off inside `Tensor.__torch_function__`, which calls the function again.
    static SUBCLASSES_ENABLED: Cell<bool> = const { Cell::new(true) };
}

/// Calls `function` through the `__torch_function__` of its arguments, or else runs `plain`.
pub fn dispatch<'py>(
    function: &Object<'py>,
    args: &Bound<'py, PyTuple>,
    kwargs: Option<&Bound<'py, PyDict>>,
    plain: impl FnOnce() -> PyResult<Object<'py>>,
) -> PyResult<Object<'py>> {
    if HAS_SUBCLASS.load(Relaxed) && any_overrides(args, kwargs) {
        return hand_over(function, args, kwargs);
    }
    match plain() {
        // A class that is no tensor does not announce itself. The plain call refuses it.
        Err(_) if any_overrides(args, kwargs) => hand_over(function, args, kwargs),
        result => result,
    }
}

/// Returns the result of `Tensor.name(*args)`, if a subclass among the arguments overrides it.
pub fn intercept<'py>(name: &str, args: &[&Object<'py>]) -> PyResult<Option<Object<'py>>> {
    if !HAS_SUBCLASS.load(Relaxed) || !args.iter().copied().any(holds_override) {
        return Ok(None);
    }
    call_method(name, args).map(Some)
}

/// Calls `Tensor.name(*args)` through the `__torch_function__` that one of the arguments has.
pub fn call_method<'py>(name: &str, args: &[&Object<'py>]) -> PyResult<Object<'py>> {
    let py = args[0].py();
    let method = py.get_type::<PyTensor>().getattr(name)?;
    hand_over(&method, &PyTuple::new(py, args)?, None)
}

fn hand_over<'py>(
    function: &Object<'py>,
    args: &Bound<'py, PyTuple>,
    kwargs: Option<&Bound<'py, PyDict>>,
) -> PyResult<Object<'py>> {
    static DISPATCH: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let dispatch = DISPATCH.import(function.py(), "minitorch.overrides", "_dispatch")?;
    dispatch.call1((function, args, kwargs))
}

fn any_overrides(args: &Bound<PyTuple>, kwargs: Option<&Bound<PyDict>>) -> bool {
    let mut keywords = kwargs.into_iter().flatten();
    args.iter().any(|arg| holds_override(&arg)) || keywords.any(|(_, arg)| holds_override(&arg))
}

/// Looks into a list too, such as that of `cat`.
fn holds_override(arg: &Object) -> bool {
    if !is_list(arg) {
        return has_torch_function(arg);
    }
    let mut items = arg.try_iter().into_iter().flatten().flatten();
    items.any(|item| has_torch_function(&item))
}

/// Returns whether a call with this argument goes to its `__torch_function__`.
#[pyfunction]
pub fn has_torch_function(arg: &Object) -> bool {
    let is_plain = arg.is_exact_instance_of::<PyTensor>()
        || arg.is_exact_instance_of::<PyInt>()
        || arg.is_exact_instance_of::<PyFloat>()
        || arg.is_none();
    if is_plain || (arg.is_instance_of::<PyTensor>() && !SUBCLASSES_ENABLED.get()) {
        return false;
    }
    let py = arg.py();
    let class = arg.get_type();
    // A tensor of PyTorch's own would only call us again. Our tensors cannot have this method.
    let is_foreign = || {
        class
            .hasattr(intern!(py, "__torch_dispatch__"))
            .unwrap_or(false)
    };
    match class.getattr_opt(intern!(py, "__torch_function__")) {
        Ok(Some(method)) => !method.is_instance_of::<DisabledTorchFunction>() && !is_foreign(),
        _ => false,
    }
}

/// As its `__torch_function__`, it makes a subclass count as a plain tensor. `Parameter` has it.
#[pyclass(module = "minitorch._C", frozen)]
struct DisabledTorchFunction;

#[pymethods]
impl DisabledTorchFunction {
    #[pyo3(signature = (func, _types, args=None, kwargs=None))]
    fn __call__<'py>(
        &self,
        func: &Object<'py>,
        _types: &Object<'py>,
        args: Option<Vec<Object<'py>>>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let args = PyTuple::new(func.py(), args.unwrap_or_default())?;
        let previous = SUBCLASSES_ENABLED.replace(false);
        let result = func.call(args, kwargs);
        SUBCLASSES_ENABLED.set(previous);
        result
    }
}

/// A block in which every subclass counts as a plain tensor.
#[pyclass(module = "minitorch._C")]
#[derive(Default)]
struct DisableTorchFunctionSubclass {
    previous: Vec<bool>,
}

#[pymethods]
impl DisableTorchFunctionSubclass {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn __enter__(&mut self) {
        self.previous.push(SUBCLASSES_ENABLED.replace(false));
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(&mut self, _exception: &Bound<PyTuple>) {
        SUBCLASSES_ENABLED.set(self.previous.pop().unwrap_or(true));
    }
}

/// A function written in Python, whose calls go through [`dispatch`].
#[pyclass(module = "minitorch._C", frozen, dict)]
struct Overridable(Py<PyAny>);

#[pymethods]
impl Overridable {
    #[new]
    fn new(function: Py<PyAny>) -> Self {
        Self(function)
    }

    #[pyo3(signature = (*args, **kwargs))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let function = this.get().0.bind(this.py());
        dispatch(this, args, kwargs, || function.call(args, kwargs))
    }

    /// Like any Python function, it becomes a method when it is reached through an instance.
    fn __get__<'py>(
        this: Bound<'py, Self>,
        instance: Object<'py>,
        _class: Object<'py>,
    ) -> PyResult<Object<'py>> {
        static METHOD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        if instance.is_none() {
            return Ok(this.into_any());
        }
        let method = METHOD.import(this.py(), "types", "MethodType")?;
        method.call1((this, instance))
    }

    /// A name tells `pickle` and `copy` to look the function up.
    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.0.bind(py).getattr("__qualname__")
    }

    fn __repr__(&self, py: Python) -> PyResult<String> {
        Ok(self.0.bind(py).repr()?.to_string())
    }
}

/// Makes every call from now on look for subclasses among its arguments.
#[pyfunction]
fn watch_for_subclasses() {
    HAS_SUBCLASS.store(true, Relaxed);
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, has_torch_function, watch_for_subclasses);
    module.add("_disabled_torch_function_impl", DisabledTorchFunction)?;
    module.add_class::<DisableTorchFunctionSubclass>()?;
    module.add_class::<Overridable>()
}
