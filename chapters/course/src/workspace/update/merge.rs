//! Merging a learner's edits outside the exercises with the course's changes to the same file.

use similar::{DiffableStr, MergeResolution, TextMerge};

use crate::course::{Marker, without_spacing};

/// Opens the comment that holds the lines of a learner's that could not stay.
pub const CONFLICT: &str = "CONFLICT: the course changed these lines too. Yours were:";

/// `text` with each region down to its opening marker, so that no merge can reach into one. It
/// loses any byte order mark and carriage returns.
pub fn skeleton(text: &str) -> String {
    let mut is_inside = false;
    let outside = text.trim_start_matches('\u{feff}').lines().filter(|line| {
        let was_inside = is_inside;
        is_inside = Marker::parse(line).map_or(is_inside, |marker| marker != Marker::End);
        !was_inside
    });
    outside.flat_map(|line| [line, "\n"]).collect()
}

/// A skeleton of `file` with its regions closed again, and empty.
pub fn close_regions(skeleton: &str, file: &str) -> String {
    let close = |line: &str| match Marker::parse(line) {
        Some(Marker::Start(_)) => {
            let indent = &line[..line.len() - line.trim_start().len()];
            format!("{line}\n{indent}{} end exercise\n", Marker::comment(file))
        }
        _ => format!("{line}\n"),
    };
    skeleton.lines().map(close).collect()
}

/// `text` with the line endings and the byte order mark of `model`.
pub fn saved_like(text: &str, model: &str) -> String {
    let mark = if model.starts_with('\u{feff}') {
        "\u{feff}"
    } else {
        ""
    };
    let ending = if model.contains("\r\n") { "\r\n" } else { "\n" };
    mark.to_owned() + &text.replace('\n', ending)
}

/// Merges three skeletons of `file`. Where both sides changed a line, the course's stands and the
/// learner's becomes a comment, so the file is still one that cargo and the runner can read.
pub fn merge(old: &str, yours: &str, new: &str, file: &str) -> String {
    // The merge's own lines, which a lone carriage return ends too.
    let [old_lines, your_lines, new_lines] = [old, yours, new].map(str::tokenize_lines);
    let mut merged = String::new();
    for part in TextMerge::from_lines(old, yours, new).regions() {
        let (yours, new) = (
            &your_lines[part.ours_range()],
            &new_lines[part.theirs_range()],
        );
        merged += &match part.resolution() {
            MergeResolution::Ours => yours.concat(),
            MergeResolution::Conflict => settle(&old_lines[part.base_range()], yours, new, file),
            _ => new.concat(),
        };
    }
    merged
}

fn settle(old: &[&str], yours: &[&str], new: &[&str], file: &str) -> String {
    if without_spacing(&yours.concat()) == without_spacing(&old.concat()) {
        // Only a formatter has been here.
        new.concat()
    } else if let Some(added) = yours.strip_prefix(old) {
        [new, added].concat().concat()
    } else if let Some(added) = yours.strip_suffix(old) {
        [added, new].concat().concat()
    } else {
        let comment = Marker::comment(file);
        let kept: String = yours
            .iter()
            .map(|line| format!("{comment} | {line}"))
            .collect();
        format!("{}{comment} {CONFLICT}\n{kept}", new.concat())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skeleton_has_no_code_of_an_exercise_and_can_be_closed_again() {
        let text = "\u{feff}a\r\n  # exercise: a/b\r\n  code\r\n  # end exercise\r\nb";
        assert_eq!(skeleton(text), "a\n  # exercise: a/b\nb\n");
        let closed = close_regions(&skeleton(text), "f.py");
        assert_eq!(
            saved_like(&closed, text),
            text.replace("  code\r\n", "") + "\r\n"
        );
    }

    #[test]
    fn every_line_of_the_learners_survives() {
        let conflict = format!("B\n// {CONFLICT}\n// | mine\n");
        for (old, yours, new, merged) in [
            (
                "a\nb\nc\n",
                "mine\na\nb\nc\n",
                "a\nb\nC\n",
                "mine\na\nb\nC\n",
            ),
            ("a\n", "a\nmine\n", "a\nnew\n", "a\nnew\nmine\n"),
            ("b\n", "b\nmine\n", "B\n", "B\nmine\n"),
            ("b\n", "mine\nb\n", "B\n", "mine\nB\n"),
            ("f(a, b)\n", "f(\n  a,\n  b,\n)\n", "f(a)\n", "f(a)\n"),
            (
                "a\nb\nc\n",
                "my\rline\na\nb\nc\n",
                "a\nb\nC\n",
                "my\rline\na\nb\nC\n",
            ),
            ("b\n", "mine\n", "B\n", &conflict),
        ] {
            assert_eq!(merge(old, yours, new, "f.rs"), merged);
        }
    }
}
