//! From a Python call to the dispatcher: PyTorch's `PythonArgParser`, with nothing generated.
//!
//! A [`Function`] is a name with its [`Overload`]s. Each has a [`Signature`], which turns the
//! objects that were [`Given`] into an [`Argument`](argument::Argument) for each of the schema's.

mod argument;
mod function;
mod kernel;
mod overload;
mod signature;

use function::Function;
use minitorch::library::{self, FunctionSchema};
use minitorch::ops::ENTRIES;
use overload::{Overload, Target};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use signature::Signature;
use smallvec::SmallVec;

use crate::Object;
use crate::errors::guarded;

/// The arguments of a call, as its caller wrote them.
struct Given<'py> {
    py: Python<'py>,
    positional: SmallVec<[Object<'py>; 4]>,
    keywords: Vec<(String, Object<'py>)>,
}

impl<'py> Given<'py> {
    fn new(args: &Bound<'py, PyTuple>, kwargs: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        let mut keywords = Vec::new();
        for (name, value) in kwargs.into_iter().flatten() {
            keywords.push((name.extract()?, value));
        }
        Ok(Self {
            py: args.py(),
            positional: args.iter().collect(),
            keywords,
        })
    }
}

/// Returns each built-in operator, and whether it is a function and whether a method.
#[pyfunction]
fn built_in_operators() -> PyResult<Vec<(Overload, bool, bool)>> {
    guarded(|| {
        let bind = |name: &str, doc: &str, number| {
            let operator = library::Overload::find(name)?;
            let signature = Signature::built_in(operator.schema().clone(), number);
            minitorch::Result::Ok(Overload::new(signature, doc, Target::Dispatcher(operator)))
        };
        let mut overloads = Vec::new();
        for entry in ENTRIES {
            overloads.push((
                bind(entry.name, entry.doc, entry.number)?,
                entry.is_function,
                entry.is_method,
            ));
        }
        Ok(overloads)
    })
}

/// Returns an overload that is parsed like a built-in one, and then calls `body`.
#[pyfunction]
fn composite(schema: &str, doc: &str, body: Py<PyAny>) -> PyResult<Overload> {
    let signature = Signature::built_in(guarded(|| FunctionSchema::parse(schema))?, None);
    Ok(Overload::new(signature, doc, Target::Python(body)))
}

/// Declares an operator, which has no kernels yet.
#[pyfunction]
fn define(schema: &str) -> PyResult<Overload> {
    guarded(|| library::Overload::define(schema)).map(custom)
}

/// Returns the overloads of `namespace::name` that `define` has declared.
#[pyfunction]
fn find_overloads(name: &str) -> PyResult<Vec<Overload>> {
    let operators = minitorch::dispatcher().operators();
    let names = operators.iter().map(|operator| operator.schema().name());
    let overloads = names.filter(|full| full.split('.').next() == Some(name));
    overloads
        .map(|full| guarded(|| library::Overload::find(full)).map(custom))
        .collect()
}

fn custom(operator: library::Overload) -> Overload {
    Overload::new(
        Signature::new(operator.schema().clone()),
        "",
        Target::Dispatcher(operator),
    )
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(
        module,
        built_in_operators,
        composite,
        define,
        find_overloads
    );
    module.add_class::<Function>()?;
    module.add_class::<Overload>()
}
