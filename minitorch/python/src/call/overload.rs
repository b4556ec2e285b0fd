//! One signature, and what it calls.

use minitorch::dispatch::{Outputs, Value};
use minitorch::library::{self, Type};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};
use smallvec::SmallVec;

use super::argument::{Argument, to_python};
use super::signature::{Parsed, Refusal, Signature};
use super::{Given, kernel};
use crate::Object;
use crate::gil::compute;
use crate::number::from_scalar;
use crate::overrides;
use crate::tensor::{only_element, wrap};

pub enum Target {
    Dispatcher(library::Overload),
    /// A function that composes other operators.
    Python(Py<PyAny>),
}

/// One schema of an operator, such as `aten::add.Tensor`.
#[pyclass(module = "minitorch._C", frozen)]
pub struct Overload {
    pub(super) signature: Signature,
    /// What it does.
    #[pyo3(get)]
    doc: String,
    target: Target,
    /// The class of its results, if there are several and they have names.
    named_results: PyOnceLock<Py<PyAny>>,
}

impl Overload {
    pub(super) fn new(signature: Signature, doc: &str, target: Target) -> Self {
        Self {
            signature,
            doc: doc.to_owned(),
            target,
            named_results: PyOnceLock::new(),
        }
    }

    /// Parses the arguments, for a call that has no other overload to try.
    pub(super) fn parse_alone(&self, given: &Given) -> PyResult<Parsed> {
        let schema = &self.signature.schema;
        self.signature
            .parse(given)
            .map_err(|refusal| match refusal {
                Refusal::Raised(exception) => exception,
                Refusal::Mismatch(reason) => PyTypeError::new_err(format!(
                    "{}: {reason}.\nExpected a call that fits {schema}.",
                    schema.name
                )),
            })
    }

    pub(super) fn run<'py>(&self, given: &Given<'py>, parsed: &Parsed) -> PyResult<Object<'py>> {
        let values: SmallVec<[Value; 6]> = parsed.arguments.iter().map(Argument::value).collect();
        let result = match &self.target {
            Target::Dispatcher(operator) => {
                let outputs = compute(given.py, &values, || operator.operator().call(&values))?;
                self.pack(given, outputs)?
            }
            Target::Python(body) => {
                let args = values.iter().map(|&value| to_python(given.py, value));
                let args = PyTuple::new(given.py, args.collect::<PyResult<Vec<_>>>()?)?;
                body.bind(given.py).call1(args)?
            }
        };
        if parsed.requires_grad {
            result.setattr("requires_grad", true)?;
        }
        Ok(result)
    }

    /// Returns `None`, a tensor or a tuple, as the schema says.
    fn pack<'py>(&self, given: &Given<'py>, mut outputs: Outputs) -> PyResult<Object<'py>> {
        let (py, schema) = (given.py, &self.signature.schema);
        match &schema.returns[..] {
            [] => return Ok(py.None().into_bound(py)),
            [only] if only.kind.ty == Type::Tensor && outputs.len() == 1 => {
                return wrap(py, outputs.remove(0));
            }
            [only] if matches!(only.kind.ty, Type::Bool | Type::Int | Type::SymInt) => {
                return from_scalar(py, only_element(py, &outputs[0])?);
            }
            _ => {}
        }
        let items = outputs.into_iter().map(|output| wrap(py, output));
        let items = PyTuple::new(py, items.collect::<PyResult<Vec<_>>>()?)?;
        let names: Option<Vec<_>> = schema.returns.iter().map(|r| r.name.as_deref()).collect();
        let Some(names) = names.filter(|names| names.len() > 1) else {
            return Ok(items.into_any());
        };
        let class = self.named_results.get_or_try_init(py, || {
            let module = py.import("minitorch.return_types")?;
            module
                .call_method1("_class_for", (&schema.name, names))
                .map(Bound::unbind)
        })?;
        class.bind(py).call1(items)
    }
}

#[pymethods]
impl Overload {
    #[pyo3(signature = (*args, **kwargs))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        overrides::dispatch(this, args, kwargs, || {
            let given = Given::new(args, kwargs)?;
            this.get().run(&given, &this.get().parse_alone(&given)?)
        })
    }

    /// The full name, such as `aten::add.Tensor`.
    #[getter]
    pub(super) fn name(&self) -> String {
        self.signature.schema.full_name()
    }

    /// The declaration.
    #[getter]
    fn schema(&self) -> String {
        self.signature.schema.to_string()
    }

    /// For each parameter: its name, type, whether it has a default and whether it is keyword-only.
    /// The type `Operand` is a tensor or a number, and `*int[]` a list that may be spread out.
    #[getter]
    fn parameters(&self) -> Vec<(String, String, bool, bool)> {
        let Signature {
            schema,
            takes_number,
            spread,
            ..
        } = &self.signature;
        let describe = |(place, a): (usize, &library::Argument)| {
            let star = if *spread == Some(place) { "*" } else { "" };
            let ty = if takes_number[place] {
                "Operand".to_owned()
            } else {
                format!("{star}{}", a.kind.ty)
            };
            (a.name.clone(), ty, a.default.is_some(), a.is_keyword_only)
        };
        let requires_grad = ("requires_grad".to_owned(), "bool".to_owned(), true, true);
        let extra = self.signature.is_factory().then_some(requires_grad);
        schema
            .arguments
            .iter()
            .enumerate()
            .map(describe)
            .chain(extra)
            .collect()
    }

    /// Makes `kernel` serve at each of the dispatch `keys`. It gets every argument by position.
    fn register(&self, keys: Vec<String>, kernel: Py<PyAny>) -> PyResult<()> {
        match &self.target {
            Target::Dispatcher(operator) => kernel::register(operator, &keys, kernel),
            Target::Python(_) => Err(PyTypeError::new_err(
                "this overload has no dispatcher entry.",
            )),
        }
    }

    fn __repr__(&self) -> String {
        format!("<Overload {}>", self.signature.schema)
    }
}
