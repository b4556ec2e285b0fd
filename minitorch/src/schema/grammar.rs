//! Reading a schema by recursive descent: one function for each rule of the grammar.

use super::cursor::{Cursor, Result, SyntaxError};
use super::function::{Argument, FunctionSchema, Return};
use super::literal::{Literal, literal};
use super::types::{Annotated, Type};

/// It also bounds how deeply a type can nest. PyTorch's longest schema has about 500.
const MAX_BYTES: usize = 4096;

/// The parser, given the two rules that are chapter 6's exercises.
#[derive(Clone, Copy, Debug)]
pub struct Parser {
    /// Reads a type, such as `Tensor(a!)[]`.
    pub annotated_type: fn(&mut Cursor) -> Result<Annotated>,
    /// Reads what follows the `(` of a schema, up to and including the `)`.
    pub arguments: fn(&mut Cursor) -> Result<Vec<Argument>>,
}

impl Parser {
    /// Reads `namespace::name.overload(arguments) -> results`.
    pub fn parse(self, text: &str) -> Result<FunctionSchema> {
        whole(text, |cursor| self.schema(cursor, text))
    }

    fn schema(self, cursor: &mut Cursor, text: &str) -> Result<FunctionSchema> {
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
        let arguments = (self.arguments)(cursor)?;
        cursor.expect("->")?;
        let returns = self.returns(cursor)?;
        Ok(FunctionSchema {
            namespace,
            name,
            overload,
            arguments,
            returns,
            text: text.to_owned(),
        })
    }

    /// Reads `Type name` or `Type name=default`, and checks it against the `earlier` arguments.
    pub fn argument(
        self,
        cursor: &mut Cursor,
        is_keyword_only: bool,
        earlier: &[Argument],
    ) -> Result<Argument> {
        let kind = (self.annotated_type)(cursor)?;
        let at_name = *cursor;
        let name = cursor.name()?.to_owned();
        if earlier.iter().any(|argument| argument.name == name) {
            let wanted = format!("a new name: an earlier argument is `{name}` too");
            return Err(at_name.expected(wanted));
        }
        let default = if cursor.eat("=") {
            Some(default(cursor, &kind.ty)?)
        } else {
            None
        };
        let follows_a_default = earlier.iter().any(|argument| argument.default.is_some());
        if follows_a_default && default.is_none() && !is_keyword_only {
            let wanted = format!("a default for `{name}`, as an earlier argument has one");
            return Err(cursor.expected(wanted));
        }
        Ok(Argument {
            name,
            kind,
            default,
            is_keyword_only,
        })
    }

    /// Reads one result, or any number of them in parentheses.
    fn returns(self, cursor: &mut Cursor) -> Result<Vec<Return>> {
        if !cursor.eat("(") {
            return Ok(vec![self.result(cursor)?]);
        }
        let mut returns = Vec::new();
        while !cursor.eat(")") {
            if !returns.is_empty() {
                cursor.expect(",")?;
            }
            returns.push(self.result(cursor)?);
        }
        Ok(returns)
    }

    fn result(self, cursor: &mut Cursor) -> Result<Return> {
        let kind = (self.annotated_type)(cursor)?;
        let name = cursor.try_name().map(str::to_owned);
        Ok(Return { name, kind })
    }
}

fn default(cursor: &mut Cursor, ty: &Type) -> Result<Literal> {
    let start = *cursor;
    let default = literal(cursor)?;
    if !default.fits(ty) {
        return Err(start.expected(format!("a default of type `{ty}`")));
    }
    Ok(default)
}

/// Reads all of `text` by one rule.
pub fn whole<T>(text: &str, rule: impl FnOnce(&mut Cursor) -> Result<T>) -> Result<T> {
    let bytes = text.len();
    if bytes > MAX_BYTES {
        let message = format!("the schema has {bytes} bytes.\nExpected at most {MAX_BYTES}.");
        return Err(SyntaxError(message));
    }
    let mut cursor = Cursor::new(text);
    let parsed = rule(&mut cursor)?;
    cursor.finish("nothing more")?;
    Ok(parsed)
}
