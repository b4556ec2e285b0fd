//! From a Python call to the dispatcher: PyTorch's `PythonArgParser`, with nothing generated.
//!
//! A [`Function`] is a name with its [`Overload`]s. Each has a [`Signature`], which turns the
//! objects that were [`Given`] into an [`Argument`] for each of the schema's.

mod argument;
mod function;
mod inplace_view;
mod kernel;
mod out;
mod overload;
mod probes;
mod reason;
mod signature;

pub use argument::Argument;
use function::Function;
use minitorch::library::{self, FunctionSchema};
use minitorch::ops::{ENTRIES, Entry};
use overload::{Overload, Route};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyTuple};
use signature::Signature;
use smallvec::SmallVec;

use crate::Object;
use crate::errors::guarded;

/// The positional objects of a call. The usual few need no allocation.
type Positional<'py> = SmallVec<[Object<'py>; 6]>;

/// The arguments of a call, as its caller wrote them.
struct Given<'py> {
    py: Python<'py>,
    positional: Positional<'py>,
    /// Each name borrows the text of Python's own string.
    keywords: Vec<(PyBackedStr, Object<'py>)>,
}

impl<'py> Given<'py> {
    #[inline]
    fn new(args: &Bound<'py, PyTuple>, kwargs: Option<&Bound<'py, PyDict>>) -> PyResult<Self> {
        let mut keywords = Vec::new();
        if let Some(kwargs) = kwargs {
            for (name, value) in kwargs {
                keywords.push((name.extract()?, value));
            }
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
        let mut overloads = Vec::new();
        // The last entry that returns a new tensor. Its variants follow it.
        let mut functional = "";
        for entry in ENTRIES {
            let operator = library::Overload::find(entry.name)?;
            let schema = operator.schema().clone();
            let mut route = Route::Direct;
            if entry.is_out {
                route = Route::Out(library::Overload::find(functional)?);
            } else if !schema.name.ends_with('_') {
                functional = entry.name;
            }
            let overload = Overload::built_in(entry, schema, operator, route);
            overloads.push((overload, entry.is_function, entry.is_method));
            if entry.has_inplace_view {
                overloads.push((inplace_view_of(entry)?, false, true));
            }
        }
        Ok(overloads)
    })
}

/// Returns `t_` for the entry of `t`.
fn inplace_view_of(entry: &Entry) -> minitorch::Result<Overload> {
    let view = library::Overload::find(entry.name)?;
    let name = &view.schema().name;
    let text = entry.schema.replace("(a)", "(a!)");
    let text = text.replacen(&format!("::{name}"), &format!("::{name}_"), 1);
    let schema = FunctionSchema::parse(&text)?;
    Ok(Overload::built_in(entry, schema, view, Route::InPlaceView))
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
    Overload::new(Signature::new(operator.schema().clone()), operator)
}

pub fn add_to(module: &Bound<PyModule>) -> PyResult<()> {
    crate::add_functions!(module, built_in_operators, define, find_overloads);
    crate::add_functions!(module, probes::_read_as, probes::_parse);
    module.add_class::<Function>()?;
    module.add_class::<Overload>()
}
