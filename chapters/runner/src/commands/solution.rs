//! `minitorch solution`.

use anyhow::{Result, bail, ensure};
use console::{Alignment, Term, measure_text_width, pad_str, style};
use minitorch_coursework::course::hunt::Hunt;
use minitorch_coursework::course::{Exercise, Kind};
use minitorch_coursework::workspace::{Change, Workspace};
use similar::TextDiff;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_name = "CHAPTER|EXERCISE")]
    name: String,
    /// Put the reference in place of your code
    #[arg(long)]
    apply: bool,
}

pub fn run(workspace: Workspace, Args { name, apply }: &Args) -> Result<()> {
    let (chapter, exercises) = workspace.course.select(name)?;
    if let Some(exercise) = exercises.iter().find(|it| !it.has_reference()) {
        bail!(
            "this class's runner has no solution to {id}, so your code is as it was.\n\
             For help, run `minitorch hint {id}`.",
            id = exercise.id
        );
    }
    if let Some(exercise) = exercises.iter().find(|it| it.kind == Kind::Hunt) {
        ensure!(
            !apply,
            "a hunt's fix is not between markers, so the runner cannot put it in.\n\
             `minitorch solution {}` shows what to change.",
            exercise.id
        );
        println!("{}", reveal(workspace.course.hunt(&exercise.id)?, exercise));
        return Ok(());
    }
    if *apply {
        let change = Change {
            command: format!("solution {name} --apply"),
            code: exercises
                .iter()
                .map(|it| (it, it.solution.as_str()))
                .collect(),
            ..Change::default()
        };
        if workspace.apply(&change)? {
            println!("Put in the reference for {name}. `minitorch undo` brings your code back.");
        } else {
            println!("Your code for {name} is the reference already.");
        }
        println!("Run `minitorch check {}` to test it.", chapter.number);
        return Ok(());
    }
    let columns = Term::stdout()
        .size_checked()
        .map_or(0, |(_, columns)| columns.into());
    for exercise in exercises {
        println!(
            "{}  {}",
            style(&exercise.id).bold(),
            workspace.place(exercise)?
        );
        println!(
            "\n{}",
            compare(&workspace.code(exercise)?, &exercise.solution, columns)
        );
    }
    println!("`minitorch solution {name} --apply` puts the reference in.");
    Ok(())
}

/// What the bug of a hunt is, how the course fixes it, and its regression test.
fn reveal(Hunt { lesson, bug, .. }: &Hunt, exercise: &Exercise) -> String {
    let old = bug.with.trim_end().to_owned() + "\n";
    let new = bug.replace.trim_end().to_owned() + "\n";
    let mut fix = String::new();
    for change in TextDiff::from_lines(&old, &new).iter_all_changes() {
        fix += &format!("{} {change}", change.tag());
    }
    format!(
        "{}\n\nThe fix, in {}:\n\n{fix}\nA regression test:\n\n{}",
        lesson.trim_end(),
        style(&bug.file).bold(),
        exercise.solution.trim_end()
    )
}

/// The two side by side, like lines level, or one after the other if `columns` is too few.
fn compare(yours: &str, reference: &str, columns: usize) -> String {
    let yours = yours.replace('\t', "    ");
    let width = |code: &str| {
        code.lines()
            .map(measure_text_width)
            .max()
            .unwrap_or_default()
    };
    let left_width = width(&yours).max("Yours".len());
    if left_width + " │ ".chars().count() + width(reference) > columns {
        return format!(
            "{}\n{yours}\n{}\n{reference}",
            style("Yours:").dim(),
            style("The reference:").dim()
        );
    }
    let row = |left: &str, right: &str| {
        format!(
            "{} │ {right}\n",
            pad_str(left, left_width, Alignment::Left, None)
        )
    };
    let mut text = style(row("Yours", "The reference")).dim().to_string();
    let (left, right): (Vec<_>, Vec<_>) = (yours.lines().collect(), reference.lines().collect());
    for run in TextDiff::from_slices(&left, &right).ops() {
        let (left, right) = (&left[run.old_range()], &right[run.new_range()]);
        for index in 0..left.len().max(right.len()) {
            text += &row(
                left.get(index).unwrap_or(&""),
                right.get(index).unwrap_or(&""),
            );
        }
    }
    text
}

#[cfg(test)]
mod tests {
    #[test]
    fn like_lines_are_level_where_there_is_room() {
        let compare = |columns| super::compare("a\nc\n", "a\nb\nc\n", columns);
        assert!(compare(80).ends_with("a     │ a\n      │ b\nc     │ c\n"));
        assert!(compare(5).ends_with("a\nb\nc\n"));
    }
}
