//! Stand-ins for chapter 6's two rules, with which the build script and the dispatcher read schemas.
//!
//! Like torchgen, they cut the text into pieces and do not read it from left to right. That is
//! enough for schemas in PyTorch's own format, in which no type contains a space outside its mark.

use super::cursor::{Cursor, Result};
use super::function::Argument;
use super::grammar::Parser;
use super::types::{Annotated, Type, alias, list_length, plain_type};

/// The parser that needs no exercise.
pub const BOOTSTRAP: Parser = Parser {
    annotated_type: |cursor| from_the_right(cut(cursor, b" \t\n,)")),
    arguments: between_commas,
};

fn between_commas(cursor: &mut Cursor) -> Result<Vec<Argument>> {
    let mut pieces = vec![cut(cursor, b",)")];
    while cursor.eat(",") {
        pieces.push(cut(cursor, b",)"));
    }
    cursor.expect(")")?;
    if pieces.len() == 1 && pieces[0].rest().is_empty() {
        return Ok(Vec::new());
    }
    let mut first_keyword = pieces.len();
    let before_last = &pieces[..pieces.len() - 1];
    if let Some(star) = before_last.iter().position(|piece| piece.rest() == "*") {
        pieces.remove(star);
        first_keyword = star;
    }
    let mut parsed = Vec::new();
    for (position, mut piece) in pieces.into_iter().enumerate() {
        parsed.push(BOOTSTRAP.argument(&mut piece, position >= first_keyword, &parsed)?);
        piece.finish("`,` or `)`")?;
    }
    Ok(parsed)
}

/// Takes a type apart, beginning with its last suffix.
fn from_the_right(mut piece: Cursor) -> Result<Annotated> {
    let Some(last) = piece.rest().rfind(['?', '[', '(']) else {
        let ty = plain_type(&mut piece)?;
        piece.finish("a space after the type")?;
        return Ok(Annotated { ty, alias: None });
    };
    let mut inner = from_the_right(piece.split_off(last))?;
    let at_suffix = piece;
    match piece.split_off(1).rest() {
        "?" => inner.ty = Type::Optional(inner.ty.into()),
        "[" => inner.ty = Type::List(inner.ty.into(), list_length(&mut piece)?),
        _ if inner.ty == Type::Tensor => inner.alias = Some(alias(&mut piece)?),
        _ => return Err(at_suffix.expected("no mark here: only `Tensor` takes one")),
    }
    piece.finish("a space after the type")?;
    Ok(inner)
}

/// Cuts off the text before the first of `ends` that is outside brackets and quotes.
fn cut<'a>(cursor: &mut Cursor<'a>, ends: &[u8]) -> Cursor<'a> {
    let text = cursor.rest();
    let mut closing = None;
    for (offset, byte) in text.bytes().enumerate() {
        match (closing, byte) {
            (Some(wanted), _) if byte == wanted => closing = None,
            (Some(_), _) => {}
            (None, b'(') => closing = Some(b')'),
            (None, b'[') => closing = Some(b']'),
            (None, b'"' | b'\'') => closing = Some(byte),
            (None, _) if ends.contains(&byte) => return cursor.split_off(offset),
            (None, _) => {}
        }
    }
    cursor.split_off(text.len())
}
