//! The grammar's rule for a type. `schema/types.rs` defines the types, and reads their small parts.

use crate::schema::cursor::{Cursor, Result, SyntaxError};
use crate::schema::grammar::whole;
use crate::schema::types::*;

/// Reads a type, such as `Tensor(a!)[]`, and stops after it.
///
/// First comes a `plain_type`. `Tensor` alone may be followed by `(`, and then `alias` reads the
/// rest of the mark. Last come any number of suffixes, each of which wraps all that stands before
/// it: `?`, or `[` and then what `list_length` reads.
pub(super) fn annotated_type(cursor: &mut Cursor) -> Result<Annotated> {
    // exercise: schemas/types
    let mut ty = plain_type(cursor)?;
    let alias = if ty == Type::Tensor && cursor.eat("(") {
        Some(alias(cursor)?)
    } else {
        None
    };
    loop {
        if cursor.eat("?") {
            ty = Type::Optional(Box::new(ty));
        } else if cursor.eat("[") {
            ty = Type::List(Box::new(ty), list_length(cursor)?);
        } else {
            return Ok(Annotated { ty, alias });
        }
    }
    // end exercise
}

impl Annotated {
    /// Reads a text that is one type.
    pub fn parse(text: &str) -> crate::Result<Self> {
        whole(text, annotated_type).map_err(SyntaxError::into_error)
    }
}
