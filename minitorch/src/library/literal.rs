//! The default values that a schema can spell.

use super::cursor::Cursor;
use crate::dispatch::Value;
use crate::{DType, MemoryFormat, Result};

/// What follows an argument's `=`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Literal {
    /// `None`.
    None,
    /// `True` or `False`.
    Bool(bool),
    /// `-1`.
    Int(i64),
    /// `1e-05`.
    Float(f64),
    /// `"mean"` or `'mean'`. A backslash has no special meaning.
    Str(String),
    /// `[0, 1]`.
    Ints(Vec<i64>),
    /// `long` or `float`.
    DType(DType),
    /// `contiguous_format`.
    MemoryFormat(MemoryFormat),
}

impl Literal {
    /// Returns the literal as an argument of a call.
    pub fn value(&self) -> Value<'_> {
        match self {
            Self::None => Value::None,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Float(number) => Value::Float(*number),
            Self::Str(text) => Value::Str(text),
            Self::Ints(numbers) => Value::Ints(numbers),
            Self::DType(dtype) => Value::DType(*dtype),
            Self::MemoryFormat(format) => Value::MemoryFormat(*format),
        }
    }
}

/// Reads a literal.
pub(super) fn literal(cursor: &mut Cursor) -> Result<Literal> {
    let start = *cursor;
    if let Some(text) = cursor.quoted('"').or_else(|| cursor.quoted('\'')) {
        return Ok(Literal::Str(text.to_owned()));
    }
    let found = if cursor.eat("[") {
        let list = cursor.take_while(|c| c != ']' && c != ')');
        cursor.expect("]")?;
        let numbers = list
            .split_terminator(',')
            .map(|number| number.trim().parse().ok());
        numbers.collect::<Option<_>>().map(Literal::Ints)
    } else {
        word(cursor.take_while(|c| c.is_ascii_alphanumeric() || "_+-.".contains(c)))
    };
    found.ok_or_else(|| {
        start.expected("a default: None, True, False, a number, quoted text or a list of integers")
    })
}

fn word(word: &str) -> Option<Literal> {
    Some(match word {
        "None" => Literal::None,
        "True" => Literal::Bool(true),
        "False" => Literal::Bool(false),
        "long" => Literal::DType(DType::I64),
        "float" => Literal::DType(DType::F32),
        "contiguous_format" => Literal::MemoryFormat(MemoryFormat::Contiguous),
        // PyTorch's losses number their reductions.
        "Mean" => Literal::Int(1),
        _ if word.contains(['.', 'e']) => Literal::Float(word.parse().ok()?),
        _ => Literal::Int(word.parse().ok()?),
    })
}
