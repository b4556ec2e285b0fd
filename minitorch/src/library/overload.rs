//! An operator together with its parsed schema.

use std::sync::Arc;

use super::{Annotated, FunctionSchema, Return, Type};
use crate::dispatch::{Call, KeySet, Operator, Outputs, Value};
use crate::{Result, Tensor, bail, dispatcher, ensure};

/// An operator whose calls are checked against its schema: PyTorch's `OpOverload`.
#[derive(Clone)]
pub struct Overload {
    operator: Arc<Operator>,
    schema: Arc<FunctionSchema>,
}

impl Overload {
    /// Declares an operator of your own, as `torch.library.define` does. It has no kernels yet.
    ///
    /// It returns tensors or one list of them, and its lists hold tensors or integers.
    pub fn define(text: &str) -> Result<Self> {
        let schema = FunctionSchema::parse(text)?;
        check_supported(&schema)?;
        Ok(Self {
            operator: dispatcher().define(text)?,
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
        self.operator
            .call(&self.schema.bind(positional, keywords)?.values())
    }
}

fn suggest(name: &str) -> String {
    let short = name
        .rsplit("::")
        .next()
        .and_then(|name| name.split('.').next());
    let operators = dispatcher().operators();
    let alike = operators.iter().map(|operator| operator.schema());
    let alike: Vec<_> = alike
        .filter(|s| Some(s.short_name()) == short)
        .map(|s| s.name())
        .collect();
    match alike.as_slice() {
        [] => "Expected a name from `dispatcher().operators()`; `define` adds one.".to_owned(),
        names => format!("Try {}.", names.join(" or ")),
    }
}

/// Refuses a well-formed schema whose arguments or results our dispatcher could not carry.
fn check_supported(schema: &FunctionSchema) -> Result<()> {
    ensure!(
        schema.namespace != "aten",
        Value,
        "the namespace `aten` is the library's own.\nChoose another, as in `mine::{}`.",
        schema.name
    );
    for argument in &schema.arguments {
        ensure!(
            fits_in_a_value(&argument.kind.ty),
            NotImplemented,
            "`{}` has the type `{}`.\nExpected a list to hold `Tensor`, `int` or `SymInt`.",
            argument.name,
            argument.kind.ty
        );
    }
    for Return { kind, .. } in &schema.returns {
        ensure!(
            kind.ty == Type::Tensor || returns_a_list(schema),
            NotImplemented,
            "a result has the type `{}`.\nExpected tensors, or one `Tensor[]`; a number can be a 0-d tensor.",
            kind.ty
        );
        let Some(alias) = &kind.alias else { continue };
        ensure!(
            schema
                .arguments
                .iter()
                .flat_map(|a| &a.kind.alias)
                .any(|mark| mark.set == alias.set),
            Value,
            "a result is marked `({})`, but no argument is.\nMark the argument that it is a view of.",
            alias.set
        );
    }
    Ok(())
}

fn fits_in_a_value(ty: &Type) -> bool {
    match ty {
        Type::Optional(inner) => fits_in_a_value(inner),
        Type::List(item, _) => matches!(**item, Type::Tensor | Type::Int | Type::SymInt),
        _ => true,
    }
}

fn returns_a_list(schema: &FunctionSchema) -> bool {
    let [only] = schema.returns.as_slice() else {
        return false;
    };
    matches!(&only.kind.ty, Type::List(item, _) if **item == Type::Tensor)
}

fn check_outputs(schema: &FunctionSchema, call: &Call, outputs: &[Tensor]) -> Result<()> {
    ensure!(
        returns_a_list(schema) || outputs.len() == schema.returns.len(),
        Runtime,
        "the {:?} kernel returned {} tensors.\nExpected {}, as in {schema}.",
        call.key,
        outputs.len(),
        schema.returns.len()
    );
    for (output, declared) in outputs.iter().zip(schema.returns.iter().cycle()) {
        let shares = |value: Value| {
            value
                .tensors()
                .iter()
                .any(|x| x.storage().is(output.storage()))
        };
        let sharers = || {
            schema
                .arguments
                .iter()
                .zip(call.args)
                .filter(|(_, value)| shares(**value))
        };
        let Some((first, _)) = sharers().next() else {
            continue;
        };
        // One tensor may be passed as two arguments, so one mark among them is enough.
        let set = |kind: &Annotated| kind.alias.as_ref().map(|alias| alias.set.clone());
        ensure!(
            declared.kind.alias.is_some()
                && sharers().any(|(a, _)| set(&a.kind) == set(&declared.kind)),
            Runtime,
            "the {:?} kernel returned a tensor that shares the storage of `{}`.\n\
             Return a copy, or mark both `Tensor(a)` in the schema.",
            call.key,
            first.name
        );
    }
    Ok(())
}
