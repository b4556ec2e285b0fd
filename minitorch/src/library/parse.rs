//! Reading a schema by recursive descent: one function for each rule of the grammar.

use super::bind::convert;
use super::cursor::Cursor;
use super::literal::literal;
use super::types::annotated_type;
use super::{Argument, FunctionSchema, Literal, Return, Type};
use crate::{Result, ensure};

/// It also bounds how deeply a type can nest. PyTorch's longest schema has about 500.
const MAX_BYTES: usize = 4096;

/// Reads all of `text` by one rule.
pub(super) fn whole<T>(text: &str, rule: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
    let bytes = text.len();
    ensure!(
        bytes <= MAX_BYTES,
        Value,
        "the schema has {bytes} bytes.\nExpected at most {MAX_BYTES}."
    );
    let mut cursor = Cursor::new(text);
    let parsed = rule(&mut cursor)?;
    cursor.finish()?;
    Ok(parsed)
}

pub(super) fn schema(cursor: &mut Cursor, text: &str) -> Result<FunctionSchema> {
    let start = *cursor;
    let namespace = cursor.name()?.to_owned();
    if !cursor.eat("::") {
        return Err(start.expected(format!("a namespace first, as in `mine::{namespace}`")));
    }
    let name = cursor.name()?.to_owned();
    let overload = if cursor.eat(".") {
        Some(cursor.name()?.to_owned())
    } else {
        None
    };
    cursor.expect("(")?;
    let arguments = arguments(cursor)?;
    cursor.expect("->")?;
    let returns = returns(cursor)?;
    Ok(FunctionSchema {
        namespace,
        name,
        overload,
        arguments,
        returns,
        text: text.to_owned(),
    })
}

/// Reads what follows the `(` of a schema, up to and including the `)`.
///
/// That is nothing, or items with a `,` between each two. An item is an `argument`, or a `*` that
/// makes all later arguments keyword-only. There is at most one `*`, and an argument must follow
/// it. Errors come from the cursor or from `argument`, and point at the first thing that is wrong.
fn arguments(cursor: &mut Cursor) -> Result<Vec<Argument>> {
    // exercise: schemas/arguments
    let mut arguments = Vec::new();
    let mut is_keyword_only = false;
    while !cursor.eat(")") {
        if !arguments.is_empty() && !cursor.eat(",") {
            return Err(cursor.expected("`,` or `)`"));
        }
        if !is_keyword_only && cursor.eat("*") {
            is_keyword_only = true;
            cursor.expect(",")?;
        }
        arguments.push(argument(cursor, is_keyword_only, &arguments)?);
    }
    Ok(arguments)
    // end exercise
}

/// Reads `Type name` or `Type name=default`, and checks it against the `earlier` arguments.
fn argument(cursor: &mut Cursor, is_keyword_only: bool, earlier: &[Argument]) -> Result<Argument> {
    let kind = annotated_type(cursor)?;
    let at_name = *cursor;
    let name = cursor.name()?.to_owned();
    if earlier.iter().any(|argument| argument.name == name) {
        return Err(at_name.expected(format!("a new name: an earlier argument is `{name}` too")));
    }
    let default = if cursor.eat("=") {
        Some(default(cursor, &kind.ty)?)
    } else {
        None
    };
    if default.is_none() && !is_keyword_only && earlier.iter().any(|a| a.default.is_some()) {
        return Err(cursor.expected(format!(
            "a default for `{name}`, as an earlier argument has one"
        )));
    }
    Ok(Argument {
        name,
        kind,
        default,
        is_keyword_only,
    })
}

fn default(cursor: &mut Cursor, ty: &Type) -> Result<Literal> {
    let start = *cursor;
    let default = literal(cursor)?;
    match convert(default.value(), ty) {
        Some(_) => Ok(default),
        None => Err(start.expected(format!("a default of type `{ty}`"))),
    }
}

/// Reads one result, or any number of them in parentheses.
fn returns(cursor: &mut Cursor) -> Result<Vec<Return>> {
    if !cursor.eat("(") {
        return Ok(vec![result(cursor)?]);
    }
    let mut returns = Vec::new();
    while !cursor.eat(")") {
        if !returns.is_empty() {
            cursor.expect(",")?;
        }
        returns.push(result(cursor)?);
    }
    Ok(returns)
}

fn result(cursor: &mut Cursor) -> Result<Return> {
    let kind = annotated_type(cursor)?;
    Ok(Return {
        name: cursor.try_name().map(str::to_owned),
        kind,
    })
}
