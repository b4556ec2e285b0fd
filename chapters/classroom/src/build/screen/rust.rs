//! The ways out of an exercise that Rust has.

use super::Concern::{self, BeforeMain, Environment, Files, Foreign, Hidden, Network, Process};
use super::{Finding, look_up, near};
use crate::tokens::{Language, Token, tokens};

/// Words that mean only one thing.
const ANYWHERE: &[(Concern, &str)] = &[
    (Files, "include_str include_bytes"),
    (Environment, "option_env"),
    (
        Foreign,
        "global_asm naked_asm libc libloading cudarc minitorch_sim",
    ),
    (Foreign, "no_mangle export_name link_name"),
    (BeforeMain, "link_section global_allocator"),
];

/// Modules and macros whose names would also do for a variable.
const IN_A_PATH: &[(Concern, &str)] = &[
    (Process, "process"),
    (Environment, "env"),
    (Files, "fs path include File"),
    (Network, "net"),
    (Foreign, "os asm"),
    (Hidden, "paste"),
];

const IN_AN_ATTRIBUTE: &[(Concern, &str)] = &[(Files, "path"), (Foreign, "link macro_export")];

/// With `has_macros`, the student has written a macro, which can put any word that it is given in
/// any place.
pub fn findings(tokens: &[Token], has_macros: bool) -> Vec<Finding> {
    let imports = inside_imports(tokens);
    let attributes = inside_groups(tokens, |at| tokens[at].text == "#");
    let macros = inside_groups(tokens, |at| {
        let opens = matches!(near(tokens, at, 1), "(" | "[" | "{");
        tokens[at].text == "macro_rules" || (tokens[at].text == "!" && opens)
    });
    let mut findings = Vec::new();
    for (at, Token { text, .. }) in tokens.iter().enumerate() {
        let is_movable = has_macros && macros[at];
        let [before, after] = [-1, 1].map(|step| near(tokens, at, step));
        let is_macro = after == "!" && near(tokens, at, 2) != "=";
        let is_path = before == "::" || after == "::" || is_macro || imports[at];
        let concern = match *text {
            // A function that C may call is no way out; a block of C's functions is.
            "extern" if is_movable || ![after, near(tokens, at, 2)].contains(&"fn") => {
                Some(Foreign)
            }
            // PyO3 runs any Python, and the simulator any C++.
            "run" | "eval" | "import" if near(tokens, at, -2) == "py" => Some(Hidden),
            "Source" if after == "{" => Some(Hidden),
            _ => look_up(ANYWHERE, text)
                .or(look_up(IN_A_PATH, text).filter(|_| is_path || is_movable))
                .or(look_up(IN_AN_ATTRIBUTE, text)
                    .filter(|_| attributes[at] || (is_movable && after == "="))),
        };
        findings.extend(concern.map(|concern| (at, concern)));
    }
    findings
}

/// Whether `text` has a macro that is not, token for token, one of those in `provided`.
pub fn has_new_macro(text: &str, provided: &str) -> bool {
    let provided = macros(provided);
    macros(text).iter().any(|it| !provided.contains(it))
}

fn macros(text: &str) -> Vec<Vec<&str>> {
    let tokens = tokens(text, Language::Rust);
    let starts = (0..tokens.len()).filter(|&at| tokens[at].text == "macro_rules");
    starts
        .map(|at| {
            tokens[at..group_end(&tokens, at)]
                .iter()
                .map(|it| it.text)
                .collect()
        })
        .collect()
}

/// For each token, whether it is part of a `use` declaration.
pub fn inside_imports(tokens: &[Token]) -> Vec<bool> {
    let mut is_inside = false;
    let mark = |token: &Token| {
        is_inside = token.text == "use" || (is_inside && token.text != ";");
        is_inside
    };
    tokens.iter().map(mark).collect()
}

/// For each token, whether it is in the first brackets after one that `begins`.
fn inside_groups(tokens: &[Token], begins: impl Fn(usize) -> bool) -> Vec<bool> {
    let mut marks = vec![false; tokens.len()];
    let mut at = 0;
    while at < tokens.len() {
        let end = if begins(at) {
            group_end(tokens, at)
        } else {
            at
        };
        marks[at..end].fill(true);
        at = end.max(at + 1);
    }
    marks
}

/// The index just past the first group in brackets from `start` on.
fn group_end(tokens: &[Token], start: usize) -> usize {
    let mut depth = 0;
    for (at, token) in tokens.iter().enumerate().skip(start) {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" if depth <= 1 => return at + 1,
            ")" | "]" | "}" => depth -= 1,
            _ => {}
        }
    }
    tokens.len()
}
