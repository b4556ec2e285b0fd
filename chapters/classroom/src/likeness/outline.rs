//! What is left of code without its names and its order.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;

use super::shape::{Print, Reading, mix};
use super::statements::{Statement, statements};
use crate::tokens::{Kind, Language};

/// The statements of some files.
pub struct Source<'a> {
    files: Vec<(&'a str, Vec<Statement<'a>>)>,
}

/// One statement of an outline.
pub struct Entry<'a> {
    pub path: &'a str,
    pub lines: RangeInclusive<usize>,
    /// Its length in tokens.
    pub length: usize,
    pub shape: Print,
    /// One for each name that it uses.
    pub uses: Vec<Use>,
    /// Whether it only defines variables that nothing needs.
    pub is_dead: bool,
}

/// A name in a statement.
pub struct Use {
    /// The statement's shape, and which of its names this is.
    pub place: Print,
    /// The place, and that of the name's definition. A parameter has none.
    pub link: Option<Print>,
}

impl<'a> Source<'a> {
    /// Reads `files`, given as path and text.
    pub fn new(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> Self {
        let cut = |(path, text)| (path, statements(text, Language::of(path)));
        Self {
            files: files.into_iter().map(cut).collect(),
        }
    }

    /// Returns every name and keyword.
    pub fn words(&self) -> BTreeSet<&'a str> {
        let tokens = self
            .files
            .iter()
            .flat_map(|it| &it.1)
            .flat_map(|it| &it.tokens);
        tokens
            .filter(|it| it.kind == Kind::Word)
            .map(|it| it.text)
            .collect()
    }

    /// Returns the functions and the fields that are declared here, and so could be renamed.
    pub fn declared(&self) -> BTreeSet<&'a str> {
        let mut names = BTreeSet::new();
        for (_, statements) in &self.files {
            names.extend(statements.iter().filter_map(Statement::function));
            for pair in statements.windows(2) {
                if pair[0].opens_block && pair[0].tokens.iter().any(|it| it.text == "struct") {
                    let fields = pair[1].tokens.windows(2).filter(|it| it[1].text == ":");
                    names.extend(fields.map(|it| it[0].text));
                }
            }
        }
        names
    }

    /// Returns the outline. `own` holds the functions and fields whose names the author chose.
    pub fn outline(&self, own: &BTreeSet<&str>) -> Vec<Entry<'a>> {
        self.files
            .iter()
            .flat_map(|(path, statements)| outline(path, statements, own))
            .collect()
    }
}

fn outline<'a>(path: &'a str, statements: &[Statement], own: &BTreeSet<&str>) -> Vec<Entry<'a>> {
    let mut scope = Scope::default();
    let mut entries: Vec<Entry> = Vec::new();
    // For each entry, the earlier ones whose variables it uses.
    let mut all_needs = Vec::new();
    for statement in statements.iter().filter(|it| !it.is_import()) {
        let tokens = &statement.tokens;
        scope.leave(statement.least_depth);
        if statement.function().is_some() {
            for token in tokens {
                scope.define(
                    token.text,
                    statement.depth + usize::from(statement.opens_block),
                    None,
                );
            }
            continue;
        }
        let Reading {
            shape,
            defined,
            used,
            passed,
            is_alias,
        } = Reading::of(statement, own);
        if is_alias {
            scope.define(defined[0], statement.depth, scope.find(used[0]));
            continue;
        }
        let is_head = matches!(tokens[0].text, "for" | "if" | "while");
        if statement.language == Language::Cuda && is_head {
            // The head of a `for` uses the variable that it defines.
            defined
                .iter()
                .for_each(|name| scope.define(name, statement.depth, None));
        }
        let mut uses = Vec::new();
        for (slot, name) in used.iter().enumerate() {
            let place = mix(shape, slot as u64);
            uses.push(Use {
                place,
                link: scope.find(name).map(|it| mix(place, it.place)),
            });
        }
        let needs = used
            .iter()
            .chain(&passed)
            .filter_map(|name| scope.find(name));
        all_needs.push(needs.map(|it| it.entry).collect::<Vec<_>>());

        let depth = statement.depth + usize::from(is_head && statement.opens_block);
        for (slot, name) in defined.iter().enumerate() {
            let definition = Definition {
                entry: entries.len(),
                place: mix(shape, slot as u64),
            };
            scope.define(name, depth, Some(definition));
        }
        let is_dead = !defined.is_empty() && !statement.opens_block && !is_head;
        let lines = tokens[0].line..=tokens[tokens.len() - 1].line;
        entries.push(Entry {
            path,
            lines,
            length: tokens.len(),
            shape,
            uses,
            is_dead,
        });
    }
    // A definition is dead until a live statement after it needs it.
    for (index, needs) in all_needs.into_iter().enumerate().rev() {
        if !entries[index].is_dead {
            needs
                .into_iter()
                .for_each(|need| entries[need].is_dead = false);
        }
    }
    entries
}

/// Where a variable is defined.
#[derive(Clone, Copy)]
struct Definition {
    entry: usize,
    place: Print,
}

/// The variables that can be seen. A parameter has no definition.
#[derive(Default)]
struct Scope<'a> {
    visible: HashMap<&'a str, Option<Definition>>,
    /// Each name as it was defined, with its block's depth and what it hides.
    defined: Vec<(&'a str, usize, Option<Definition>)>,
}

impl<'a> Scope<'a> {
    fn find(&self, name: &str) -> Option<Definition> {
        *self.visible.get(name)?
    }

    fn define(&mut self, name: &'a str, depth: usize, definition: Option<Definition>) {
        let hidden = self.visible.insert(name, definition).flatten();
        self.defined.push((name, depth, hidden));
    }

    /// Forgets the variables of the blocks that are deeper than `depth`.
    fn leave(&mut self, depth: usize) {
        while let Some((name, _, hidden)) = self.defined.pop_if(|it| it.1 > depth) {
            self.visible.insert(name, hidden);
        }
    }
}
