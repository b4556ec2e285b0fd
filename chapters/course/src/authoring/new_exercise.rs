//! `minitorch dev new-exercise`: turning some lines of a checkout into an exercise.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{Array, ArrayOfTables, DocumentMut, Item, Table, value};

use crate::course::{Chapter, Course, Marker, Region, is_plain_name, starter_path};
use crate::workspace::disk;

pub struct Request<'a> {
    pub id: &'a str,
    /// The file that holds the answer, relative to the checkout.
    pub file: &'a str,
    /// The lines of the answer, such as `12-18`.
    pub lines: &'a str,
    pub fix: bool,
    pub optional: bool,
    pub uses: &'a [String],
}

pub fn run(course: &Course, checkout: Option<&Path>, request: &Request) -> Result<()> {
    let checkout = checkout.context("say which checkout to change, as in `--course .`")?;
    let (chapter, name) = request
        .id
        .split_once('/')
        .filter(|(_, name)| is_plain_name(name))
        .context(
            "name an exercise like `strides/diagonal`: a letter, then only a-z, 0-9 and `-`",
        )?;
    let chapter = course.chapter(chapter)?;
    let id = format!("{}/{name}", chapter.id);
    ensure!(
        course.exercise(&id).is_none(),
        "there is an exercise {id} already. Choose another name."
    );

    // Everything is worked out before anything is written.
    let marked = mark(course.sources.text(request.file)?, &id, request)?;
    let manifest = format!("chapters/{}/chapter.toml", chapter.folder());
    let listed = list(course.sources.text(&manifest)?, &id, request)?;
    let tests = test_file(course, chapter)?;
    let tested = course.sources.text(&tests)?.to_owned() + &test_module(name);
    let mut steps = vec![
        format!("Write its title and three hints in {manifest}."),
        format!("Write its tests in {tests}."),
    ];
    if request.fix {
        let starter = starter_path(&chapter.folder(), name, request.file);
        disk::write(
            &checkout.join(&starter),
            Region::find(&marked, request.file, &id)?.code(),
        )?;
        steps.push(format!("Put the flaw into {starter}."));
    }
    for (file, text) in [
        (request.file, marked),
        (&tests, tested),
        (&manifest, listed),
    ] {
        disk::write(&checkout.join(file), text)?;
    }

    steps.push(format!(
        "Teach it in book/src/chapters/{}.md.",
        chapter.folder()
    ));
    steps.push(format!(
        "Run `minitorch --course DIR dev check {}`.",
        chapter.number
    ));
    println!("Marked {id} in {}. What is left:", request.file);
    steps
        .iter()
        .zip(1..)
        .for_each(|(step, number)| println!("{number}. {step}"));
    Ok(())
}

/// `text` with markers around the chosen lines.
fn mark(
    text: &str,
    id: &str,
    Request {
        file, lines: range, ..
    }: &Request,
) -> Result<String> {
    let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    let (first, last) = (first.parse::<usize>().ok().zip(last.parse::<usize>().ok()))
        .filter(|&(first, last)| 1 <= first && first <= last && last <= lines.len())
        .with_context(|| {
            format!(
                "{file} has no lines `{range}`. Give two from 1 to {}.",
                lines.len()
            )
        })?;
    let before = lines[..first]
        .iter()
        .rev()
        .find_map(|line| Marker::parse(line));
    ensure!(
        !matches!(before, Some(Marker::Start(_)))
            && lines[first - 1..last]
                .iter()
                .all(|line| Marker::parse(line).is_none()),
        "lines {range} of {file} overlap another exercise. Regions do not nest."
    );
    let indent: String = lines[first - 1]
        .chars()
        .take_while(|it| it.is_whitespace())
        .collect();
    let comment = Marker::comment(file);
    lines.insert(last, format!("{indent}{comment} end exercise"));
    lines.insert(first - 1, format!("{indent}{comment} exercise: {id}"));
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(lines.join(ending) + ending)
}

/// The manifest with the exercise last. Its hints are blank, which `dev check` reports.
fn list(manifest: &str, id: &str, request: &Request) -> Result<String> {
    let mut entry = Table::new();
    entry["id"] = value(id);
    entry["title"] = value(id);
    entry["file"] = value(request.file);
    entry["kind"] = value(if request.fix { "fix" } else { "write" });
    if request.optional {
        entry["optional"] = value(true);
    }
    if !request.uses.is_empty() {
        entry["uses"] = value(Array::from_iter(request.uses));
    }
    entry["hints"] = value(Array::from_iter([""; 3]));
    let mut manifest: DocumentMut = manifest.parse()?;
    let exercises: Option<&mut ArrayOfTables> = manifest
        .get_mut("exercise")
        .and_then(Item::as_array_of_tables_mut);
    exercises
        .context("the manifest has no [[exercise]]")?
        .push(entry);
    Ok(manifest.to_string())
}

fn test_file(course: &Course, chapter: &Chapter) -> Result<String> {
    let stem = format!("exercises/tests/{}", chapter.test_target());
    let mut files = [format!("{stem}.rs"), format!("{stem}/main.rs")].into_iter();
    files
        .find(|file| course.sources.get(file).is_some())
        .context(format!("{stem}.rs is missing"))
}

fn test_module(name: &str) -> String {
    let body = "fn the_smallest_input() {\n        todo!(\"write this test\");\n    }";
    format!(
        "\nmod {} {{\n    #[test]\n    {body}\n}}\n",
        name.replace('-', "_")
    )
}
