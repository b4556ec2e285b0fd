//! Proving that a learner's workspace, as it really is, compiles without a warning.

use std::path::Path;

use anyhow::Result;

use super::findings::Findings;
use super::{lint, scratch};
use crate::course::{Chapter, Course, Tree};
use crate::verdict::cargo;
use crate::workspace::handout;

/// Takes a workspace in `root` through `chapters`, each as handed out and then solved.
pub fn prove(
    course: &Course,
    chapters: &[&Chapter],
    root: &Path,
    findings: &Findings,
) -> Result<()> {
    let compile = |tree: &Tree, tests: &[&Chapter], when: &str| {
        tree.mirror(root)?;
        // A plain `cargo test` also builds the targets that belong to no chapter.
        let mut other = Vec::new();
        for (target, features) in lint::test_targets(course)? {
            let comes_with = |it: &&Chapter| features == [format!("minitorch/{}", it.id)];
            if !target.starts_with("ch") && tests.iter().any(comes_with) {
                other.push(target);
            }
        }
        let build = cargo::check(root, tests, &other, findings.monitor)?;
        // Cargo notes that `--examples` matches nothing at a stage that has none.
        let warnings = build
            .warnings
            .iter()
            .filter(|it| !it.contains("target filter `examples`"));
        build
            .errors
            .iter()
            .take(3)
            .chain(warnings)
            .for_each(|it| findings.compiler_says(when, it));
        anyhow::Ok(())
    };

    let mut tree = handout::starter(course)?;
    // Only macros and build scripts run here, and optimising them takes longer than it saves.
    scratch::edit_manifest(&mut tree, "Cargo.toml", |manifest| {
        manifest["profile"]["dev"]["package"]["*"]["opt-level"] = toml_edit::value(0);
    })?;
    scratch::lay_out(&mut tree, root)?;
    for &chapter in chapters {
        let own = &[chapter];
        handout::solve(&mut tree, course.before(chapter))?;
        handout::open(&mut tree, chapter)?;
        compile(
            &tree,
            own,
            &format!("with {} as handed out", chapter.folder()),
        )?;
        handout::solve(&mut tree, [chapter])?;
        compile(&tree, own, &format!("with {} solved", chapter.folder()))?;
    }

    // Features only add, so a test that compiles in its own chapter and here does so in between.
    let Some(last) = chapters.last() else {
        return Ok(());
    };
    let unlocked = &course.chapters[..=course.before(last).len()];
    let mut optional = unlocked
        .iter()
        .flat_map(|it| &it.exercises)
        .filter(|it| it.optional);
    optional.try_for_each(|it| handout::put(&mut tree, it, &it.starter))?;
    compile(&tree, chapters, "with the optional exercises as handed out")
}
