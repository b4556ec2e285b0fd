//! Weeding out the mutants that do not compile, many at each attempt.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use crate::authoring::scratch;
use crate::authoring::switches::Switches;
use crate::authoring::wrong::Wrong;
use crate::course::{Chapter, Course};
use crate::verdict::{Monitor, cargo};

/// Opens a mutant's code and is followed by its name, so that an error can be traced to it.
const LABEL: &str = "// mutant: ";

/// Drops each of `mutants` that keeps the tests of `chapters`, switched at `root`, from compiling.
pub fn retain(
    mutants: &mut Vec<Wrong>,
    course: &Course,
    chapters: &[&Chapter],
    root: &Path,
    monitor: &Monitor,
) -> Result<()> {
    let Some(last) = chapters.last() else {
        return Ok(());
    };
    for Wrong { mistake, code, .. } in mutants.iter_mut() {
        *code = code.take().map(|code| format!("{LABEL}{mistake}\n{code}"));
    }
    // The compiler stops at its first phase with errors, so it takes several attempts.
    loop {
        let mut switches = Switches::new(course, last, mutants)?;
        scratch::lay_out(&mut switches.tree, root)?;
        // Some modules are compiled only once an answer on disk has declared their operator.
        switches.write(&switches.on_disk(&switches.solved(last)), root)?;
        let errors = cargo::build(root, chapters, switches.has_bindings, monitor)?.errors;
        let Some(first) = errors.first() else {
            return Ok(());
        };
        let blamed: BTreeSet<_> = errors.iter().filter_map(|it| blame(it, root)).collect();
        ensure!(
            !blamed.is_empty(),
            "no mutant explains this error:\n{first}"
        );
        mutants.retain(|it| !blamed.contains(&it.mistake));
    }
}

/// The name of the mutant in whose code `error` lies.
fn blame(error: &str, root: &Path) -> Option<String> {
    let place = cargo::place(error)?;
    let (file, line) = place.rsplit_once(':')?.0.rsplit_once(':')?;
    let text = fs::read_to_string(root.join(file)).ok()?;
    let above: Vec<_> = text.lines().take(line.parse().ok()?).collect();
    let mut in_switch = above
        .iter()
        .rev()
        .take_while(|it| !it.contains("::switches::position"));
    in_switch
        .find_map(|it| it.trim().strip_prefix(LABEL))
        .map(str::to_owned)
}
