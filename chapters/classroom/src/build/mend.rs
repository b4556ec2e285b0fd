//! Making a submission compile, by setting aside as little of it as will do.

use std::collections::BTreeMap;

use anyhow::{Result, bail};
use minitorch_coursework::course::{Exercise, Tree};
use minitorch_coursework::verdict::cargo::{self, Build};

use super::items::{self, is_balanced};
use super::mix::{Mix, StandIn, Surround};
use super::plain_errors;

/// Each may cost a build, so a file with more broken items than this is set aside whole.
const MAX_ITEMS: usize = 12;

/// Something of the student's that can be set aside.
#[derive(Clone)]
enum Piece<'a> {
    Exercise(&'a Exercise),
    /// A helper, an import or a signature, by its file and its key.
    Item(&'a str, String),
    /// An added module, or all that surrounds the exercises of a file.
    File(&'a str),
    /// The course's code for an unassigned exercise, which does not fit in the student's file.
    Groundwork(&'a str),
}

/// A build that succeeded, and the compiler's words on what was set aside for it.
pub struct Mended {
    pub build: Build,
    /// By exercise.
    pub exercises: BTreeMap<String, String>,
    /// By path.
    pub files: BTreeMap<String, String>,
}

/// Changes `mix` until it compiles. Each step sets something aside, so it ends at the starter.
pub fn mend<'a>(mix: &mut Mix<'a>, compile: impl Fn(&Tree) -> Result<Build>) -> Result<Mended> {
    let (mut exercises, mut files) = (BTreeMap::new(), BTreeMap::new());
    loop {
        let tree = mix.tree();
        let build = compile(&tree)?;
        if build.errors.is_empty() {
            return Ok(Mended {
                build,
                exercises,
                files,
            });
        }
        let locate = |error: &String| Some((locate(mix, &tree, error)?, vec![error.clone()]));
        let mut blamed: Vec<_> = build.errors.iter().filter_map(locate).collect();
        if blamed.is_empty() {
            let piece = match changed_signature(mix, &build, &compile)? {
                Some(piece) => piece,
                None => search(mix, &build, &compile)?,
            };
            blamed.push((piece, build.errors));
        }
        // An error in an exercise may only follow from one in a helper or an import.
        if blamed
            .iter()
            .any(|(piece, _)| !matches!(piece, Piece::Exercise(_)))
        {
            blamed.retain(|(piece, _)| !matches!(piece, Piece::Exercise(_)));
        }
        for (piece, errors) in blamed {
            set_aside(mix, &piece);
            let said: &mut String = match piece {
                Piece::Exercise(exercise) => exercises.entry(exercise.id.clone()).or_default(),
                Piece::Item(path, _) | Piece::File(path) => {
                    files.entry(path.to_owned()).or_default()
                }
                Piece::Groundwork(_) => continue,
            };
            if said.len() < super::MAX_ERROR_CHARS {
                *said += &plain_errors(&errors).concat();
            }
        }
    }
}

fn set_aside<'a>(mix: &mut Mix<'a>, piece: &Piece<'a>) {
    match *piece {
        Piece::Exercise(exercise) => {
            mix.stand_ins.insert(&exercise.id, StandIn::Starter);
        }
        Piece::Item(path, ref key) => {
            mix.restored.entry(path).or_default().insert(key.clone());
        }
        Piece::File(path) => {
            mix.surrounds.insert(path, Surround::Courses);
        }
        Piece::Groundwork(path) if mix.surround(path) == Surround::Courses => {}
        Piece::Groundwork(path) => {
            mix.surrounds.insert(path, Surround::AllTheirs);
        }
    }
}

/// The piece that `error` points into, if it is the student's.
fn locate<'a>(mix: &Mix<'a>, tree: &Tree, error: &str) -> Option<Piece<'a>> {
    let place = cargo::place(error)?;
    let mut parts = place.split(':');
    let (file, line) = (parts.next()?, parts.next()?.parse::<usize>().ok()?);
    // A test reaches an example's file by a path such as `exercises/tests/../../minitorch/...`.
    let file = file.rsplit("../").next()?;
    let (path, _) = mix.taken.code.get_key_value(file)?;
    let text = tree.text(path).ok()?;
    let code_of = |exercise: &Exercise| Some(exercise.region(text).ok()?.code());
    let holds_line = |exercise: &&Exercise| {
        let lines = exercise
            .region(text)
            .map(|it| it.line..it.line + it.code().lines().count());
        lines.is_ok_and(|lines| lines.contains(&line))
    };

    // The compiler reports a lost bracket far from where it belongs.
    let own = || mix.own().filter(|exercise| exercise.file == *path);
    let unbalanced = own().find(|it| code_of(it).is_some_and(|code| !is_balanced(&code)));
    if let Some(exercise) = unbalanced
        .filter(|_| !is_balanced(text))
        .or(own().find(holds_line))
    {
        return Some(Piece::Exercise(exercise));
    }
    if mix.surround(path) == Surround::Courses {
        return None;
    }
    let all = mix.layout.course.exercises().map(|(_, exercise)| exercise);
    let mut unassigned = all.filter(|it| it.file == *path && !mix.layout.is_assigned(it));
    if mix.surround(path) == Surround::Theirs && unassigned.any(|it| holds_line(&it)) {
        return Some(Piece::Groundwork(path));
    }
    let restored = mix.restored_in(path);
    let Some(key) = items::key_at(text, line) else {
        return Some(Piece::File(path));
    };
    // The answer is then all that is left of the student's in this function, or is not marked off.
    let is_whole = |exercise: &Exercise| restored.contains(&key) || code_of(exercise).is_none();
    if let Some(exercise) = own().find(|it| is_whole(it) && mix.home(it).as_ref() == Some(&key)) {
        return Some(Piece::Exercise(exercise));
    }
    let is_stuck = restored.contains(&key) || restored.len() >= MAX_ITEMS;
    Some(if is_stuck {
        Piece::File(path)
    } else {
        Piece::Item(path, key)
    })
}

