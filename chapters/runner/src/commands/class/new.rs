//! `minitorch class new` and `minitorch class show`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use minitorch_classroom::assignment::{Assignment, template};
use minitorch_classroom::class::{Kind, Thresholds};
use minitorch_classroom::output::text::{one_line, points};
use minitorch_coursework::course::{Course, Depth};

#[derive(clap::Args)]
pub struct Args {
    /// The file to write, such as hw1.toml
    file: PathBuf,
    /// The chapters to assign, by number or name
    #[arg(value_name = "CHAPTER", required = true)]
    chapters: Vec<String>,
    /// Its name in your gradebook; by default, the chapters' titles
    #[arg(long)]
    title: Option<String>,
    /// `build` to assign each mechanism whole, or `guided` to assign its key steps
    #[arg(long, value_name = "DEPTH", default_value_t)]
    depth: Depth,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// The assignment file
    assignment: PathBuf,
}

pub fn run(course: &Course, args: &Args) -> Result<()> {
    let chapters = args.chapters.iter().map(|name| course.chapter(name));
    let mut chapters = chapters.collect::<Result<Vec<_>>>()?;
    chapters.sort_by_key(|chapter| chapter.number);
    chapters.dedup_by_key(|chapter| chapter.number);
    let titles: Vec<_> = chapters
        .iter()
        .map(|chapter| chapter.title.as_str())
        .collect();
    let title = args.title.clone().unwrap_or(titles.join(", "));

    let text = template::write(&title, &chapters, args.depth, |_| true);
    let assignment = Assignment::parse(course, text, &args.file).context("cannot write that")?;
    minitorch_classroom::new_files::write_new(&args.file, &assignment.text)?;
    list(&assignment);
    println!(
        "\nWrote {0}. After any edit, run `minitorch class show {0}`.",
        args.file.display()
    );
    Ok(())
}

pub fn show(course: &Course, args: &ShowArgs) -> Result<()> {
    list(&Assignment::read(course, &args.assignment)?);
    Ok(())
}

fn list(
    Assignment {
        rubric,
        private_tests,
        ..
    }: &Assignment,
) {
    println!("{}\n", one_line(&rubric.title));
    for part in &rubric.parts {
        let detail = match part.kind {
            Kind::Exercise => String::new(),
            Kind::ByHand => ": marked by hand".to_owned(),
            Kind::Private => {
                format!(
                    ": {}",
                    private_tests.keys().cloned().collect::<Vec<_>>().join(", ")
                )
            }
            Kind::Speed(Thresholds {
                full_marks_within,
                no_marks_beyond,
            }) => {
                format!(": all within {full_marks_within}×, none beyond {no_marks_beyond}×")
            }
        };
        println!("{:>7}  {}{detail}", points(part.points), part.label());
    }
    println!("{:>7}  in all", points(rubric.points()));
    if let Some(deadline) = rubric.deadline {
        println!("\nIt is due at {}.", deadline.show(deadline.due));
    }
}
