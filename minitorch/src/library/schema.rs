//! A schema, taken apart.

use std::fmt;

use super::{Annotated, Literal, parse};
use crate::Result;
use crate::dispatch::Schema;

/// All that a declaration says: PyTorch's `FunctionSchema`. It prints as it was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FunctionSchema {
    /// The `aten` of `aten::mul.Tensor`.
    pub namespace: String,
    /// Its `mul`.
    pub name: String,
    /// Its `Tensor`.
    pub overload: Option<String>,
    /// The arguments, in order. The `*` is not one of them.
    pub arguments: Vec<Argument>,
    /// The results, in order.
    pub returns: Vec<Return>,
    pub(super) text: String,
}

/// One argument, such as `Scalar alpha=1`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Argument {
    /// The keyword by which a caller may name it.
    pub name: String,
    /// Its type and mark.
    pub kind: Annotated,
    /// Its value if a caller leaves it out.
    pub default: Option<Literal>,
    /// Whether it stands after the `*`, so that a caller must name it.
    pub is_keyword_only: bool,
}

/// One result, such as `Tensor indices`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Return {
    /// Its name, if it has one.
    pub name: Option<String>,
    /// Its type and mark.
    pub kind: Annotated,
}

impl FunctionSchema {
    /// Reads `namespace::name.overload(arguments) -> results`, of at most 4,096 bytes.
    pub fn parse(text: &str) -> Result<Self> {
        parse::whole(text, |cursor| parse::schema(cursor, text))
    }
}

impl fmt::Display for FunctionSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

/// Returns the name of each argument that `schema` marks as written, with its entry of `given`.
///
/// It parses the schema every time, so ask cheaper questions first.
pub(crate) fn written_arguments<'a, T>(
    schema: &Schema,
    given: &'a [T],
) -> Result<Vec<(String, &'a T)>> {
    let declared = FunctionSchema::parse(&schema.to_string())?.arguments;
    let written = declared
        .into_iter()
        .zip(given)
        .filter(|(argument, _)| argument.kind.is_write());
    Ok(written
        .map(|(argument, value)| (argument.name, value))
        .collect())
}
