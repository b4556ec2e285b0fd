//! Writing numbers for people, and keeping students' text from being taken for anything else.

use minitorch_grader::outcome::Timing;

/// Work with more operations than this for each byte is limited by arithmetic.
const INTENSE: f64 = 4.0;

/// Returns `text` without the characters that command a terminal or reverse a line.
pub fn plain(text: &str) -> String {
    let is_harmless = |letter: &char| match letter {
        '\n' | '\t' => true,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => false,
        other => !other.is_control(),
    };
    text.chars().filter(is_harmless).collect()
}

/// Returns `text` as plain text on one line.
pub fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Returns the first line of `text`, as plain text.
pub fn gist(text: &str) -> String {
    one_line(text.trim_start().lines().next().unwrap_or_default())
}

/// Returns `text` as a spreadsheet's cell, with an apostrophe before what would be a formula.
pub(super) fn cell(text: &str) -> String {
    let guard = |piece: &str| match piece.trim_start_matches([' ', '"']).chars().next() {
        Some('=' | '+' | '-' | '@') => format!("'{piece}"),
        _ => piece.to_owned(),
    };
    // Where the decimal sign is a comma, a spreadsheet begins a new cell at each semicolon.
    one_line(text)
        .split(';')
        .map(guard)
        .collect::<Vec<_>>()
        .join(";")
}

/// Returns `text` for an HTML element, or for an attribute in double quotes.
pub(super) fn html(text: &str) -> String {
    let text = plain(text).replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

/// Rounds to the two decimal places that gradebooks keep.
pub(crate) fn round(points: f64) -> f64 {
    // Adding 0 turns -0, which is the sum of nothing, into 0.
    (points * 100.0).round() / 100.0 + 0.0
}

/// Returns `points` with at most two decimal places.
pub fn points(points: f64) -> String {
    round(points).to_string()
}

/// Returns a positive `value` with at least three significant digits.
pub fn figure(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize;
    format!("{value:.decimals$}")
}

/// Returns the student's rate and its unit: arithmetic for a matrix product, and otherwise bytes.
pub fn rate(timing: &Timing) -> (f64, &'static str) {
    let (work, unit) = match timing.flops > INTENSE * timing.bytes {
        true => (timing.flops, "GFLOP/s"),
        false => (timing.bytes, "GB/s"),
    };
    (work / timing.student.seconds / 1e9, unit)
}
