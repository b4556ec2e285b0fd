//! A name with all its overloads.

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};

use super::Given;
use super::overload::Overload;
use super::reason::quietly;
use super::signature::{Parsed, Refusal};
use crate::tensor::PyTensor;
use crate::{Object, is_list, torch_function, type_name};

#[pyclass(module = "minitorch._C", frozen, dict)]
pub struct Function {
    #[pyo3(get, name = "__name__")]
    name: String,
    /// In the order in which they are tried.
    plain: Vec<Py<Overload>>,
    /// Those that take `out`. They are tried only if it is given.
    with_out: Vec<Py<Overload>>,
    #[pyo3(get)]
    is_method: bool,
}

/// Returns the first of `overloads` whose [signature](Overload::signature) can `parse` what was
/// `given`, and the parsed arguments.
///
/// A [`Refusal::Raised`] ends the search with that exception. If all are a [`Refusal::Mismatch`],
/// the error is [`no_overload_fits`], with each one's reason in order. [`Py::get`] lends an overload.
fn resolve<'a>(overloads: &'a [Py<Overload>], given: &Given) -> PyResult<(&'a Overload, Parsed)> {
    // exercise: python/overloads
    let mut reasons = Vec::new();
    for overload in overloads.iter().map(Py::get) {
        match overload.signature.parse(given) {
            Ok(parsed) => return Ok((overload, parsed)),
            Err(Refusal::Mismatch(reason)) => reasons.push(reason),
            Err(Refusal::Raised(exception)) => return Err(exception),
        }
    }
    Err(no_overload_fits(overloads, &reasons))
    // end exercise
}

fn no_overload_fits(overloads: &[Py<Overload>], reasons: &[String]) -> PyErr {
    let schemas = || {
        overloads
            .iter()
            .map(|overload| &overload.get().signature.schema)
    };
    let name = schemas().next().map_or("", |schema| &schema.name);
    let tried: String = schemas()
        .zip(reasons)
        .map(|(s, why)| format!("\n  {s}\n    {why}"))
        .collect();
    PyTypeError::new_err(format!(
        "{name}: the arguments fit none of its overloads:{tried}"
    ))
}

impl Function {
    fn call<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        let function = this.get();
        let mut given = Given::new(args, kwargs)?;
        if function.is_method
            && let Some(first) = given.positional.first()
            && !first.is_instance_of::<PyTensor>()
        {
            return Err(PyTypeError::new_err(format!(
                "{}: the method was called on a `{}`.\nExpected a Tensor.",
                function.name,
                type_name(first)
            )));
        }
        for (name, value) in &given.keywords {
            if function.defers(name, value) {
                let handlers = this.py().import("minitorch._keywords")?;
                return handlers.call_method1(format!("with_{name}"), (this, args, kwargs));
            }
        }
        let mut keywords = given.keywords.iter();
        let out = keywords.position(|(name, value)| name == "out" && !value.is_none());
        if let Some(place) = out {
            function.spread_out(&mut given, place)?;
        }
        let is_for_out = out.is_some() && !function.with_out.is_empty();
        let candidates = if is_for_out || function.plain.is_empty() {
            &function.with_out
        } else {
            &function.plain
        };
        if let [only] = &candidates[..] {
            return only.get().run(&given, &only.get().parse_alone(&given)?);
        }
        let (overload, parsed) = match quietly(|| resolve(candidates, &given)) {
            // This time the error gets its reasons.
            Err(error) if error.is_instance_of::<PyTypeError>(given.py) => {
                resolve(candidates, &given)?
            }
            outcome => outcome?,
        };
        overload.run(&given, &parsed)
    }

    /// Turns `out=(a, b)`, the keyword in that `place`, into `values=a, indices=b`.
    fn spread_out(&self, given: &mut Given, place: usize) -> PyResult<()> {
        let out = given.keywords[place].1.clone();
        if !is_list(&out) {
            return Ok(());
        }
        let items: Vec<Object> = out.extract()?;
        let mut all_outs = self.with_out.iter().map(|overload| overload.get().outs());
        if let Some(outs) = all_outs.find(|outs| outs.len() > 1 && outs.len() == items.len()) {
            given.keywords.remove(place);
            for (argument, item) in outs.iter().zip(items) {
                let name = PyString::new(given.py, &argument.name);
                given.keywords.push((name.try_into()?, item));
            }
        }
        Ok(())
    }

    /// Returns whether a keyword is one of PyTorch's that no schema takes, and `_keywords.py` does.
    fn defers(&self, keyword: &str, value: &Object) -> bool {
        if !["generator", "layout"].contains(&keyword) {
            return false;
        }
        let is_built_in = self
            .plain
            .first()
            .is_some_and(|first| first.get().signature.is_built_in);
        is_built_in && !value.is_none()
    }
}

#[pymethods]
impl Function {
    /// As a method, it is bound to the tensor through which it is reached.
    #[new]
    fn new(name: String, overloads: Vec<Py<Overload>>, is_method: bool) -> Self {
        let (plain, with_out) = overloads
            .into_iter()
            .partition(|overload| overload.get().outs().is_empty());
        Self {
            name,
            plain,
            with_out,
            is_method,
        }
    }

    #[pyo3(signature = (*args, **kwargs))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        torch_function::dispatch(this, args, kwargs, || Self::call(this, args, kwargs))
    }

    fn __get__<'py>(
        this: Bound<'py, Self>,
        instance: Object<'py>,
        _class: Object<'py>,
    ) -> PyResult<Object<'py>> {
        static METHOD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
        if instance.is_none() || !this.get().is_method {
            return Ok(this.into_any());
        }
        METHOD
            .import(this.py(), "types", "MethodType")?
            .call1((this, instance))
    }

    #[getter]
    fn overloads(&self) -> Vec<&Py<Overload>> {
        self.plain.iter().chain(&self.with_out).collect()
    }

    /// `add.Tensor` is one overload. That with no name of its own is `default`.
    fn __getattr__(this: &Bound<Self>, name: &str) -> PyResult<Py<Overload>> {
        let mut names = Vec::new();
        for overload in this.get().overloads() {
            let own_name = overload.get().signature.schema.overload.as_deref();
            if own_name.unwrap_or("default") == name {
                // Next time Python finds it at once, and does not come here.
                this.setattr(name, overload)?;
                return Ok(overload.clone_ref(this.py()));
            }
            names.push(overload.get().name());
        }
        Err(PyAttributeError::new_err(format!(
            "{} has no `{name}`.\nIts overloads are {}.",
            this.get().name,
            names.join(", ")
        )))
    }

    /// A name tells `pickle` and `copy` to look the function up, so that a module may hold one.
    fn __reduce__(&self) -> &str {
        &self.name
    }

    fn __repr__(&self) -> String {
        format!("<minitorch function {}>", self.name)
    }
}
