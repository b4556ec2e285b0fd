//! The book, rendered by mdBook in this process.

mod includes;
mod server;
mod students;

use std::fs;

use anyhow::{Context, Result, ensure};
use mdbook_driver::MDBook;
pub use server::Server;
pub use students::for_students;
use walkdir::WalkDir;

use crate::course::{Chapter, Course, Exercise, Tree};

/// Every file of the book's web site.
pub fn render(sources: &Tree) -> Result<Tree> {
    let broken = includes::broken(sources);
    ensure!(
        broken.is_empty(),
        "the book has broken includes:\n{}",
        broken.join("\n")
    );

    // mdBook empties the folder that it writes to, so it is only ever given a temporary one.
    let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
    let output = scratch.path().join("html");
    sources.write(scratch.path())?;
    let mut book = MDBook::load(scratch.path().join("book")).context("cannot load the book")?;
    book.config.build.build_dir.clone_from(&output);
    book.build().context("cannot render the book")?;

    let mut site = Tree::default();
    for entry in WalkDir::new(&output) {
        let path = entry?.into_path();
        if path.is_file() {
            let relative = path
                .strip_prefix(&output)?
                .to_string_lossy()
                .replace('\\', "/");
            site.insert(&relative, fs::read(&path)?);
        }
    }
    Ok(site)
}

/// The path of a chapter's page in the site.
pub fn page(chapter: &Chapter) -> String {
    if chapter.is_for_hunting() {
        return "bug-hunts.html".to_owned();
    }
    format!("chapters/{}.html", chapter.folder())
}

/// The page that sets `exercise`, which is a later one in a chapter of several pages.
pub fn page_of(course: &Course, chapter: &Chapter, exercise: Option<&Exercise>) -> String {
    let found = exercise.and_then(|exercise| {
        // An exercise's box has a line that begins with its id.
        let opening = format!("\n`{}`", exercise.id);
        let mut pages = course.sources.texts().filter(|it| it.1.contains(&opening));
        pages.find_map(|(path, _)| path.strip_prefix("book/src/")?.strip_suffix(".md"))
    });
    found.map_or_else(|| page(chapter), |stem| format!("{stem}.html"))
}

/// What that page is called in a message.
pub fn title(chapter: &Chapter) -> String {
    if chapter.is_for_hunting() {
        return "how to hunt a bug".to_owned();
    }
    chapter.to_string()
}

/// Where to open the book: at the learner's chapter or, for a newcomer, at the front.
pub fn first_page(course: &Course, current: Option<&Chapter>) -> String {
    current
        .filter(|chapter| !course.before(chapter).is_empty())
        .map(page)
        .unwrap_or_default()
}
