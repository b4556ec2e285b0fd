//! `minitorch grade`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use minitorch_classroom::assignment::{Assignment, template};
use minitorch_classroom::class::Shard;
use minitorch_classroom::grading::{self, Request};
use minitorch_coursework::course::{Course, Depth};
use minitorch_grader::problem::{self, Device, Problem};
use minitorch_process::sandbox;

// `minitorch class slurm` takes these too, and passes them on.
#[derive(clap::Args)]
pub struct Submissions {
    /// A folder of workspaces, clones or zips, or a download from Canvas, Moodle or Gradescope
    pub path: PathBuf,
    /// The class, as a CSV file
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    submissions: Submissions,
    /// The folder for the results. A second run does only what is new or unfinished
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// What to grade; by default, the kernel chapters that this machine can run
    #[arg(long, value_name = "FILE")]
    assignment: Option<PathBuf>,
    /// Grade only this student, even if nothing has changed, and keep the others; may be repeated
    #[arg(long, value_name = "NAME", conflicts_with = "shard")]
    student: Vec<String>,
    /// Build and test, and leave the timing to `minitorch class time`
    #[arg(long)]
    build_only: bool,
    /// Grade the Kth of N shares of the class, for `minitorch class merge`
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// The whole class's adjustments.csv, for a shard
    #[arg(long, value_name = "FILE", requires = "shard")]
    adjustments: Option<PathBuf>,
    /// Leave every name out of the report
    #[arg(long)]
    anonymous: bool,
}

pub fn run(course: &Course, args: &Args) -> Result<()> {
    let assignment = match &args.assignment {
        Some(path) => Assignment::read(course, path)?,
        None => default_assignment(course)?,
    };
    let request = Request {
        submissions: &args.submissions.path,
        roster: args.submissions.roster.as_deref(),
        out: &args.out,
        adjustments: args.adjustments.as_deref(),
        students: &args.student,
        build_only: args.build_only,
        shard: args.shard,
        anonymous: args.anonymous,
    };
    grading::grade(course, &assignment, &request)
}

/// The chapters that have problems. Without a GPU, the CUDA ones are tested and not timed.
fn default_assignment(course: &Course) -> Result<Assignment> {
    let has_gpu = sandbox::has_gpu() && env::var_os("MINITORCH_CUDA").is_none_or(|it| it != "sim");
    let runs_cuda = has_gpu || minitorch_sim::Compiler::host().is_ok();
    let runs = |id: &str| {
        problem::ALL
            .iter()
            .any(|it| it.chapter == id && (it.device == Device::Cpu || runs_cuda))
    };
    let chapters: Vec<_> = course
        .chapters
        .iter()
        .filter(|chapter| runs(&chapter.id))
        .collect();
    ensure!(
        !chapters.is_empty(),
        "this course has no kernel chapters.\n\
         Write an assignment with `minitorch class new`, and give it with `--assignment`."
    );
    let numbers: Vec<_> = chapters
        .iter()
        .map(|chapter| chapter.number.to_string())
        .collect();
    let title = format!("Kernels, chapters {}", numbers.join(", "));
    let timed = |problem: &Problem| problem.device == Device::Cpu || has_gpu;
    if runs_cuda && !has_gpu {
        println!("There is no GPU, so CUDA kernels are tested on the simulator and not timed.");
    }
    Assignment::parse(
        course,
        template::write(&title, &chapters, Depth::Guided, timed),
        Path::new(""),
    )
}
