//! Cutting Rust, CUDA or Python into words, literals and signs. The code need not compile.

use std::collections::BTreeSet;

/// The language of a source file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    Rust,
    Cuda,
    Python,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    /// A string or a character, with its quotes.
    Text,
    /// One character, or `::`, `..` or `##`.
    Sign,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// From 1.
    pub line: usize,
}

impl Language {
    pub fn of(path: &str) -> Self {
        match path.rsplit('.').next() {
            Some("rs") => Self::Rust,
            Some("py") => Self::Python,
            _ => Self::Cuda,
        }
    }
}

/// Returns the tokens of `code`, without its comments.
pub fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let (mut tokens, mut rest, mut line) = (Vec::new(), code, 1);
    while !rest.is_empty() {
        let (length, kind) = next(rest, language);
        let (text, after) = rest.split_at(length);
        tokens.extend(kind.map(|kind| Token { text, kind, line }));
        line += text.matches('\n').count();
        rest = after;
    }
    tokens
}

/// Returns the names that Rust's items and renaming imports bring in. A function inside another
/// counts too.
pub fn defined_names<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    const ITEMS: [&str; 8] = [
        "const", "enum", "fn", "mod", "static", "struct", "trait", "type",
    ];
    let (mut names, mut is_import) = (BTreeSet::new(), false);
    for window in tokens.windows(3) {
        let [first, second, third] = [0, 1, 2].map(|at| window[at].text);
        is_import = first == "use" || (is_import && first != ";");
        let is_named = ITEMS.contains(&first) || (is_import && first == "as");
        if first == "macro_rules" {
            names.insert(third);
        } else if is_named && window[1].kind == Kind::Word && !matches!(second, "fn" | "mut") {
            names.insert(second);
        }
    }
    names
}

/// The length of what `code` begins with, and its kind unless it is space or a comment.
fn next(code: &str, language: Language) -> (usize, Option<Kind>) {
    let first = code.chars().next().unwrap_or_default();
    if first.is_whitespace() || matches!(first, '\u{feff}' | '\u{200e}' | '\u{200f}') {
        return (first.len_utf8(), None);
    }
    if let Some(length) = comment(code, language) {
        return (length, None);
    }
    if let Some(length) = literal(code, language) {
        return (length, Some(Kind::Text));
    }
    // C++ may write 1'000.
    let has_separators = first.is_ascii_digit() && language == Language::Cuda;
    let is_in_word = |it: char| it.is_alphanumeric() || it == '_' || (has_separators && it == '\'');
    match code.find(|it| !is_in_word(it)).unwrap_or(code.len()) {
        0 if ["::", "..", "##"].iter().any(|sign| code.starts_with(sign)) => (2, Some(Kind::Sign)),
        0 => (first.len_utf8(), Some(Kind::Sign)),
        length if first.is_ascii_digit() => (length, Some(Kind::Number)),
        // The raw name `r#fs` is the name `fs`.
        1 if language == Language::Rust && code.starts_with("r#") => (2, None),
        length => (length, Some(Kind::Word)),
    }
}

fn comment(code: &str, language: Language) -> Option<usize> {
    let opening = if language == Language::Python {
        "#"
    } else {
        "//"
    };
    if code.starts_with(opening) {
        // To the others, a carriage return alone ends a line too.
        let ends = |it| it == '\n' || (it == '\r' && language != Language::Rust);
        return Some(code.find(ends).unwrap_or(code.len()));
    }
    if language == Language::Python || !code.starts_with("/*") {
        return None;
    }
    let (bytes, mut at, mut depth) = (code.as_bytes(), 2, 1);
    while depth > 0 && at < bytes.len() {
        if bytes[at..].starts_with(b"*/") {
            depth -= 1;
            at += 1;
        } else if language == Language::Rust && bytes[at..].starts_with(b"/*") {
            depth += 1;
            at += 1;
        }
        at += 1;
    }
    Some(at)
}

fn literal(code: &str, language: Language) -> Option<usize> {
    let after_any = |prefixes: &[&str]| prefixes.iter().find_map(|it| code.strip_prefix(it));
    let past = |rest: &str, end: &str| {
        rest.find(end)
            .map_or(code.len(), |at| code.len() - rest.len() + at + end.len())
    };
    match language {
        Language::Rust => {
            if let Some(rest) = after_any(&["r", "br", "cr"])
                && let Some(text) = rest.trim_start_matches('#').strip_prefix('"')
            {
                return Some(past(
                    text,
                    &format!("\"{}", &rest[..rest.len() - text.len() - 1]),
                ));
            }
            // Otherwise the quote begins a lifetime.
            let is_character = code.starts_with("'\\") || code.chars().nth(2) == Some('\'');
            quoted(code, "\"", true).or_else(|| quoted(code, "'", false).filter(|_| is_character))
        }
        Language::Cuda => {
            if let Some(rest) = after_any(&["R\"", "LR\"", "uR\"", "UR\"", "u8R\""])
                && let Some((delimiter, text)) = rest.split_once('(')
            {
                return Some(past(text, &format!("){delimiter}\"")));
            }
            quoted(code, "\"", false).or_else(|| quoted(code, "'", false))
        }
        Language::Python => {
            let quotes = ["\"\"\"", "'''", "\"", "'"];
            quotes
                .iter()
                .find_map(|quote| quoted(code, quote, quote.len() == 3))
        }
    }
}

/// The length of the literal that `quote` opens, in which a backslash escapes the next byte.
fn quoted(code: &str, quote: &str, spans_lines: bool) -> Option<usize> {
    let (bytes, mut at) = (code.strip_prefix(quote)?.as_bytes(), 0);
    while at < bytes.len() {
        if bytes[at..].starts_with(quote.as_bytes()) {
            return Some(at + 2 * quote.len());
        } else if bytes[at] == b'\n' && !spans_lines {
            return Some(at + quote.len());
        }
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    Some(code.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(code: &str, language: Language) -> String {
        let words = tokens(code, language)
            .into_iter()
            .filter(|it| it.kind == Kind::Word);
        words.map(|it| it.text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn comments_and_literals_end_where_the_compiler_ends_them() {
        let rust = r##"a /* /* no */ no */ b '"' c r#"no " no\"# d &'e f "no\"" r#g // no"##;
        assert_eq!(words(rust, Language::Rust), "a b c d e f g");
        let cuda = "a /* /* no */ b 1'000 c R\"x(no)\" no)x\" d // no\re";
        assert_eq!(words(cuda, Language::Cuda), "a b c d e");
        assert_eq!(
            words("a '''no ' no''' b // c # no\nd", Language::Python),
            "a b c d"
        );
    }

    #[test]
    fn any_prefix_of_any_code_is_cut_without_a_panic() {
        let code = "é/*é*/'\\é' r#\"é\"# R\"é(é)é\" '''é\\''' 1'é \"\\";
        for language in [Language::Rust, Language::Cuda, Language::Python] {
            for (end, _) in code.char_indices().skip(1) {
                assert_eq!(tokens(&code[..end], language)[0].text, "é");
            }
        }
    }
}
