//! An operator's declaration, as the dispatcher keeps it.

use std::fmt;

use crate::schema::cursor::SyntaxError;
use crate::schema::{Argument, BOOTSTRAP, FunctionSchema, Return, Type};
use crate::{Error, ErrorKind, Result};

/// A declaration in PyTorch's syntax, such as `aten::mul.Tensor(Tensor self, Tensor other) -> Tensor`.
///
/// It is a [`FunctionSchema`] with the answers that every call needs worked out in advance.
#[derive(Clone, Debug)]
pub struct Schema {
    parsed: FunctionSchema,
    name: String,
    is_mutating: bool,
    is_in_place: bool,
}

impl Schema {
    /// Reads `namespace::name.overload(arguments) -> results`.
    pub fn new(text: &str) -> Result<Self> {
        let parsed = BOOTSTRAP.parse(text).map_err(SyntaxError::into_error)?;
        Ok(parsed.into())
    }

    /// Returns the full name, such as `aten::mul.Tensor`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the name that a user knows, such as `mul`.
    pub fn short_name(&self) -> &str {
        &self.parsed.name
    }

    /// Returns the arguments, in order.
    pub fn arguments(&self) -> &[Argument] {
        &self.parsed.arguments
    }

    /// Returns the results, in order.
    pub fn returns(&self) -> &[Return] {
        &self.parsed.returns
    }

    /// Returns whether the operator writes to an argument, which the schema marks as `Tensor(a!)`.
    pub fn is_mutating(&self) -> bool {
        self.is_mutating
    }

    /// Returns whether the operator returns a tuple or a list.
    pub fn has_several_results(&self) -> bool {
        match self.returns() {
            [] => false,
            [result] => matches!(result.kind.ty, Type::List(..)),
            _ => true,
        }
    }

    /// Returns whether the operator is like `add_`: named with a final `_`, and writing to its
    /// first argument.
    pub fn is_in_place(&self) -> bool {
        self.is_in_place
    }

    /// Returns the name of each argument that the operator writes to, with its entry of `given`.
    pub fn written_arguments<'a, T>(
        &'a self,
        given: &'a [T],
    ) -> impl Iterator<Item = (&'a str, &'a T)> {
        self.arguments()
            .iter()
            .zip(given)
            .filter(|(argument, _)| argument.kind.is_write())
            .map(|(argument, value)| (argument.name.as_str(), value))
    }
}

impl From<FunctionSchema> for Schema {
    fn from(parsed: FunctionSchema) -> Self {
        let is_written = |argument: &Argument| argument.kind.is_write();
        let writes_to_first = parsed.arguments.first().is_some_and(is_written);
        Self {
            name: parsed.full_name(),
            is_mutating: parsed.arguments.iter().any(is_written),
            is_in_place: writes_to_first && parsed.name.ends_with('_'),
            parsed,
        }
    }
}

impl fmt::Display for Schema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parsed.fmt(f)
    }
}

impl SyntaxError {
    /// Converts to the library's error, which the parser cannot name inside the build script.
    pub(crate) fn into_error(self) -> Error {
        Error::new(ErrorKind::Value, self.0)
    }
}
