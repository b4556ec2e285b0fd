//! The default values that a schema can spell.

use super::cursor::{Cursor, Result};
use super::types::Type;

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
    /// The name of a dtype or of a memory format.
    Constant(Constant),
}

/// A dtype or a memory format that can be a default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Constant {
    /// `long`, the dtype `int64`.
    Long,
    /// `float`, the dtype `float32`.
    Float,
    /// `contiguous_format`.
    ContiguousFormat,
}

impl Literal {
    /// Returns whether the literal can be the default of an argument of type `ty`.
    pub(super) fn fits(&self, ty: &Type) -> bool {
        match (self, ty) {
            (Self::None, Type::Optional(_)) => true,
            (_, Type::Optional(inner)) => self.fits(inner),
            (Self::Int(_), Type::List(item, Some(_))) => item.is_integer(),
            (Self::Ints(_), Type::List(item, _)) => item.is_integer(),
            (Self::Int(_), Type::Int | Type::SymInt | Type::Float | Type::Scalar)
            | (Self::Float(_), Type::Float | Type::Scalar)
            | (Self::Bool(_), Type::Bool | Type::Scalar)
            | (Self::Str(_), Type::Str)
            | (Self::Constant(Constant::Long | Constant::Float), Type::DType)
            | (Self::Constant(Constant::ContiguousFormat), Type::MemoryFormat) => true,
            _ => false,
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
        integers(list)
    } else {
        word(cursor.take_while(|c| c.is_ascii_alphanumeric() || "_+-.".contains(c)))
    };
    found.ok_or_else(|| {
        start.expected("a default: None, True, False, a number, quoted text or a list of integers")
    })
}

fn integers(list: &str) -> Option<Literal> {
    let mut numbers = Vec::new();
    for number in list.split_terminator(',') {
        numbers.push(number.trim().parse().ok()?);
    }
    Some(Literal::Ints(numbers))
}

fn word(word: &str) -> Option<Literal> {
    Some(match word {
        "None" => Literal::None,
        "True" => Literal::Bool(true),
        "False" => Literal::Bool(false),
        "long" => Literal::Constant(Constant::Long),
        "float" => Literal::Constant(Constant::Float),
        "contiguous_format" => Literal::Constant(Constant::ContiguousFormat),
        // PyTorch's losses number their reductions.
        "Mean" => Literal::Int(1),
        _ if word.contains(['.', 'e']) => Literal::Float(word.parse().ok()?),
        _ => Literal::Int(word.parse().ok()?),
    })
}
