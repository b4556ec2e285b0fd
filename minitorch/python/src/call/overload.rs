//! One signature, and what it calls.

use minitorch::dispatch::{Outputs, Value};
use minitorch::library::{self, FunctionSchema, Type};
use minitorch::ops::Entry;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyTuple};
use smallvec::SmallVec;

use super::argument::Argument;
use super::out::CallWithOut;
use super::signature::{Parsed, Refusal, Signature};
use super::{Given, inplace_view, kernel};
use crate::gil::compute;
use crate::number::from_scalar;
use crate::tensor::{only_element, wrap};
use crate::{Object, defaults, torch_function};

/// How a call reaches its operator.
pub(super) enum Route {
    Direct,
    /// It is the `out` variant of this operator.
    Out(library::Overload),
    /// The operator makes a view, which then takes the place of `self`.
    InPlaceView,
}

/// One schema of an operator, such as `aten::add.Tensor`.
#[pyclass(module = "minitorch._C", frozen)]
pub struct Overload {
    pub(super) signature: Signature,
    /// What it does.
    #[pyo3(get)]
    doc: String,
    /// Other names for it, without the `_` of an in-place variant.
    #[pyo3(get)]
    aliases: Vec<&'static str>,
    /// Whether it comes with the library's feature `long-tail`.
    #[pyo3(get)]
    is_long_tail: bool,
    operator: library::Overload,
    route: Route,
    /// The class of its results, if there are several and they have names.
    named_results: PyOnceLock<Py<PyAny>>,
}

impl Overload {
    pub(super) fn new(signature: Signature, operator: library::Overload) -> Self {
        Self {
            signature,
            doc: String::new(),
            aliases: Vec::new(),
            is_long_tail: false,
            operator,
            route: Route::Direct,
            named_results: PyOnceLock::new(),
        }
    }

    /// Binds an entry of the operator table. Python's arguments are parsed by `schema`.
    pub(super) fn built_in(
        entry: &Entry,
        schema: FunctionSchema,
        operator: library::Overload,
        route: Route,
    ) -> Self {
        Self {
            doc: entry.doc.to_owned(),
            aliases: entry.aliases.to_vec(),
            is_long_tail: entry.is_long_tail,
            route,
            ..Self::new(Signature::built_in(schema, entry.number), operator)
        }
    }

    /// Returns the arguments that Python passes as `out`: one, a pair, or none.
    pub(super) fn outs(&self) -> &[library::Argument] {
        let arguments = &self.signature.schema.arguments;
        let count = match (&self.route, arguments.last()) {
            (Route::Out(_), _) => self.signature.schema.returns.len(),
            (_, Some(last)) if last.name == "out" && last.is_keyword_only => 1,
            _ => 0,
        };
        &arguments[arguments.len() - count..]
    }

    /// Parses the arguments, for a call that has no other overload to try.
    #[inline]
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
        let changed = self.with_defaults(parsed)?;
        let arguments = changed.as_deref().unwrap_or(&parsed.arguments);
        let values: SmallVec<[Value; 6]> = arguments.iter().map(Argument::value).collect();
        let operator = self.operator.operator();
        let outputs = match &self.route {
            Route::Direct => compute(given.py, &values, || operator.call(&values))?,
            Route::Out(functional) => {
                let call = CallWithOut {
                    operator,
                    functional: functional.operator(),
                    values: &values,
                    count: self.outs().len(),
                };
                // A first try with the wrong sizes would use up random numbers.
                if self.signature.is_factory() {
                    call.run_resized(given.py)?
                } else {
                    call.run(given.py)?
                }
            }
            Route::InPlaceView => inplace_view::run(given.py, operator, &values)?,
        };
        let result = self.pack(given.py, outputs)?;
        if parsed.requires_grad {
            result.setattr("requires_grad", true)?;
        }
        Ok(result)
    }

    /// Returns other arguments if the program has changed the default dtype or device.
    fn with_defaults(&self, parsed: &Parsed) -> PyResult<Option<Vec<Argument>>> {
        let Signature {
            schema,
            is_built_in,
            ..
        } = &self.signature;
        if !defaults::are_changed() || !is_built_in {
            return Ok(None);
        }
        let (operator, count) = match &self.route {
            Route::Direct if !self.operator.operator().schema().is_mutating() => {
                (&self.operator, 0)
            }
            // One that takes a `dtype` gets that of `out`, and its device too.
            Route::Out(functional) if !self.signature.has("dtype") => {
                (functional, self.outs().len())
            }
            _ => return Ok(None),
        };
        let mut arguments = parsed.arguments.to_vec();
        let inputs = arguments.len() - count;
        defaults::apply(operator.operator(), schema, &mut arguments[..inputs])?;
        Ok(Some(arguments))
    }

    /// Turns an operator's outputs into its Python result, as `self.signature.schema.returns` says.
    ///
    /// - With no returns, the result is Python's `None`.
    /// - One return whose `kind.ty` is `Tensor` is the object that [`wrap`] gives for the output.
    /// - One return whose type [`is_number`] arrives as a tensor. The result is [`from_scalar`] of
    ///   its [`only_element`].
    /// - Anything else is a tuple of all the wrapped outputs, however few, passed through
    ///   [`with_names`](Self::with_names).
    fn pack<'py>(&self, py: Python<'py>, outputs: Outputs) -> PyResult<Object<'py>> {
        // exercise: python/results
        let mut outputs = outputs;
        match &self.signature.schema.returns[..] {
            [] => Ok(py.None().into_bound(py)),
            [only] if only.kind.ty == Type::Tensor && outputs.len() == 1 => {
                wrap(py, outputs.remove(0))
            }
            [only] if is_number(&only.kind.ty) => from_scalar(py, only_element(py, &outputs[0])?),
            _ => {
                let mut items = Vec::with_capacity(outputs.len());
                for output in outputs {
                    items.push(wrap(py, output)?);
                }
                self.with_names(PyTuple::new(py, items)?)
            }
        }
        // end exercise
    }

    /// Returns `items` as a named tuple if the schema names several results, and otherwise as it is.
    fn with_names<'py>(&self, items: Bound<'py, PyTuple>) -> PyResult<Object<'py>> {
        let py = items.py();
        let schema = &self.signature.schema;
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

fn is_number(ty: &Type) -> bool {
    ty.is_integer() || matches!(ty, Type::Bool | Type::Float | Type::Scalar)
}

#[pymethods]
impl Overload {
    #[pyo3(signature = (*args, **kwargs))]
    fn __call__<'py>(
        this: &Bound<'py, Self>,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Object<'py>> {
        torch_function::dispatch(this, args, kwargs, || {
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
        let signature = &self.signature;
        let mut parameters = Vec::new();
        for (place, argument) in signature.schema.arguments.iter().enumerate() {
            let ty = if signature.takes_number[place] {
                "Operand".to_owned()
            } else if signature.spread == Some(place) {
                format!("*{}", argument.kind.ty)
            } else {
                argument.kind.ty.to_string()
            };
            let name = argument.name.clone();
            let has_default = argument.default.is_some();
            parameters.push((name, ty, has_default, argument.is_keyword_only));
        }
        if signature.is_factory() {
            parameters.push(("requires_grad".to_owned(), "bool".to_owned(), true, true));
        }
        parameters
    }

    /// Makes `kernel` serve at each of the dispatch `keys`. It gets every argument by position.
    fn register(&self, keys: Vec<String>, kernel: Py<PyAny>) -> PyResult<()> {
        kernel::register(&self.operator, &keys, kernel)
    }

    fn __repr__(&self) -> String {
        format!("<Overload {}>", self.signature.schema)
    }
}
