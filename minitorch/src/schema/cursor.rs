//! A place in the text of a schema. Every method first skips any spaces.

use std::fmt::Display;

/// What is wrong with the text of a schema, as a message for its author.
#[derive(Debug)]
pub struct SyntaxError(pub String);

pub type Result<T, E = SyntaxError> = std::result::Result<T, E>;

/// The text being read, and how far the reading has got. A copy remembers a place.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    text: &'a str,
    /// The part of `text` that is still to be read.
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Moves past `token` if it comes next, and returns whether it did.
    pub fn eat(&mut self, token: &str) -> bool {
        let Some(rest) = self.rest.trim_start().strip_prefix(token) else {
            return false;
        };
        self.rest = rest;
        true
    }

    /// Moves past `token`, which must come next.
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.expected(format_args!("`{token}`")))
        }
    }

    /// Moves past the name that comes next, if one does.
    pub fn try_name(&mut self) -> Option<&'a str> {
        let first = self.rest.trim_start().chars().next()?;
        if !first.is_ascii_alphabetic() && first != '_' {
            return None;
        }
        Some(self.take_while(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    /// Moves past a name, which must come next.
    pub fn name(&mut self) -> Result<&'a str> {
        self.try_name().ok_or_else(|| self.expected("a name"))
    }

    /// Moves past the characters that `wanted` accepts, and returns them.
    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let length = rest.find(|c| !wanted(c)).unwrap_or(rest.len());
        self.rest = &rest[length..];
        &rest[..length]
    }

    /// Moves past text between two `quote`s, if it comes next, and returns that text.
    pub fn quoted(&mut self, quote: char) -> Option<&'a str> {
        let opened = self.rest.trim_start().strip_prefix(quote)?;
        let (inside, rest) = opened.split_once(quote)?;
        self.rest = rest;
        Some(inside)
    }

    /// Returns the text that is still to be read.
    pub fn rest(&self) -> &'a str {
        self.rest.trim()
    }

    /// Moves past the first `length` bytes of [`rest`](Self::rest), and returns a cursor that reads
    /// only those.
    pub fn split_off(&mut self, length: usize) -> Self {
        let (piece, rest) = self.rest.trim_start().split_at(length);
        self.rest = rest;
        Self {
            text: self.text,
            rest: piece,
        }
    }

    /// Checks that nothing is left. Otherwise the error says that `what` was expected.
    pub fn finish(self, what: &str) -> Result<()> {
        if self.rest().is_empty() {
            Ok(())
        } else {
            Err(self.expected(what))
        }
    }

    /// Returns an error that shows the text, with a mark under whatever comes next.
    pub fn expected(&self, what: impl Display) -> SyntaxError {
        let offset = self.rest.trim_start().as_ptr().addr() - self.text.as_ptr().addr();
        let indent = " ".repeat(self.text[..offset].chars().count());
        let line = self.text.replace(char::is_whitespace, " ");
        SyntaxError(format!(
            "cannot read this schema:\n  {line}\n  {indent}^\nExpected {what}."
        ))
    }
}
