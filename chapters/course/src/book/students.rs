//! The book as a class gets it: it opens with the assignment, and has no page for instructors.

use std::collections::BTreeSet;

use anyhow::Result;

use super::includes::resolve;
use crate::course::Tree;

const SUMMARY: &str = "book/src/SUMMARY.md";
const ASSIGNMENT: &str = "assignment.md";

/// The pages that are listed under this heading of the summary are left out.
const INSTRUCTORS_PART: &str = "# For instructors and maintainers";

/// Rewrites the book in `sources`. `assignment` is the Markdown of its new first page.
pub fn for_students(sources: &mut Tree, assignment: &str) -> Result<()> {
    let mut summary = String::new();
    let mut left_out = BTreeSet::new();
    let mut is_instructors = false;
    let mut has_assignment = false;
    for line in sources.text(SUMMARY)?.lines() {
        if line.starts_with('#') {
            is_instructors = line.trim_end() == INSTRUCTORS_PART;
        }
        let target = line
            .split_once("](")
            .and_then(|(_, rest)| rest.split_once(')'));
        if is_instructors {
            left_out.extend(target.and_then(|(target, _)| page_of(SUMMARY, target)));
            continue;
        }
        // A page with no number has to come before the first part and the first list.
        if !has_assignment && !summary.is_empty() && !line.trim().is_empty() {
            summary += &format!("[Your assignment]({ASSIGNMENT})\n\n");
            has_assignment = true;
        }
        summary.extend([line, "\n"]);
    }
    sources.insert(SUMMARY, summary);
    sources.retain(|path| !left_out.contains(path));

    let mut pages = Vec::new();
    for (path, text) in sources.texts() {
        if path.starts_with("book/src/") && path.ends_with(".md") {
            let is_gone = |link: &str| page_of(path, link).is_some_and(|it| left_out.contains(&it));
            pages.push((path.to_owned(), without_links(text, is_gone)));
        }
    }
    for (path, text) in pages {
        sources.insert(&path, text);
    }
    sources.insert(&format!("book/src/{ASSIGNMENT}"), assignment);
    Ok(())
}

/// The source of the page that `target`, a link on `page`, leads to.
fn page_of(page: &str, target: &str) -> Option<String> {
    let file = target.trim().split(['#', ' ']).next()?;
    resolve(page, &file.replace(".html", ".md"))
}

/// `text` with only the words left of each link whose target `is_gone`.
fn without_links(text: &str, is_gone: impl Fn(&str) -> bool) -> String {
    let mut text = text.to_owned();
    // A link to a definition becomes an ordinary one, which the loop below then finds.
    for line in text.clone().lines() {
        let definition = line
            .strip_prefix('[')
            .and_then(|rest| rest.split_once("]: "));
        if let Some((label, target)) = definition.filter(|(_, target)| is_gone(target)) {
            text = text
                .replace(line, "")
                .replace(&format!("][{label}]"), &format!("]({target})"));
            text = text.replace(&format!("[{label}] "), &format!("{label} "));
        }
    }

    let mut kept = String::new();
    let mut rest = text.as_str();
    while let Some((before, after)) = rest.split_once("](") {
        kept += before;
        match (after.split_once(')'), kept.rfind('[')) {
            (Some((target, following)), Some(opening)) if is_gone(target) => {
                kept.remove(opening);
                rest = following;
            }
            _ => {
                kept += "](";
                rest = after;
            }
        }
    }
    kept + rest
}
