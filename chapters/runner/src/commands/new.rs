//! `minitorch new`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use minitorch_coursework::course::{Course, Depth, track};
use minitorch_coursework::workspace::{Start, Workspace};

#[derive(clap::Args)]
pub struct Args {
    /// A new or empty folder
    dir: PathBuf,
    /// Do only this track's chapters, with the others filled in: full, contributor or kernels
    #[arg(long, value_name = "NAME", default_value = track::FULL)]
    track: String,
    /// `build` to write each mechanism whole, or `guided` to write its key steps; by default, the track's
    #[arg(long, value_name = "DEPTH")]
    depth: Option<Depth>,
    /// Begin at this chapter, with all earlier ones filled in
    #[arg(long, value_name = "CHAPTER")]
    from: Option<String>,
    /// Fill in every chapter
    #[arg(long, conflicts_with_all = ["from", "track"])]
    solved: bool,
    /// Bring back the work in a zip that `minitorch submit` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "track", "solved", "depth"])]
    restore: Option<PathBuf>,
    /// Write the course's own library with a bug in it, and a report of that bug
    #[arg(long, value_name = "NAME", conflicts_with_all = ["from", "track", "solved", "depth", "restore"])]
    hunt: Option<String>,
}

pub fn run(course: &Course, args: &Args) -> Result<()> {
    if let Some(name) = &args.hunt {
        ensure!(
            course.class.is_none(),
            "this class's runner holds only its assignment.\n\
             `minitorch new DIR` writes your assignment's starter."
        );
        Workspace::create_for_hunt(course, &args.dir, course.hunt(name)?)?;
        println!(
            "Made a workspace in {}, for a bug hunt.",
            args.dir.display()
        );
        println!("Go into that folder and run `minitorch`.");
        return Ok(());
    }
    let workspace = match &args.restore {
        Some(zip) => {
            let (workspace, left_out) = Workspace::restore(course, &args.dir, zip)?;
            for path in left_out {
                println!(
                    "Not restored: {path} (too large, damaged, or a link that leads to nothing)"
                );
            }
            workspace
        }
        None => Workspace::create(course, &args.dir, &start(course, args)?)?,
    };
    // A restored workspace may need mending or an update, which the next command will say.
    let place = workspace
        .current()
        .map(|it| format!(", at {it}"))
        .unwrap_or_default();
    println!("Made a workspace in {}{place}.", args.dir.display());
    println!("Go into that folder and run `minitorch`.");
    Ok(())
}

fn start<'a>(course: &'a Course, args: &Args) -> Result<Start<'a>> {
    if course.class.is_some() {
        ensure!(
            !args.solved
                && args.from.is_none()
                && args.depth.is_none()
                && args.track == track::FULL,
            "this class's runner has no solution to anything assigned, so it cannot fill in other \
             chapters.\n`minitorch new DIR` writes your assignment's starter."
        );
        return Ok(Start::usual(course));
    }
    let depth = args.depth.unwrap_or(course.track_depth(&args.track)?);
    if args.solved {
        return Ok(Start {
            filled: course.chapters.iter().collect(),
            depth,
            ..Start::at(course, course.last())
        });
    }
    let from = args
        .from
        .as_deref()
        .map_or(Ok(&course.chapters[0]), |name| course.chapter(name))?;
    let mut chosen = course.track(&args.track)?;
    chosen.retain(|chapter| chapter.number >= from.number);
    let current = chosen.first().with_context(|| {
        format!(
            "the track `{}` ends before {from}. Leave out `--track` or `--from`.",
            args.track
        )
    })?;
    let others = course
        .chapters
        .iter()
        .filter(|it| chosen.iter().all(|other| other.id != it.id));
    Ok(Start {
        filled: others.collect(),
        depth,
        ..Start::at(course, current)
    })
}
