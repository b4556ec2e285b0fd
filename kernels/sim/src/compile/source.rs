//! A kernel's source files, and the C++ that they become.

use std::collections::BTreeMap;

use super::rewrite::rewrite;
use super::tokens::{Token, closing, outermost, tokenize};
use crate::Line;

/// Headers that `cxx/standard.h` stands in for. Those of host code are here so that a file with a
/// `main` compiles; they declare nothing more.
const STANDARD_HEADERS: &str = "assert.h cassert cfloat climits cmath cstddef cstdint cstdio \
    cstdlib cstring float.h limits limits.h math.h stdbool.h stddef.h stdint.h stdio.h stdlib.h \
    string.h type_traits cuda.h cuda_runtime.h cuda_runtime_api.h device_launch_parameters.h \
    math_constants.h vector_types.h algorithm chrono ctime iomanip iostream numeric random string \
    sys/time.h time.h unistd.h utility vector cublas_v2.h";

/// A `.cu` file with the headers that it includes, held in memory as NVRTC takes them.
#[derive(Clone, Debug, Hash)]
pub struct Source {
    /// Each name with its text. The `.cu` file comes first.
    files: Vec<(String, String)>,
    /// Which file a name means in which other, where that is not simply the file of that name.
    links: BTreeMap<(usize, String), usize>,
}

impl Source {
    /// Starts from a `.cu` file. Findings call it `name`.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self {
            files: Vec::new(),
            links: BTreeMap::new(),
        }
        .header(name, text)
    }

    /// Adds the file that `#include "name"` stands for.
    #[must_use]
    pub fn header(mut self, name: impl Into<String>, text: impl Into<String>) -> Self {
        self.files.push((name.into(), text.into()));
        self
    }

    /// The name of the `.cu` file.
    pub fn name(&self) -> &str {
        &self.files[0].0
    }

    pub(super) fn given_name(&self, index: usize) -> &str {
        &self.files[index].0
    }

    pub(super) fn text(&self, index: usize) -> &str {
        self.files[index].1.trim_start_matches('\u{feff}')
    }

    /// Makes `#include "name"` in the file `from` stand for the file `to`.
    pub(super) fn link(&mut self, from: usize, name: String, to: usize) {
        self.links.insert((from, name), to);
    }

    /// Its `__global__` functions.
    pub(super) fn kernels(&self) -> Vec<Declaration> {
        let mut kernels = Vec::new();
        for (_, text) in &self.files {
            let tokens = tokenize(text);
            for global in (0..tokens.len()).filter(|&at| tokens[at].text == "__global__") {
                let is_name = |at: usize| tokens[at].is_name() && !tokens[at].text.ends_with("__");
                let open = (global + 1..tokens.len())
                    .find(|&at| tokens[at].text == "(" && is_name(at - 1));
                kernels.extend(open.and_then(|open| Declaration::parse(text, &tokens, open)));
            }
        }
        kernels
    }

    /// The files to compile, under names of our own, since theirs may be any path at all.
    pub(super) fn rewritten(&self) -> impl Iterator<Item = (String, String)> {
        (0..self.files.len()).map(|index| {
            (
                stand_in(index),
                rewrite(self.text(index), &|name| self.include(index, name)) + "\n",
            )
        })
    }

    fn include(&self, from: usize, name: &str) -> String {
        let linked = self.links.get(&(from, name.to_owned())).copied();
        if let Some(index) = linked.or_else(|| self.files.iter().position(|(file, _)| file == name))
        {
            return format!("#include \"{}\"", stand_in(index));
        }
        match name {
            "cuda_fp16.h" => "#include <fp16.h>".to_owned(),
            "cuda_bf16.h" => "#include <bf16.h>".to_owned(),
            _ if STANDARD_HEADERS
                .split_whitespace()
                .any(|header| header == name) =>
            {
                "#include <standard.h>".to_owned()
            }
            _ => format!(
                "#error \"{name} was not found, or is a header that the simulator does not support\""
            ),
        }
    }

    /// Finds the line that a tool means by text such as `/some/folder/sim_source_0.cu:12:7: ...`.
    pub(super) fn line_named_in(&self, text: &str) -> Option<Line> {
        let (index, rest) = text.split_once("sim_source_")?.1.split_once(".cu:")?;
        let index: usize = index
            .parse()
            .ok()
            .filter(|&index| index < self.files.len())?;
        let text = &self.files[index].1;
        let number: usize = rest
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()?;
        let text = text.lines().nth(number.checked_sub(1)?)?.trim();
        Some(Line {
            file: self.path(index),
            number,
            text: text.chars().take(160).collect(),
        })
    }

    /// Puts the files' own names back into a tool's message.
    pub(super) fn restore_names(&self, message: &str) -> String {
        (0..self.files.len()).fold(message.to_owned(), |message, index| {
            let (stand_in, path) = (stand_in(index), self.path(index));
            message
                .replace(&format!("./{stand_in}"), &path)
                .replace(&stand_in, &path)
        })
    }

    /// What messages call a file. A header's name is its path from the `.cu` file's folder.
    fn path(&self, index: usize) -> String {
        let name = &self.files[index].0;
        if index == 0 || name.starts_with('/') {
            return name.clone();
        }
        let mut parts: Vec<&str> = self.name().split('/').collect();
        parts.pop();
        for part in name.split('/').filter(|&part| part != ".") {
            if part != ".."
                || parts
                    .pop_if(|last| !matches!(*last, "" | "." | ".."))
                    .is_none()
            {
                parts.push(part);
            }
        }
        parts.join("/")
    }
}

pub(super) fn stand_in(index: usize) -> String {
    format!("sim_source_{index}.cu")
}

/// A kernel's head, as written.
pub(super) struct Declaration {
    pub name: String,
    /// With its brackets.
    pub parameter_list: String,
    pub parameter_names: Vec<String>,
}

impl Declaration {
    /// Reads the declaration whose parameter list opens at the token `open`.
    fn parse(text: &str, tokens: &[Token], open: usize) -> Option<Self> {
        let words =
            text[tokens[open].start..tokens[closing(tokens, open)?].end()].split_whitespace();
        let (mut parameter_names, mut name, mut angles) = (Vec::new(), None, 0);
        for token in outermost(tokens, open + 1).map(|at| tokens[at]) {
            match token.text {
                "<" => angles += 1,
                ">" => angles -= 1,
                "," if angles == 0 => parameter_names.extend(name.take()),
                word if token.is_name() => name = Some(word.to_owned()),
                _ => {}
            }
        }
        parameter_names.extend(name);
        let (name, parameter_list) = (
            tokens[open - 1].text.to_owned(),
            words.collect::<Vec<_>>().join(" "),
        );
        Some(Self {
            name,
            parameter_list,
            parameter_names,
        })
    }
}
