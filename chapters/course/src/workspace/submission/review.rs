//! Looking over what was packed, for what would cost the learner marks.

use std::path::Path;

use super::gather::Gathered;
use crate::course::{Region, paths};
use crate::submission::Files;
use crate::workspace::edit::{is_data, marked};
use crate::workspace::edition::HandedOut;

/// How many lost sources are spelled out. The list of all that was left out has the rest.
const NAMED: usize = 10;

/// Says which of the learner's code is not in the zip.
pub fn gaps(gathered: &Gathered, starter: &HandedOut, root: &Path) -> Vec<String> {
    let lost: Vec<_> = gathered.left_out.iter().filter(|it| it.is_source).collect();
    let mut gaps: Vec<_> = lost
        .iter()
        .take(NAMED)
        .map(|it| format!("It lacks {it}."))
        .collect();
    if lost.len() > NAMED {
        gaps.push(format!(
            "It lacks {} more sources. If they are another project's, add its folder to .gitignore.",
            lost.len() - NAMED
        ));
    }
    for (file, text) in &starter.files {
        let is_named = lost.iter().any(|it| Path::new(file).starts_with(&it.path));
        if is_named || gathered.files.contains_key(file) || !paths::is_code(file) {
            continue;
        }
        let Some(id) = marked(text).next() else {
            continue;
        };
        // Bringing back a file that is there would overwrite the answer in it.
        gaps.push(if root.join(file).exists() {
            format!(
                "{file}, which holds {id}, is in a folder that was taken for a tool's. Delete the \
                 pyvenv.cfg or CACHEDIR.TAG there."
            )
        } else {
            format!(
                "{file}, which holds {id}, is missing. Bring it back with `git restore {file}`, \
                 or start it afresh with `minitorch reset {id}`."
            )
        });
    }
    gaps
}

/// Says which packed files cannot be built or graded as they are.
pub fn flaws(files: &Files, starter: &HandedOut) -> Vec<String> {
    let mut flaws = Vec::new();
    for (file, bytes) in files {
        let given = starter.files.get(file);
        // UTF-16 without a byte order mark is valid UTF-8, with a zero in every other byte.
        let Some(text) = str::from_utf8(bytes).ok().filter(|text| !is_data(text)) else {
            if paths::is_code(file) || given.is_some() {
                flaws.push(format!(
                    "{file} is not UTF-8. Save it as UTF-8 in your editor."
                ));
            }
            continue;
        };
        if let Some(line) = conflict(text) {
            flaws.push(format!(
                "{file}:{line} has a merge conflict. Keep one side, and delete the conflict markers."
            ));
        } else if let Some(given) = given.filter(|_| paths::is_code(file)) {
            let broken = marked(given).find_map(|id| Region::find(text, file, id).err());
            flaws.extend(broken.map(|error| error.to_string()));
        }
    }
    flaws
}

/// The line of the first conflict marker. A row of `=` is not counted: it also underlines headings.
fn conflict(text: &str) -> Option<usize> {
    let is_marker = |line: &str| {
        let first_word = line.split(' ').next();
        matches!(first_word, Some("<<<<<<<" | ">>>>>>>"))
    };
    text.trim_start_matches('\u{feff}')
        .lines()
        .position(is_marker)
        .map(|index| index + 1)
}