/// Finds an item of the course's that the student removed, or whose callers no longer fit it.
fn changed_signature<'a>(
    mix: &Mix<'a>,
    failed: &Build,
    compile: &impl Fn(&Tree) -> Result<Build>,
) -> Result<Option<Piece<'a>>> {
    let (errors, mut suspects) = (failed.errors.concat(), Vec::new());
    for (path, text) in &mix.taken.code {
        let (theirs, restored) = (items::items(text), mix.restored_in(path));
        if !path.ends_with(".rs") || theirs.is_empty() || mix.surround(path) == Surround::Courses {
            continue;
        }
        for item in items::items(mix.layout.starter.text(path).unwrap_or_default()) {
            let is_same = theirs
                .iter()
                .any(|it| it.key == item.key && it.head == item.head);
            if !is_same && !item.head.contains(&"use") && !restored.contains(&item.key) {
                suspects.push((path.as_str(), item.key));
            }
        }
    }
    suspects.sort_by_key(|(_, key)| !errors.contains(key.rsplit(' ').next().unwrap_or_default()));
    for (path, key) in suspects.into_iter().take(MAX_ITEMS) {
        let mut trial = mix.clone();
        for exercise in mix
            .own()
            .filter(|it| it.file == path && mix.home(it) == Some(key.clone()))
        {
            set_aside(&mut trial, &Piece::Exercise(exercise));
        }
        let piece = Piece::Item(path, key);
        set_aside(&mut trial, &piece);
        let left = compile(&trial.tree())?.errors;
        let places =
            |errors: &[String]| errors.iter().map(|it| cargo::place(it)).collect::<Vec<_>>();
        if places(&failed.errors)
            .iter()
            .any(|place| !places(&left).contains(place))
            && left
                .iter()
                .all(|error| locate(&trial, &trial.tree(), error).is_none())
        {
            return Ok(Some(piece));
        }
    }
    Ok(None)
}

/// Finds by halving the first file or exercise that breaks the build.
fn search<'a>(
    mix: &Mix<'a>,
    failed: &Build,
    compile: &impl Fn(&Tree) -> Result<Build>,
) -> Result<Piece<'a>> {
    let mut paths: Vec<_> = mix.taken.code.keys().map(String::as_str).collect();
    paths.retain(|path| mix.surround(path) != Surround::Courses);
    paths.sort_by_key(|path| !mix.taken.is_module(mix.layout.course, path));
    let mut pieces: Vec<_> = paths.into_iter().map(Piece::File).collect();
    pieces.extend(mix.own().map(Piece::Exercise));
    if pieces.is_empty() {
        bail!(
            "even the starter no longer compiles:\n{}",
            plain_errors(&failed.errors).concat()
        );
    }
    // It compiles with the first `good` pieces, and not with the first `bad`.
    let (mut good, mut bad) = (0, pieces.len());
    while bad - good > 1 {
        let (middle, mut trial) = (good.midpoint(bad), mix.clone());
        pieces[middle..]
            .iter()
            .for_each(|piece| set_aside(&mut trial, piece));
        if compile(&trial.tree())?.errors.is_empty() {
            good = middle
        } else {
            bad = middle
        }
    }
    Ok(pieces.swap_remove(good))
}
