//! A schema, taken apart.

use std::fmt;

use super::literal::Literal;
use super::types::Annotated;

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
    /// Returns the name by which the dispatcher knows the operator, such as `aten::mul.Tensor`.
    pub fn full_name(&self) -> String {
        match &self.overload {
            Some(overload) => format!("{}::{}.{overload}", self.namespace, self.name),
            None => format!("{}::{}", self.namespace, self.name),
        }
    }
}

impl fmt::Display for FunctionSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
