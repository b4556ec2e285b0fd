//! Comparing generated C++ with what is expected, whatever its white space.

use exercises::Case;

/// Splits text into words and single punctuation marks.
pub fn tokens(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    for character in text.chars() {
        if character.is_alphanumeric() || character == '_' {
            spaced.push(character);
        } else {
            spaced.extend([' ', character, ' ']);
        }
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Fails at the first line of `expected` that `got` does not have in its place.
#[track_caller]
pub fn require_code(case: &Case, expected: &str, got: &str) {
    let all = tokens(got);
    let mut rest = &all[..];
    for line in expected.lines() {
        match rest.strip_prefix(&tokens(line)[..]) {
            Some(after) => rest = after,
            None => case.fail(
                format!("`{}` as the next line", line.trim()),
                format!("`{}` ... in\n{got}", rest[..rest.len().min(12)].join(" ")),
            ),
        }
    }
    case.require(rest.is_empty(), "nothing more", rest.join(" "));
}
