//! `minitorch class gradescope`, and the command that its autograder runs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use minitorch_classroom::hosts::gradescope;
use minitorch_coursework::course::Course;

use crate::embedded;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment file
    assignment: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE", default_value = "autograder.zip")]
    out: PathBuf,
    /// The autograder's timeout in Gradescope's settings, which it will finish within
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..=40))]
    minutes: u32,
}

#[derive(clap::Args)]
pub struct AutogradeArgs {
    submission: PathBuf,
    #[arg(long)]
    assignment: PathBuf,
    #[arg(long)]
    out: PathBuf,
    #[arg(long)]
    seconds: u32,
}

pub fn run(course: &Course, args: &Args) -> Result<()> {
    gradescope::write(
        course,
        &embedded::repository(),
        &args.assignment,
        args.minutes,
        &args.out,
    )
}

pub fn autograde(course: &Course, args: &AutogradeArgs) -> Result<()> {
    let time = Duration::from_secs(args.seconds.into());
    gradescope::autograde(course, &args.assignment, &args.submission, time, &args.out)
}
