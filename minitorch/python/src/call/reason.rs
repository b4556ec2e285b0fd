//! Why a call does not fit a signature.
//!
//! Most mismatches are forgotten at once, because a later overload fits, and a message takes longer
//! to write than a small operator takes to run. So a first try is made [`quietly`].

use std::cell::Cell;

use minitorch::ScopeGuard;
use minitorch::library::FunctionSchema;
use pyo3::prelude::*;

use crate::{Object, is_list, type_name};

thread_local! {
    static IS_QUIET: Cell<bool> = const { Cell::new(false) };
}

/// Runs `body`, in which no reason is put in words.
pub fn quietly<T>(body: impl FnOnce() -> T) -> T {
    let was_quiet = IS_QUIET.replace(true);
    let _restore = ScopeGuard::new(|| IS_QUIET.set(was_quiet));
    body()
}

/// What is wrong with a call, for one signature.
pub enum Reason {
    /// Python's rules cannot match this many positional objects and these keywords to the arguments.
    Places { count: usize, keywords: Vec<String> },
    /// The object for argument number `place` cannot be read as that argument's type.
    Type { place: usize, object: Py<PyAny> },
}

impl Reason {
    /// Puts the reason in words. `schema` is that of the signature which refused the call.
    pub fn explain(&self, schema: &FunctionSchema) -> String {
        match self {
            _ if IS_QUIET.get() => String::new(),
            Self::Places { count, keywords } => {
                let keywords: Vec<_> = keywords.iter().map(|name| (name.as_str(), ())).collect();
                match schema.place(&vec![(); *count], &keywords) {
                    Err(error) => first_sentence(&error),
                    Ok(_) => "the arguments do not match".to_owned(),
                }
            }
            Self::Type { place, object } => {
                let declared = &schema.arguments[*place];
                let got = Python::attach(|py| describe(object.bind(py)));
                format!("`{}` is {got}, not `{}`", declared.name, declared.kind.ty)
            }
        }
    }
}

/// Returns what is wrong, without the operator's name in front or the remedy after it.
fn first_sentence(error: &minitorch::Error) -> String {
    let text = error.to_string();
    let Some((_, rest)) = text.split_once(": ") else {
        return text;
    };
    let problem = rest.split_once(".\n").map_or(rest, |(problem, _)| problem);
    problem.to_owned()
}

/// Names an object's type, and for a list those of its items.
fn describe(object: &Object) -> String {
    let name = type_name(object);
    let mut items = Vec::new();
    if is_list(object) {
        let objects: Vec<Object> = object.extract().unwrap_or_default();
        items.extend(objects.iter().map(type_name));
    }
    if items.is_empty() {
        return format!("a `{name}`");
    }
    items.sort();
    items.dedup();
    format!("a `{name}` of {}", items.join(" and "))
}
