//! An operator together with its parsed schema.

use std::sync::Arc;

use super::promises::{check_outputs, check_supported};
use crate::dispatch::{Call, KeySet, Operator, Outputs, Value};
use crate::schema::FunctionSchema;
use crate::{Result, bail, dispatcher};

/// An operator whose calls are checked against its schema: PyTorch's `OpOverload`.
///
/// ```
/// use minitorch::dispatch::Key;
/// use minitorch::library::Overload;
/// use minitorch::Tensor;
///
/// let row = Overload::define("mine::row(Tensor(a) x, *, int index=0) -> Tensor(a)")?;
/// row.register(Key::Cpu, |call| {
///     let x: &Tensor = call.arg(0)?;
///     let index: i64 = call.arg(1)?;
///     Ok(vec![x.select(0, index)?].into())
/// })?;
///
/// let x = Tensor::from_slice(&[1_i64, 2, 3, 4], &[2, 2])?;
/// let outputs = row.call(&[(&x).into()], &[("index", 1.into())])?;
/// assert_eq!(outputs[0].to_vec::<i64>()?, [3, 4]);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Overload {
    operator: Arc<Operator>,
    schema: Arc<FunctionSchema>,
}

impl Overload {
    /// Declares an operator of your own, as `torch.library.define` does. It has no kernels yet.
    ///
    /// It returns tensors or one list of them, and its lists hold tensors, integers or booleans.
    pub fn define(text: &str) -> Result<Self> {
        let schema = FunctionSchema::parse(text)?;
        check_supported(&schema)?;
        Ok(Self {
            operator: dispatcher().define_parsed(schema.clone().into())?,
            schema: Arc::new(schema),
        })
    }

    /// Returns the operator with a full name, such as `aten::mul.Tensor`.
    pub fn find(name: &str) -> Result<Self> {
        let Some(operator) = dispatcher().find(name) else {
            bail!(Value, "no operator is named {name:?}.\n{}", suggest(name));
        };
        let schema = Arc::new(FunctionSchema::parse(&operator.schema().to_string())?);
        Ok(Self { operator, schema })
    }

    /// Returns the declaration.
    pub fn schema(&self) -> &FunctionSchema {
        &self.schema
    }

    /// Returns the dispatcher's entry, which is what `register_derivative` takes.
    pub fn operator(&self) -> &Operator {
        &self.operator
    }

    /// Makes `kernel` serve at each of `keys`, as `torch.library.impl` does. One at
    /// [`Key::Meta`](crate::dispatch::Key::Meta) serves fake tensors too.
    ///
    /// Results that break the schema's promises are an error.
    pub fn register(
        &self,
        keys: impl Into<KeySet>,
        kernel: impl Fn(&Call) -> Result<Outputs> + Send + Sync + 'static,
    ) -> Result<()> {
        let schema = self.schema.clone();
        self.operator.register(keys, move |call| {
            let outputs = kernel(call)?;
            check_outputs(&schema, call, &outputs)?;
            Ok(outputs)
        })
    }

    /// [Binds](FunctionSchema::bind) the arguments, and calls the operator.
    pub fn call(&self, positional: &[Value], keywords: &[(&str, Value)]) -> Result<Outputs> {
        let bound = self.schema.bind(positional, keywords)?;
        self.operator.call(&bound.values())
    }
}

/// Returns advice for a caller who asked for an operator that does not exist.
fn suggest(name: &str) -> String {
    let unqualified = name.rsplit("::").next().unwrap_or(name);
    let short_name = unqualified.split('.').next().unwrap_or(name);
    let mut alike = Vec::new();
    for operator in dispatcher().operators() {
        if operator.schema().short_name() == short_name {
            alike.push(operator.schema().name().to_owned());
        }
    }
    if alike.is_empty() {
        return "Expected a name from `dispatcher().operators()`; `define` adds one.".to_owned();
    }
    format!("Try {}.", alike.join(" or "))
}
