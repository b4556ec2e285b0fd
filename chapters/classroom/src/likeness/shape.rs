//! Reducing one statement to a shape, which holds none of the names that its author could choose.

use std::collections::BTreeSet;

use super::statements::{Statement, end_of_brackets};
use crate::tokens::{Kind, Language, Token};

/// A digest of a statement's shape, or of a link between two statements.
pub type Print = u64;

/// A statement's shape, and the names that were taken out of it.
#[derive(Default)]
pub struct Reading<'a> {
    pub shape: Print,
    pub defined: Vec<&'a str>,
    /// Each once, in order. The result of one of the author's functions has the empty name.
    pub used: Vec<&'a str>,
    /// The arguments of the author's functions.
    pub passed: Vec<&'a str>,
    /// Whether it only gives a variable another name, as `let b = a` does.
    pub is_alias: bool,
}

impl<'a> Reading<'a> {
    pub fn of(statement: &Statement<'a>, own: &BTreeSet<&str>) -> Self {
        let tokens = &statement.tokens[..];
        let is_rust = statement.language == Language::Rust;
        let text = |at: usize| tokens.get(at).map_or("", |it| it.text);
        let mut reading = Self::default();
        let mut is_in_pattern = false;
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            // A call of a helper stands where the copied code had a variable.
            if let Some(length) = own_call(&tokens[at..], own) {
                reading
                    .passed
                    .extend(tokens[at..at + length].iter().map(|it| it.text));
                reading.note_use("");
                at += length;
                continue;
            }
            let is_member = at > 0 && matches!(text(at - 1), "." | "::");
            let is_assigned = !is_rust && text(at + 1) == "=" && text(at + 2) != "=";
            at += 1;
            match (token.kind, token.text) {
                // These can be added or taken away without changing what the code does.
                (_, "(" | ")" | "," | "$" | "mut" | "pub" | "return" | "const" | "move") => {}
                (_, ":") if is_in_pattern && is_rust => {
                    at += tokens[at..].iter().take_while(|it| it.text != "=").count();
                }
                (_, "let" | "for" | "=" | "in") => {
                    is_in_pattern =
                        matches!(token.text, "let" | "for") && statement.language != Language::Cuda;
                    reading.note(token.text);
                }
                (Kind::Text, _) => reading.note("\""),
                (Kind::Number, number) => {
                    reading.note(number.split(['_', 'f', 'i', 'u']).next().unwrap_or(number));
                }
                (Kind::Word, name) if is_member && own.contains(name) => reading.note("field"),
                (Kind::Word, name) if !is_member && !is_keyword(name) => {
                    if is_in_pattern || is_assigned {
                        reading.defined.push(name);
                        reading.note("new");
                    } else {
                        reading.note_use(name);
                    }
                }
                (_, other) => reading.note(other),
            }
        }
        let is_filler = |it: &&Token| matches!(it.text, "let" | "mut" | "(" | ")");
        let core: Vec<_> = tokens.iter().filter(|it| !is_filler(it)).take(4).collect();
        reading.is_alias = matches!(core[..], [_, sign, _] if sign.text == "=")
            && !statement.opens_block
            && (reading.defined.len(), reading.used.len()) == (1, 1);
        reading
    }

    fn note(&mut self, text: &str) {
        for &byte in text.as_bytes() {
            self.shape = mix(self.shape, byte.into());
        }
    }

    fn note_use(&mut self, name: &'a str) {
        // The search is bounded, so that a table of a million names takes no longer than its length.
        let earlier = self
            .used
            .iter()
            .take(64)
            .position(|it| !name.is_empty() && *it == name);
        let slot = earlier.unwrap_or(self.used.len());
        if earlier.is_none() {
            self.used.push(name);
        }
        self.shape = mix(self.shape, 256 + slot as u64);
    }
}

/// The length of the call of one of the `own` functions that `tokens` begins with.
fn own_call(tokens: &[Token], own: &BTreeSet<&str>) -> Option<usize> {
    const MAX_PATH: usize = 16;
    let text = |at: usize| tokens.get(at).map_or("", |it| it.text);
    if own.is_empty() || tokens[0].kind != Kind::Word {
        return None;
    }
    let mut name = 0;
    while name < MAX_PATH && matches!(text(name + 1), "::" | ".") && text(name + 2) != "<" {
        name += 2;
    }
    let is_called = matches!(text(name + 1), "(" | "::");
    (is_called && own.contains(text(name))).then(|| end_of_brackets(tokens))
}

/// Whether `word` shapes code in Rust, C++ or Python. `self` does not: in a helper, it is a name.
fn is_keyword(word: &str) -> bool {
    let is_control = matches!(
        word,
        "if" | "elif" | "else" | "match" | "while" | "loop" | "do"
    );
    let is_jump = matches!(
        word,
        "break" | "continue" | "raise" | "try" | "with" | "unsafe"
    );
    is_control || is_jump || matches!(word, "and" | "or" | "not" | "is" | "as" | "true" | "false")
}

/// Returns a print of `print` followed by `value`.
pub fn mix(print: Print, value: u64) -> Print {
    (print.rotate_left(23) ^ value)
        .wrapping_add(1)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
