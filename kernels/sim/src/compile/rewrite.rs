//! Turns the parts of CUDA C++ that no macro can express into plain C++, keeping every line where
//! it was. Working on the text, not on the object file, keeps this the same on every system.

use std::ops::Range;

use super::tokens::{Token, closing, outermost, tokenize};

/// Rewrites one file. `include` maps an included name to the text that replaces the directive.
pub(super) fn rewrite(source: &str, include: &dyn Fn(&str) -> String) -> String {
    let tokens = tokenize(source);
    let mut rewriter = Rewriter {
        source,
        tokens: &tokens,
        edits: Vec::new(),
    };
    // For each open brace, whether it is a namespace's, so that file scope goes on inside it.
    let mut scopes = Vec::new();
    let (mut at, mut statement) = (0, 0);
    while let Some(token) = tokens.get(at) {
        let in_code = token.directive.is_none();
        let file_scope = in_code && scopes.iter().all(|&is_namespace| is_namespace);
        match token.text {
            "{" if in_code => {
                let head = &tokens[statement..at];
                let is_namespace = head.iter().any(|token| token.text == "namespace")
                    || head.last().is_some_and(|token| token.text == "\"C\"");
                let host_end = file_scope
                    .then(|| rewriter.drop_host_code(statement, at))
                    .flatten();
                match host_end {
                    Some(end) => at = end,
                    None => scopes.push(is_namespace),
                }
            }
            "}" if in_code => drop(scopes.pop()),
            "include" if at > 0 && token.directive == Some(tokens[at - 1].start) => {
                rewriter.include(at, include);
            }
            "__shared__" => rewriter.shared(at, file_scope),
            "__device__" | "__constant__" if file_scope => rewriter.device_variable(statement, at),
            "__launch_bounds__" => rewriter.launch_bounds(at),
            "for" | "while" | "goto" => rewriter.count_turns(at),
            "<" if source[token.start..].starts_with("<<<") => {
                rewriter.insert(token.start, " SIM_NESTED_LAUNCH ");
            }
            _ => {}
        }
        at += 1;
        if !in_code && statement + 1 == at || in_code && matches!(token.text, ";" | "{" | "}") {
            statement = at;
        }
    }
    rewriter.finish()
}

pub(super) struct Rewriter<'a> {
    source: &'a str,
    pub tokens: &'a [Token<'a>],
    edits: Vec<(Range<usize>, String)>,
}

impl Rewriter<'_> {
    pub fn insert(&mut self, offset: usize, text: impl Into<String>) {
        self.edits.push((offset..offset, text.into()));
    }

    pub fn replace(&mut self, at: usize, text: &str) {
        self.edits.push((
            self.tokens[at].start..self.tokens[at].end(),
            text.to_owned(),
        ));
    }

    pub fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| token.text)
    }

    fn finish(mut self) -> String {
        self.edits
            .sort_by_key(|(range, _)| (range.start, range.end));
        let (mut result, mut copied) = (String::new(), 0);
        for (range, text) in &self.edits {
            if range.start >= copied {
                result += &self.source[copied..range.start];
                result += text;
                copied = range.end;
            }
        }
        result + &self.source[copied..]
    }

    fn include(&mut self, at: usize, include: &dyn Fn(&str) -> String) {
        let Some(first) = self.tokens.get(at + 1) else {
            return;
        };
        let rest = &self.source[first.start..];
        let name = rest
            .strip_prefix(['<', '"'])
            .and_then(|rest| rest.split_once(['>', '"', '\n']));
        if let Some((name, _)) = name.filter(|(_, after)| after.len() < rest.len() - 2) {
            let end = first.start + name.len() + 1;
            let end = end + usize::from(!self.source[end..].starts_with('\n'));
            self.edits
                .push((self.tokens[at - 1].start..end, include(name)));
        }
    }

    /// Blanks a function that evidently belongs to the host, so that a file with a `main` compiles.
    /// Returns the index of its closing brace.
    fn drop_host_code(&mut self, head: usize, body: usize) -> Option<usize> {
        let end = closing(self.tokens, body)?;
        let head_has = |words: &[&str]| (head..body).any(|at| words.contains(&self.text(at)));
        if !head_has(&["("]) || head_has(&["__global__", "__device__", "struct", "class", "="]) {
            return None;
        }
        let is_host_only = |token: &Token| {
            let api = token
                .text
                .strip_prefix("cuda")
                .or(token.text.strip_prefix("cublas"));
            api.is_some_and(|rest| rest.starts_with(char::is_uppercase))
                || self.source[token.start..].starts_with("<<<")
                || HOST_WORDS.split(' ').any(|word| word == token.text)
        };
        if !self.tokens[head..end].iter().any(is_host_only) {
            return None;
        }
        // Directives stay: an `#if` may open inside the function and close outside it.
        for at in (head..=end).filter(|&at| self.tokens[at].directive.is_none()) {
            self.replace(at, "");
        }
        Some(end)
    }

    fn launch_bounds(&mut self, at: usize) {
        let Some(close) = closing(self.tokens, at + 1) else {
            return;
        };
        let body = outermost(self.tokens, at).find(|&at| matches!(self.text(at), "{" | ";"));
        if let Some(body) = body.filter(|&at| self.text(at) == "{") {
            let bounds = &self.source[self.tokens[at].end()..self.tokens[close].end()];
            let bounds = bounds.replace(['\\', '\n'], " ");
            self.insert(
                self.tokens[body].end(),
                format!("minitorch_sim::launch_bounds{bounds};"),
            );
        }
    }

    /// g++ does not instrument a loop that has no statement in it, so give each such loop a call.
    fn count_turns(&mut self, at: usize) {
        const TURN: &str = "minitorch_sim::turn()";
        if self.text(at) == "goto" {
            return self.insert(self.tokens[at].start, format!("switch ({TURN}) default: "));
        }
        if self.text(at + 1) != "(" {
            return;
        }
        let inside: Vec<usize> = outermost(self.tokens, at + 2).collect();
        if self.text(at) == "while" {
            // A condition that declares or assigns is a statement already.
            let assigns = |&at: &usize| {
                let before = &self.source[..self.tokens[at].start];
                self.text(at) == "="
                    && !before.ends_with(['=', '!', '<', '>'])
                    && self.text(at + 1) != "="
            };
            if !inside.is_empty() && !inside.iter().any(assigns) {
                self.insert(self.tokens[at + 1].end(), format!("{TURN}, "));
            }
        } else if let Some(&last) = inside.last().filter(|&&at| self.text(at) == ";") {
            self.insert(self.tokens[last].end(), TURN);
        }
    }
}

/// Names that only host code uses.
const HOST_WORDS: &str =
    "main malloc calloc rand srand exit fprintf cout cerr vector string chrono torch";
