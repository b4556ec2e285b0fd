//! Cuts C++ into just enough tokens to rewrite it: comments go, and literals stay whole.

/// A word, a literal or one character of punctuation.
#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
    /// The offset of the `#` of the preprocessor directive that it is part of.
    pub directive: Option<usize>,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    pub fn is_name(&self) -> bool {
        self.text
            .starts_with(|c: char| c == '_' || c.is_alphabetic())
    }
}

pub(super) fn tokenize(source: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut start, mut directive) = (0, None);
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        if let Some(length) = blank_length(rest, first) {
            directive = directive.filter(|_| first != '\n');
            start += length;
            continue;
        }
        if first == '#' {
            directive.get_or_insert(start);
        }
        let text = &rest[..token_length(rest, first)];
        tokens.push(Token {
            text,
            start,
            directive,
        });
        start += text.len();
    }
    tokens
}

/// The length of the white space, comment or line continuation that `rest` begins with.
fn blank_length(rest: &str, first: char) -> Option<usize> {
    if rest.starts_with("//") {
        Some(rest.find('\n').unwrap_or(rest.len()))
    } else if let Some(comment) = rest.strip_prefix("/*") {
        Some(comment.find("*/").map_or(rest.len(), |end| end + 4))
    } else if let Some(continuation) = ["\\\n", "\\\r\n"].iter().find(|&it| rest.starts_with(it)) {
        Some(continuation.len())
    } else {
        first.is_whitespace().then_some(first.len_utf8())
    }
}

fn token_length(rest: &str, first: char) -> usize {
    let in_word = |c: char| c == '_' || c.is_alphanumeric();
    let end = if first == '"' || first == '\'' {
        let mut escaped = true;
        let closing = rest.find(|c| {
            let closes = !escaped && (c == first || c == '\n');
            escaped = !escaped && c == '\\';
            closes
        });
        closing.map(|at| at + usize::from(rest[at..].starts_with(first)))
    } else if first.is_ascii_digit() {
        rest.find(|c| !in_word(c) && c != '\'' && c != '.')
    } else if in_word(first) {
        rest.find(|c| !in_word(c))
    } else {
        Some(first.len_utf8())
    };
    end.unwrap_or(rest.len())
}

/// The index of the bracket that closes the one at `open`.
pub(super) fn closing(tokens: &[Token], open: usize) -> Option<usize> {
    let mut depth = 0;
    (open..tokens.len()).find(|&at| {
        depth += nesting(&tokens[at]);
        depth <= 0
    })
}

/// The indices from `start` on that no bracket opened since then encloses, brackets that open
/// included. Ends with the enclosing bracket, and stays within a directive or out of all.
pub(super) fn outermost(tokens: &[Token], start: usize) -> impl Iterator<Item = usize> {
    let directive = tokens.get(start).and_then(|token| token.directive);
    let mut depth = 0;
    (start..tokens.len())
        .take_while(move |&at| directive.is_none() || tokens[at].directive == directive)
        .filter(move |&at| tokens[at].directive == directive)
        .map_while(move |at| {
            let outside = depth == 0;
            depth += nesting(&tokens[at]);
            (depth >= 0).then_some(outside.then_some(at))
        })
        .flatten()
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}
