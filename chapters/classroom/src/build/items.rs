//! A Rust file as a list of its items, so that one function can be set aside and the rest kept.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::tokens::{Language, Token, tokens};

const NAMED: [&str; 9] = [
    "fn", "struct", "enum", "union", "trait", "type", "const", "static", "mod",
];

/// A function, a type, an import or the like. The members of an `impl` are items of their own.
pub struct Item<'a> {
    /// The same for the course's version of the item and for a student's.
    pub key: String,
    /// In bytes, from its attributes to its end.
    pub span: Range<usize>,
    /// Its words and signs up to its body, which for a function are its signature.
    pub head: Vec<&'a str>,
    /// The head of the `impl` that it is in.
    owner: Option<&'a str>,
}

/// Returns the items of `text`, or none if its brackets do not match.
pub fn items(text: &str) -> Vec<Item<'_>> {
    let mut items = Vec::new();
    if is_balanced(text) {
        collect(text, &tokens(text, Language::Rust), None, &mut items);
    }
    items
}

/// Returns the key of the item that has the line `line`, from 1.
pub fn key_at(text: &str, line: usize) -> Option<String> {
    let start: usize = text
        .split_inclusive('\n')
        .take(line - 1)
        .map(str::len)
        .sum();
    let end = start + text[start..].lines().next()?.len();
    let found = items(text)
        .into_iter()
        .find(|it| it.span.start <= end && start < it.span.end);
    found.map(|item| item.key)
}

/// Returns `theirs` with the items called `keys` as `courses` has them. One that `courses` lacks is
/// removed, and one that `theirs` lacks is added.
pub fn restore(theirs: &str, courses: &str, keys: &BTreeSet<String>) -> String {
    if keys.is_empty() || !is_balanced(theirs) {
        return theirs.to_owned();
    }
    let mut originals = items(courses);
    originals.retain(|item| keys.contains(&item.key));
    let (mut text, mut copied) = (String::new(), 0);
    for item in items(theirs)
        .into_iter()
        .filter(|item| keys.contains(&item.key))
    {
        text += &theirs[copied..item.span.start];
        copied = item.span.end;
        let original = originals.iter().position(|it| it.key == item.key);
        let code = original.map_or("", |at| &courses[originals.remove(at).span]);
        // The compiler's line numbers should stay the student's.
        let lines = |code: &str| code.matches('\n').count();
        text += code;
        text += &"\n".repeat(lines(&theirs[item.span]).saturating_sub(lines(code)));
    }
    text += &theirs[copied..];
    for Item { span, owner, .. } in originals {
        text += &match owner {
            Some(owner) => format!("\n{owner} {{\n    {}\n}}\n", &courses[span]),
            None => format!("\n{}\n", &courses[span]),
        };
    }
    text
}

/// Returns `text` without the items that only the student's own `cargo test` compiles.
pub fn without_unit_tests(text: &str) -> String {
    let is_test = |item: &Item| {
        item.head
            .starts_with(&["#", "[", "cfg", "(", "test", ")", "]"])
    };
    restore(
        text,
        "",
        &items(text)
            .into_iter()
            .filter(is_test)
            .map(|item| item.key)
            .collect(),
    )
}

pub fn is_balanced(code: &str) -> bool {
    let mut open = Vec::new();
    for token in tokens(code, Language::Rust) {
        match token.text {
            "(" => open.push(")"),
            "[" => open.push("]"),
            "{" => open.push("}"),
            ")" | "]" | "}" if open.pop() != Some(token.text) => return false,
            _ => {}
        }
    }
    open.is_empty()
}

