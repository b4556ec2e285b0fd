//! Turning the finished course into the files that a learner is given.

use std::collections::BTreeSet;

use anyhow::{Context, Result};
use serde::Deserialize;
use toml_edit::{Array, DocumentMut, Item, value};

use super::stage;
use crate::course::{Chapter, Course, Depth, Exercise, Tree};

/// The course at its first chapter, with every exercise unsolved.
pub fn starter(course: &Course) -> Result<Tree> {
    let mut tree = course.sources.clone();
    tree.retain(is_handed_out);
    for (_, exercise) in course.exercises() {
        put(&mut tree, exercise, &exercise.starter)?;
    }
    open(&mut tree, &course.chapters[0])?;
    tree.insert(
        "Cargo.toml",
        root_manifest(&tree).context("the course's Cargo.toml")?,
    );
    tree.insert(
        stage::MANIFEST,
        without_doc_tests(tree.text(stage::MANIFEST)?)?,
    );
    tree.insert("README.md", include_str!("readme.md"));
    tree.insert(
        ".gitignore",
        "/target/\n/submission.zip\n/.minitorch/local/\n.minitorch-draft\n/.venv/\n__pycache__/\n",
    );
    // That file holds every other, so each search would find it.
    tree.insert(".gitattributes", "/.minitorch/handed-out.json -diff\n");
    tree.insert(".ignore", "/.minitorch/\n");
    for (path, text) in course.class.iter().flat_map(|class| &class.files) {
        tree.insert(path, text.as_str());
    }
    Ok(tree)
}

/// Fills in the solutions of `chapters`.
pub fn solve<'a>(tree: &mut Tree, chapters: impl IntoIterator<Item = &'a Chapter>) -> Result<()> {
    let mut exercises = chapters.into_iter().flat_map(|chapter| &chapter.exercises);
    exercises.try_for_each(|exercise| put(tree, exercise, &exercise.solution))
}

/// Fills in the solutions of the exercises that are beyond the `depth` of their chapter.
pub fn provide(tree: &mut Tree, course: &Course, depth: impl Fn(&Chapter) -> Depth) -> Result<()> {
    for (chapter, exercise) in course.exercises() {
        if exercise.is_provided_at(depth(chapter)) {
            put(tree, exercise, &exercise.solution)?;
        }
    }
    Ok(())
}

/// Puts `code` in the region of `exercise`.
pub fn put(tree: &mut Tree, exercise: &Exercise, code: &str) -> Result<()> {
    let text = exercise.region(tree.text(&exercise.file)?)?.replace(code);
    tree.insert(&exercise.file, text);
    Ok(())
}

/// Makes `chapter` the last one unlocked.
pub fn open(tree: &mut Tree, chapter: &Chapter) -> Result<()> {
    tree.insert(
        stage::MANIFEST,
        stage::set(tree.text(stage::MANIFEST)?, &chapter.id)?,
    );
    Ok(())
}

pub fn is_handed_out(path: &str) -> bool {
    match path.split('/').next() {
        Some("benches" | "book" | "chapters") => false,
        Some("exercises") => true,
        // Tests anywhere else are the maintainers', and may give answers away.
        _ => !path.contains("/tests/"),
    }
}

/// The library's examples call code from chapters that a learner has not reached.
fn without_doc_tests(manifest: &str) -> Result<String> {
    let mut manifest: DocumentMut = manifest.parse()?;
    if let Some(library) = manifest.get_mut("lib").and_then(Item::as_table_mut) {
        library["doctest"] = value(false);
    }
    Ok(manifest.to_string())
}

/// The root manifest without what serves the course's own tools.
pub fn root_manifest(tree: &Tree) -> Result<String> {
    let mut manifest: DocumentMut = tree.text("Cargo.toml")?.parse()?;
    let is_present = |folder: &str| tree.get(&format!("{folder}/Cargo.toml")).is_some();

    let workspace = manifest.get_mut("workspace").and_then(Item::as_table_mut);
    let workspace = workspace.context("it has no [workspace]")?;
    let members = workspace
        .get("members")
        .and_then(Item::as_array)
        .context("it has no members")?;
    let members = members
        .iter()
        .filter_map(|it| it.as_str())
        .filter(|it| is_present(it));
    workspace["members"] = value(members.collect::<Array>());
    // The other members are then built only when a chapter's feature asks for them.
    workspace["default-members"] = value(Array::from_iter(["minitorch", "exercises"]));
    workspace.remove("exclude");
    if let Some(dependencies) = workspace
        .get_mut("dependencies")
        .and_then(Item::as_table_mut)
    {
        dependencies.retain(|_, it| it.get("path").and_then(Item::as_str).is_none_or(is_present));
    }

    // Cargo warns of an override that matches no package.
    let needed = needed_packages(tree)?;
    let profiles = manifest.get_mut("profile").and_then(Item::as_table_mut);
    for (_, profile) in profiles
        .into_iter()
        .flat_map(|profiles| profiles.iter_mut())
    {
        let overrides = profile
            .as_table_mut()
            .and_then(|profile| profile.get_mut("package"));
        if let Some(overrides) = overrides.and_then(Item::as_table_mut) {
            overrides.retain(|name, _| name == "*" || needed.contains(name));
            overrides.set_implicit(true);
        }
    }
    Ok(manifest.to_string())
}

/// The names of the packages in `tree`, and of all that the lock file says they depend on.
fn needed_packages(tree: &Tree) -> Result<BTreeSet<String>> {
    #[derive(Deserialize)]
    struct Lock {
        package: Vec<Package>,
    }
    #[derive(Deserialize)]
    struct Package {
        name: String,
        #[serde(default)]
        dependencies: Vec<String>,
    }

    let locked: Lock = toml_edit::de::from_str(tree.text("Cargo.lock")?)?;
    let mut pending = Vec::new();
    for (_, manifest) in tree
        .texts()
        .filter(|(path, _)| path.ends_with("/Cargo.toml"))
    {
        let manifest: DocumentMut = manifest.parse()?;
        let name = manifest
            .get("package")
            .and_then(|package| package.get("name")?.as_str());
        pending.extend(name.map(str::to_owned));
    }
    let mut needed = BTreeSet::new();
    while let Some(name) = pending.pop() {
        if needed.insert(name.clone()) {
            let versions = locked.package.iter().filter(|package| package.name == name);
            // An entry is a name, then a version if there are several.
            let entries = versions.flat_map(|package| &package.dependencies);
            pending.extend(
                entries
                    .filter_map(|entry| entry.split(' ').next())
                    .map(str::to_owned),
            );
        }
    }
    Ok(needed)
}
