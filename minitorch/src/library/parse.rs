//! The grammar's rule for a list of arguments. The other rules are in `schema/grammar.rs`.

use super::types::annotated_type;
use crate::schema::cursor::{Cursor, Result, SyntaxError};
use crate::schema::grammar::Parser;
use crate::schema::{Argument, FunctionSchema};

const PARSER: Parser = Parser {
    annotated_type,
    arguments,
};

impl FunctionSchema {
    /// Reads `namespace::name.overload(arguments) -> results`, of at most 4,096 bytes.
    ///
    /// ```
    /// use minitorch::library::{FunctionSchema, Literal, Type};
    ///
    /// let schema = FunctionSchema::parse("mine::scale_(Tensor(a!) x, *, float by=2) -> ()")?;
    /// let [x, by] = &schema.arguments[..] else { unreachable!() };
    /// assert!(x.kind.is_write());
    /// assert!(by.is_keyword_only);
    /// assert_eq!(by.kind.ty, Type::Float);
    /// assert_eq!(by.default, Some(Literal::Int(2)));
    /// # Ok::<(), minitorch::Error>(())
    /// ```
    pub fn parse(text: &str) -> crate::Result<Self> {
        PARSER.parse(text).map_err(SyntaxError::into_error)
    }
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
    PARSER.argument(cursor, is_keyword_only, earlier)
}