fn collect<'a>(
    text: &'a str,
    mut rest: &[Token<'a>],
    owner: Option<&'a str>,
    items: &mut Vec<Item<'a>>,
) {
    let offset = |token: &Token| token.text.as_ptr().addr() - text.as_ptr().addr();
    while !rest.is_empty() {
        let Shape {
            outline,
            body,
            length,
        } = Shape::of(rest);
        let (tokens, after) = rest.split_at(length);
        rest = after;
        let head: Vec<_> = tokens[..body].iter().map(|token| token.text).collect();
        let keyword = outline
            .iter()
            .copied()
            .find(|&at| matches!(tokens[at].text, "impl" | "fn"));
        if let Some(at) = keyword.filter(|&at| tokens[at].text == "impl" && body + 2 <= length) {
            let owner = &text[offset(&tokens[at])..offset(&tokens[body])];
            collect(text, &tokens[body + 1..length - 1], Some(owner), items);
            continue;
        }

        let named = keyword.or(outline
            .into_iter()
            .find(|&at| NAMED.contains(&tokens[at].text)));
        let name = named
            .and_then(|at| tokens.get(at..at + 2))
            .unwrap_or(tokens);
        let mut key: String = owner.unwrap_or_default().split_whitespace().collect();
        key.extend(name.iter().flat_map(|token| [" ", token.text]));
        // Under two `cfg`s, two items may have one name.
        while items.iter().any(|item| item.key == key) {
            key.push('\'');
        }
        let last = &tokens[length - 1];
        let span = offset(&tokens[0])..offset(last) + last.text.len();
        items.push(Item {
            key,
            span,
            head,
            owner,
        });
    }
}

/// The extent of the item that some tokens begin with, by their indices.
struct Shape {
    /// The tokens before its body that are inside no bracket.
    outline: Vec<usize>,
    /// Its first brace, or else its end.
    body: usize,
    length: usize,
}

impl Shape {
    fn of(tokens: &[Token]) -> Self {
        let (mut outline, mut body, mut depth) = (Vec::new(), None, 0);
        let mut length = tokens.len();
        let is_inner_attribute = tokens.len() > 1 && (tokens[0].text, tokens[1].text) == ("#", "!");
        for (at, token) in tokens.iter().enumerate() {
            match token.text {
                "{" if depth == 0 => {
                    body.get_or_insert(at);
                    depth += 1;
                }
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ if depth == 0 && body.is_none() => outline.push(at),
                _ => {}
            }
            let has = |word| outline.iter().any(|&at: &usize| tokens[at].text == word);
            let ends = match token.text {
                _ if depth > 0 => false,
                ";" => true,
                // The braces of an import or of a value are followed by more.
                "}" => has("fn") || has("impl") || !(has("use") || has("const") || has("static")),
                "]" => is_inner_attribute,
                _ => false,
            };
            if ends {
                length = at + 1;
                break;
            }
        }
        Self {
            outline,
            body: body.unwrap_or(length),
            length,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const COURSES: &str = "#![allow(x)]\nuse a::{b, c};\nconst N: T = T { n: 1 };\n\
        impl<T> View<T> {\n    #[inline]\n    pub const fn one(&self) -> [u8; 2] { ours() }\n    \
        fn two(f: impl Fn()) { ours() }\n}\n";

    #[test]
    fn an_item_is_replaced_removed_or_added_and_the_others_stay() {
        let keys: Vec<_> = items(COURSES).into_iter().map(|item| item.key).collect();
        assert_eq!(
            keys[2..],
            [" const N", "impl<T>View<T> fn one", "impl<T>View<T> fn two"]
        );
        assert_eq!(key_at(COURSES, 5).as_ref(), Some(&keys[3]));

        let theirs = "fn helper() {\n}\nimpl<T> View<T> { fn one(x: u8) { mine() } fn three() {} }";
        let keys = [" fn helper", &keys[3], &keys[4]].map(str::to_owned).into();
        let restored = restore(theirs, COURSES, &keys);
        assert!(
            restored.starts_with("\n\nimpl<T> View<T> { #[inline]"),
            "{restored}"
        );
        assert!(
            restored.contains("{ ours() } fn three() {} }\nimpl<T> View<T> "),
            "{restored}"
        );
    }
}
