//! Showing lines of a student's file, and messages about them.

use std::collections::BTreeSet;

use crate::output::text::html;

const MAX_LINES: usize = 1000;
const MAX_COLUMNS: usize = 300;

/// Returns the lines of `text` whose numbers are `shown`, with those that are `marked` highlighted.
pub fn render(path: &str, text: &str, shown: &BTreeSet<usize>, marked: &BTreeSet<usize>) -> String {
    let lines = (1..)
        .zip(text.lines())
        .filter(|(number, _)| shown.contains(number));
    let lines: Vec<(usize, &str)> = lines.take(MAX_LINES).collect();
    let indent = |line: &str| {
        line.bytes()
            .take_while(|it| matches!(it, b' ' | b'\t'))
            .count()
    };
    let filled = lines.iter().filter(|(_, line)| !line.trim().is_empty());
    let margin = filled.map(|(_, line)| indent(line)).min().unwrap_or(0);

    let mut rows = String::new();
    for (index, &(number, line)) in lines.iter().enumerate() {
        if index > 0 && lines[index - 1].0 + 1 < number {
            rows += "<span>⋮</span>";
        }
        let line = &line[margin.min(indent(line))..];
        let line = match line.char_indices().nth(MAX_COLUMNS) {
            Some((end, _)) => html(&line[..end]) + "…",
            None => html(line),
        };
        let tag = if marked.contains(&number) {
            "mark"
        } else {
            "span"
        };
        rows += &format!("<{tag} data-line=\"{number}\">{line}</{tag}>");
    }
    if shown.len() > MAX_LINES {
        rows += &format!("<span>… and {} more lines</span>", shown.len() - MAX_LINES);
    }
    format!(
        "<div class=\"listing\"><small>{}</small><pre tabindex=\"0\"><code>{rows}</code></pre></div>\n",
        html(path)
    )
}

/// Returns a message of the grader, the compiler or a test, with its lines as they are.
pub fn message(text: &str) -> String {
    if text.trim().is_empty() {
        return String::new();
    }
    format!("<pre class=\"message\">{}</pre>\n", html(text.trim_end()))
}
