//! A place in the text of a schema. Every method first skips any spaces.

use std::fmt::Display;

use crate::{Error, ErrorKind, Result};

/// The text being read, and how far the reading has got. A copy remembers a place.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text }
    }

    /// Moves past `token` if it comes next, and returns whether it did.
    pub fn eat(&mut self, token: &str) -> bool {
        self.rest
            .trim_start()
            .strip_prefix(token)
            .map(|rest| self.rest = rest)
            .is_some()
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
        let begins = self
            .rest
            .trim_start()
            .starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        begins.then(|| self.take_while(|c| c.is_ascii_alphanumeric() || c == '_'))
    }

    /// Moves past a name, which must come next.
    pub fn name(&mut self) -> Result<&'a str> {
        self.try_name().ok_or_else(|| self.expected("a name"))
    }

    /// Moves past the characters that `wanted` accepts, and returns them.
    pub fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        let rest = self.rest.trim_start();
        let (taken, rest) = rest.split_at(rest.find(|c| !wanted(c)).unwrap_or(rest.len()));
        self.rest = rest;
        taken
    }

    /// Moves past text between two `quote`s, if it comes next, and returns that text.
    pub fn quoted(&mut self, quote: char) -> Option<&'a str> {
        let (inside, rest) = self
            .rest
            .trim_start()
            .strip_prefix(quote)?
            .split_once(quote)?;
        self.rest = rest;
        Some(inside)
    }

    /// Checks that nothing is left.
    pub fn finish(self) -> Result<()> {
        if self.rest.trim().is_empty() {
            Ok(())
        } else {
            Err(self.expected("nothing more"))
        }
    }

    /// Returns an error that shows the text, with a mark under whatever comes next.
    pub fn expected(&self, what: impl Display) -> Error {
        let read = &self.text[..self.text.len() - self.rest.trim_start().len()];
        let indent = " ".repeat(read.chars().count());
        let line = self.text.replace(char::is_whitespace, " ");
        let message = format!("cannot read this schema:\n  {line}\n  {indent}^\nExpected {what}.");
        Error::new(ErrorKind::Value, message)
    }
}
