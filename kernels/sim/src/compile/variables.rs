//! Rewrites the declarations of `__shared__`, `__device__` and `__constant__` variables, so that
//! the simulator learns where each is.

use super::rewrite::Rewriter;
use super::tokens::{closing, outermost};

/// The tokens of a declaration that matter, by index.
#[derive(Default)]
struct Variables {
    names: Vec<usize>,
    commas: Vec<usize>,
    /// Its semicolon or, in a macro that leaves that to its user, its last token.
    end: usize,
}

impl Rewriter<'_> {
    /// Reads a declaration from `start` on. `None` if it declares a function, or has no end.
    fn variables(&self, start: usize) -> Option<Variables> {
        let (mut found, mut name) = (Variables::default(), None);
        let (mut angles, mut in_value) = (0, false);
        for at in outermost(self.tokens, start) {
            found.end = closing(self.tokens, at)?;
            match self.text(at) {
                ";" => break,
                "," if angles == 0 => {
                    found.names.push(name.take()?);
                    found.commas.push(at);
                    in_value = false;
                }
                _ if in_value => {}
                "=" => in_value = true,
                "<" => angles += 1,
                ">" => angles -= 1,
                "operator" => return None,
                "(" if angles == 0 && !is_attribute(self.text(at - 1)) => return None,
                word if self.tokens[at].is_name() && !is_attribute(word) => name = Some(at),
                _ => {}
            }
        }
        found.names.push(name?);
        let end = self.tokens[found.end];
        (end.text == ";" || end.directive.is_some()).then_some(found)
    }

    /// Rewrites the declaration whose `__shared__` is at `at`.
    pub fn shared(&mut self, at: usize, file_scope: bool) {
        let Some(variables) = self.variables(at + 1) else {
            return;
        };
        let tokens = self.first_specifier(at)..variables.end;
        let is_dynamic = tokens.clone().any(|at| self.text(at) == "extern");
        for at in tokens.clone() {
            match self.text(at) {
                "__shared__" | "extern" | "static" | "__device__" => self.replace(at, ""),
                "alignas" => self.replace(at, "__align__"),
                _ => {}
            }
        }
        let (start, end) = (
            self.tokens[tokens.start].start,
            self.tokens[tokens.end].end(),
        );
        if self.text(variables.end) != ";" {
            self.insert(end, ";");
        }
        if is_dynamic {
            self.dynamic_shared(&variables, start, end);
        } else {
            self.static_shared(&variables, start, end);
            self.declare(&variables, file_scope, true);
        }
    }

    /// `extern __shared__ T name[];` becomes a pointer to the runtime's one array.
    fn dynamic_shared(&mut self, variables: &Variables, start: usize, end: usize) {
        self.insert(start, "typedef ");
        for &at in &variables.names {
            let name = self.tokens[at].text;
            let array = format!("SIM_JOIN(sim_type_of_, {name})");
            self.replace(at, &array);
            let memory = "(minitorch_sim::dynamic_shared + minitorch_sim::kGap)";
            self.insert(end, format!(" auto* const {name} = *({array}*){memory};"));
        }
    }

    /// One block runs at a time, so a shared variable can be a static one. Unused arrays on either
    /// side keep an overrun from landing in its neighbour.
    fn static_shared(&mut self, variables: &Variables, start: usize, end: usize) {
        let gap = "static char SIM_UNIQUE[minitorch_sim::kGap] __attribute__((used));";
        self.insert(start, format!("{gap} static __align__(128) "));
        for (&comma, &name) in variables.commas.iter().zip(&variables.names) {
            let one = format!("SIM_JOIN(sim_after_, {})", self.text(name));
            let gap =
                format!("SIM_UNIQUE[minitorch_sim::kGap / sizeof {one} + 1] __attribute__((used))");
            self.replace(comma, &format!(", {one}, {gap},"));
        }
        self.insert(end, gap);
    }

    /// Where the declaration begins that has a specifier at `at`.
    fn first_specifier(&self, mut at: usize) -> usize {
        while at > 0 {
            let open = (at.saturating_sub(16)..at).rfind(|&at| is_attribute(self.text(at)));
            if matches!(
                self.text(at - 1),
                "extern" | "static" | "volatile" | "__device__"
            ) {
                at -= 1;
            } else if let Some(open) =
                open.filter(|open| closing(self.tokens, open + 1) == Some(at - 1))
            {
                at = open;
            } else {
                break;
            }
        }
        at
    }

    /// Rewrites the statement whose `__device__` or `__constant__` is at `at`, if it is a variable's.
    pub fn device_variable(&mut self, statement: usize, at: usize) {
        let Some(variables) = self.variables(at + 1) else {
            return;
        };
        let is_other = |at| matches!(self.text(at), "template" | "extern" | "__shared__");
        if !(statement..variables.end).any(is_other) {
            self.replace(at, "");
            self.declare(&variables, true, false);
        }
    }

    /// Tells the simulator where the variables are, and what they are called.
    fn declare(&mut self, variables: &Variables, file_scope: bool, shared: bool) {
        let call = if file_scope {
            "static minitorch_sim::Declaration SIM_UNIQUE"
        } else {
            "minitorch_sim::declare"
        };
        for &at in &variables.names {
            let name = self.tokens[at].text;
            let arguments = format!("&{name}, sizeof {name}, SIM_TEXT({name}), {shared}");
            self.insert(
                self.tokens[variables.end].end(),
                format!(" {call}({arguments});"),
            );
        }
    }
}

fn is_attribute(word: &str) -> bool {
    matches!(word, "__align__" | "alignas" | "__attribute__")
}
