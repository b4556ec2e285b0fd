//! Embeds the course's sources, so that the runner works without a checkout.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

#[path = "../course/src/course/listing.rs"]
mod listing;

fn main() -> Result<(), Box<dyn Error>> {
    let package = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?);
    let root = package
        .ancestors()
        .nth(2)
        .ok_or("the runner lives in chapters/runner")?;

    let edition = root.join(listing::CLASS_EDITION);
    let course = if edition.is_dir() { &edition } else { root };

    // Cargo reruns the script on every build if it is told to watch a path that does not exist.
    for part in listing::PARTS
        .iter()
        .map(|part| course.join(part))
        .filter(|part| part.exists())
    {
        println!("cargo::rerun-if-changed={}", part.display());
    }

    embed(course, listing::list(course)?, "sources.rs")?;
    // An autograder carries the runner as source.
    let mut tools = Vec::new();
    for tool in listing::TOOLS {
        let parts = ["Cargo.toml", "build.rs", "src"].map(|part| format!("{tool}/{part}"));
        tools.extend(listing::list_parts(
            root,
            &parts.each_ref().map(String::as_str),
        )?);
    }
    embed(root, tools, "tools.rs")
}

fn embed(root: &Path, paths: Vec<String>, name: &str) -> Result<(), Box<dyn Error>> {
    let mut table = String::from("&[\n");
    for path in paths {
        writeln!(table, "({path:?}, include_bytes!({:?})),", root.join(&path))?;
    }
    fs::write(PathBuf::from(env::var("OUT_DIR")?).join(name), table + "]")?;
    Ok(())
}
