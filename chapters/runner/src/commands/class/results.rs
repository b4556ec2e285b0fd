//! `minitorch class time`, `merge` and `report`, which need only a folder of results.

use std::path::PathBuf;

use anyhow::Result;
use minitorch_classroom::class::{self, Folder, Register};
use minitorch_classroom::grading::summary::conclude;
use minitorch_classroom::grading::timing;
use minitorch_process::sandbox::Protection;

#[derive(clap::Args)]
pub struct TimeArgs {
    /// What `minitorch grade --out` wrote, or a copy of it
    dir: PathBuf,
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// The folders that `minitorch grade --shard` wrote
    #[arg(value_name = "SHARD", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the class's results
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

#[derive(clap::Args)]
pub struct ReportArgs {
    /// What `minitorch grade --out` wrote
    dir: PathBuf,
    /// Leave every name out of the report
    #[arg(long)]
    anonymous: bool,
}

pub fn time(args: &TimeArgs) -> Result<()> {
    let (folder, register) = Folder::open(&args.dir)?;
    Protection::for_grading()?;
    let adjustments = folder.adjustments()?;
    let timed = timing::time_class(&folder, &register, &adjustments);
    conclude(&folder, &register, &adjustments)?;
    timed
}

pub fn merge(args: &MergeArgs) -> Result<()> {
    let (folder, register, absent) = class::merge(&args.shards, &args.out)?;
    absent
        .iter()
        .for_each(|shard| println!("Shard {shard} was not given."));
    conclude(&folder, &register, &folder.adjustments()?)
}

pub fn report(args: &ReportArgs) -> Result<()> {
    let (folder, register) = Folder::open(&args.dir)?;
    conclude(
        &folder,
        &Register {
            anonymous: args.anonymous,
            ..register
        },
        &folder.adjustments()?,
    )
}
