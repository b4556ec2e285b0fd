//! Finding `{{#include}}`s that lead nowhere. mdBook only logs a missing file, and says nothing of
//! a missing anchor.

use crate::course::Tree;

/// A line for each broken include in the book's pages.
pub fn broken(sources: &Tree) -> Vec<String> {
    let pages = sources
        .texts()
        .filter(|(path, _)| path.starts_with("book/src/") && path.ends_with(".md"));
    let mut broken = Vec::new();
    for (page, text) in pages {
        for (line, number) in text.lines().zip(1..) {
            let faults = targets(line).filter_map(|target| fault(sources, page, target));
            broken.extend(faults.map(|fault| format!("{page}:{number}: {fault}")));
        }
    }
    broken
}

/// The `FILE[:ANCHOR]` of each include in `line` that is not escaped.
fn targets(line: &str) -> impl Iterator<Item = &str> {
    line.match_indices("{{")
        .filter(|&(at, _)| !line[..at].ends_with('\\'))
        .filter_map(|(at, _)| {
            let mut words = line[at + 2..].split_once("}}")?.0.split_whitespace();
            matches!(
                words.next()?,
                "#include" | "#rustdoc_include" | "#playground"
            )
            .then(|| words.next())?
        })
}

fn fault(sources: &Tree, page: &str, target: &str) -> Option<String> {
    let (file, selection) = target.split_once(':').unwrap_or((target, ""));
    let Some(text) = resolve(page, file).and_then(|path| sources.text(&path).ok()) else {
        return Some(format!("the course has no text file {file}"));
    };
    let first = selection.split(':').next().unwrap_or_default();
    let found = match first.parse::<usize>() {
        Ok(line) => line <= text.lines().count(),
        Err(_) => {
            let mut anchors = text.split("ANCHOR:").skip(1);
            first.is_empty() || anchors.any(|rest| rest.split_whitespace().next() == Some(first))
        }
    };
    (!found).then(|| format!("{file} has no anchor or line `{first}`"))
}

/// The path of `file` as seen from `page`, unless it is outside the course.
pub(super) fn resolve(page: &str, file: &str) -> Option<String> {
    let mut parts: Vec<&str> = page.split('/').collect();
    parts.pop();
    for part in file.split('/') {
        match part {
            "." => {}
            ".." => parts.truncate(parts.len().checked_sub(1)?),
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn missing_files_anchors_and_lines_are_found() {
        let mut sources = Tree::default();
        sources.insert("book/a.rs", "// ANCHOR: one\n");
        let page = [
            "{{#include ../a.rs}} {{#include ../a.rs:one}} {{#include ../a.rs::1}} \\{{#include no}}",
            "{{ #include b.rs }}",
            "{{#include ../a.rs:on}}",
            "{{#include ../a.rs:2:3}}",
            "{{#include ../../../book/a.rs}}",
        ];
        sources.insert("book/src/page.md", page.join("\n"));
        let broken = broken(&sources);
        let lines: Vec<_> = broken
            .iter()
            .filter_map(|fault| fault.split(':').nth(1))
            .collect();
        assert_eq!(lines, ["2", "3", "4", "5"]);
    }
}
