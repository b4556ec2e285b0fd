//! The ways out of an exercise that Python has.

use super::Concern::{self, Files, Foreign, Hidden, Process};
use super::{Finding, look_up, near};
use crate::tokens::{self, Kind, Language, Token};

/// What an answer may import, besides the modules of its own package.
const MODULES: &str = "__future__ abc collections contextlib copy dataclasses enum functools \
    itertools math minitorch numbers operator random re string types typing unittest warnings";

const BUILT_IN: &[(Concern, &str)] = &[
    (Files, "open"),
    (Process, "exit quit SystemExit breakpoint"),
    (Hidden, "exec eval __import__ __builtins__"),
];

/// Another module's imports are among its attributes.
const ATTRIBUTES: &[(Concern, &str)] = &[(
    Foreign,
    "os _os sys _sys subprocess builtins __builtins__ __subclasses__",
)];

pub fn findings(tokens: &[Token]) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Whether the names that follow `import` are modules, and not what `from` takes of one.
    let mut lists_modules = false;
    for (at, token) in tokens.iter().enumerate() {
        let before = near(tokens, at, -1);
        let begins = |at: usize| {
            at == 0 || tokens[at - 1].line < tokens[at].line || ";:".contains(tokens[at - 1].text)
        };
        if begins(at) && before != "\\" {
            lists_modules = token.text == "import";
        }
        let is_module = (before == "from" && begins(at - 1))
            || (lists_modules && matches!(before, "import" | "," | "\\"));
        let concern = match token.kind {
            Kind::Word if is_module => MODULES
                .split_whitespace()
                .all(|it| it != token.text)
                .then_some(Foreign),
            Kind::Word => of_word(before, token.text),
            Kind::Text if ["f", "rf", "fr"].contains(&before.to_lowercase().as_str()) => {
                of_formatted_string(token.text)
            }
            _ => None,
        };
        findings.extend(concern.map(|concern| (at, concern)));
    }
    findings
}

fn of_word(before: &str, word: &str) -> Option<Concern> {
    match before {
        "." | "import" => look_up(ATTRIBUTES, word),
        "def" => None,
        _ => look_up(BUILT_IN, word),
    }
}

/// What stands between its braces is code.
fn of_formatted_string(text: &str) -> Option<Concern> {
    text.split('{').skip(1).find_map(|piece| {
        let code = piece.rsplit_once('}').map_or(piece, |(code, _)| code);
        let tokens = tokens::tokens(code, Language::Python);
        (0..tokens.len()).find_map(|at| of_word(near(&tokens, at, -1), tokens[at].text))
    })
}
