//! Checking what the schema of a custom operator promises, and that its kernels keep to it.

use crate::dispatch::{Call, Value};
use crate::schema::{Annotated, Argument, FunctionSchema, Return, Type};
use crate::{Result, Tensor, bail, ensure};

/// Refuses a well-formed schema whose arguments or results our dispatcher could not carry.
pub(super) fn check_supported(schema: &FunctionSchema) -> Result<()> {
    ensure!(
        schema.namespace != "aten",
        Value,
        "the namespace `aten` is the library's own.\nChoose another, as in `mine::{}`.",
        schema.name
    );
    for Argument { name, kind, .. } in &schema.arguments {
        ensure!(
            fits_in_a_value(&kind.ty),
            NotImplemented,
            "`{name}` has the type `{}`.\nExpected a list to hold `Tensor`, `int`, `SymInt` or `bool`.",
            kind.ty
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
            schema.arguments.iter().any(|it| may_alias(&it.kind, kind)),
            Value,
            "a result is marked `({})`, but no argument is.\nMark the argument that it is a view of.",
            alias.set
        );
    }
    Ok(())
}

/// Checks the number of a kernel's results, and that only the marked ones share an input's storage.
pub(super) fn check_outputs(
    schema: &FunctionSchema,
    call: &Call,
    outputs: &[Tensor],
) -> Result<()> {
    ensure!(
        returns_a_list(schema) || outputs.len() == schema.returns.len(),
        Runtime,
        "the {:?} kernel returned {} tensors.\nExpected {}, as in {schema}.",
        call.key,
        outputs.len(),
        schema.returns.len()
    );
    for (output, declared) in outputs.iter().zip(schema.returns.iter().cycle()) {
        if let Some(argument) = undeclared_alias(schema, call.args, output, declared) {
            bail!(
                Runtime,
                "the {:?} kernel returned a tensor that shares the storage of `{}`.\n\
                 Return a copy, or mark both `Tensor(a)` in the schema.",
                call.key,
                argument.name
            );
        }
    }
    Ok(())
}

/// Returns the argument whose memory `output` shares against the schema's promise, if there is one.
///
/// `args` has a value for each of the schema's arguments, and `declared` is the schema's entry for
/// `output`. An argument shares memory with `output` if the storage of any tensor in its value
/// [overlaps](crate::storage::Storage::overlaps) that of `output`. One tensor may be passed as two
/// arguments, so the promise is kept if any one of the sharing arguments `may_alias` the result.
/// Otherwise the answer is the first of them.
fn undeclared_alias<'a>(
    schema: &'a FunctionSchema,
    args: &[Value],
    output: &Tensor,
    declared: &Return,
) -> Option<&'a Argument> {
    // exercise: schemas/aliases
    let shares_storage = |input: &Tensor| input.storage().overlaps(output.storage());
    let mut first = None;
    for (argument, value) in schema.arguments.iter().zip(args) {
        if !value.tensors().iter().any(shares_storage) {
            continue;
        }
        if may_alias(&argument.kind, &declared.kind) {
            return None;
        }
        first = first.or(Some(argument));
    }
    first
    // end exercise
}

/// Returns whether both have a mark, and the marks name the same set.
fn may_alias(a: &Annotated, b: &Annotated) -> bool {
    match (&a.alias, &b.alias) {
        (Some(a), Some(b)) => a.set == b.set,
        _ => false,
    }
}

fn fits_in_a_value(ty: &Type) -> bool {
    match ty {
        Type::Optional(inner) => fits_in_a_value(inner),
        Type::List(item, _) => item.is_integer() || matches!(**item, Type::Tensor | Type::Bool),
        _ => true,
    }
}

fn returns_a_list(schema: &FunctionSchema) -> bool {
    let [only] = schema.returns.as_slice() else {
        return false;
    };
    matches!(&only.kind.ty, Type::List(item, _) if **item == Type::Tensor)
}
