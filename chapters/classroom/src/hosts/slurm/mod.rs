//! A Slurm job array that grades a class in shards.

mod crates;

use std::env;
use std::path::{self, Path};

use anyhow::{Context, Result};
use minitorch_coursework::course::Course;
use minitorch_grader::problem::Device;

use super::for_linux;
use crate::assignment::Assignment;
use crate::build;
use crate::class::adjustments;

/// What the jobs are to grade.
pub struct Job<'a> {
    pub submissions: &'a Path,
    pub roster: Option<&'a Path>,
    pub assignment: &'a Path,
    /// Where the course is from, unless it is the embedded one.
    pub checkout: Option<&'a Path>,
    pub out: &'a Path,
    pub shards: u16,
}

pub fn write(course: &Course, job: &Job) -> Result<()> {
    let assignment = Assignment::read(course, job.assignment)?;
    let cargo_home = job.out.join("cargo");
    let mut grade = format!(
        "{} --assignment {}",
        word(job.submissions)?,
        word(job.assignment)?
    );
    for (flag, path) in [("--roster", job.roster), ("--course", job.checkout)] {
        grade.extend(
            path.map(word)
                .transpose()?
                .map(|path| format!(" {flag} {path}")),
        );
    }
    let script = job.out.join("grade.slurm");
    let text = format!(
        include_str!("grade.slurm"),
        shards = job.shards,
        minitorch = word(&env::current_exe()?)?,
        out = word(job.out)?,
        cargo_home = word(&cargo_home)?,
        adjustments = word(&job.out.join(adjustments::FILE))?,
        grade = grade,
    );
    println!("Fetching the course's crates, so that the jobs need no network.");
    crates::fetch(&build::sources(course, &assignment)?, &cargo_home).context(
        "cannot fetch the course's crates. Run this on a node that has Rust and a network",
    )?;
    crate::new_files::write_new(&script, for_linux(&text))?;

    let problems = assignment.rubric.problems();
    let needs_gpu = problems
        .iter()
        .any(|problem| problem.device == Device::Cuda);
    let (script, out) = (word(&script)?, word(job.out)?);
    println!(
        "Wrote {script}. Add your partition and account to it, then run:\n\n  \
         sbatch --wait {}{script}\n  \
         minitorch class merge {out}/shard-* --out {out}",
        if needs_gpu { "--gres=gpu:1 " } else { "" }
    );
    Ok(())
}

/// The absolute path, as one word of a shell's command.
fn word(path: &Path) -> Result<String> {
    let path = path::absolute(path)?;
    let text = path
        .to_str()
        .with_context(|| format!("{} is not UTF-8. Rename it.", path.display()))?;
    Ok(format!("'{}'", text.replace('\'', "'\\''")))
}
