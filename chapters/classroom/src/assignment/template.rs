//! Writing an assignment of 100 points.

use minitorch_coursework::course::{Chapter, Depth};
use minitorch_grader::problem::{self, Problem};
use toml_edit::Value;

use super::file::FORMAT;
use crate::class::Thresholds;

const SPEED_POINTS: usize = 30;

/// Assigns `chapters`, and times those whose problems are `timed`.
pub fn write(
    title: &str,
    chapters: &[&Chapter],
    depth: Depth,
    timed: impl Fn(&Problem) -> bool,
) -> String {
    let problems = |chapter: &Chapter| -> Vec<_> {
        problem::ALL
            .iter()
            .filter(|it| it.chapter == chapter.id && timed(it))
            .collect()
    };
    let with_problems: Vec<_> = chapters
        .iter()
        .copied()
        .filter(|it| !problems(it).is_empty())
        .collect();
    let speed_points = if with_problems.is_empty() {
        0
    } else {
        SPEED_POINTS
    };
    let exercises = chapters
        .iter()
        .flat_map(|chapter| chapter.exercises_at(depth));
    let exercises = exercises.map(|it| {
        format!(
            "# \"{}\" = 10{}\n",
            it.id,
            if it.optional { "  # optional" } else { "" }
        )
    });

    let mut text = format!(
        "format = {FORMAT}\n\
         title = {}\n\
         # Which of a chapter's exercises are assigned: \"build\" for all, \"guided\" for the key steps.\n\
         depth = \"{depth}\"\n\
         # The date and the time, then how far your clocks are ahead of UTC.\n\
         # due = 2030-02-01T23:59:00-05:00\n\n\
         # Points for passing tests. A chapter's required exercises share them equally.\n\
         [chapters]\n{}\n\
         # Further points, for single exercises. One that is here leaves its chapter's share.\n\
         [exercises]\n{}",
        Value::from(title),
        shares(100 - speed_points, chapters),
        exercises.collect::<String>(),
    );
    if !with_problems.is_empty() {
        let Thresholds {
            full_marks_within,
            no_marks_beyond,
        } = Thresholds::default();
        let singles = with_problems.iter().flat_map(|chapter| problems(chapter));
        text += &format!(
            "\n# Points for speed, by chapter or by problem. Only a correct kernel is timed.\n\
             [problems]\n{}{}\n\
             # Multiples of the reference's time. Between them, marks fall with speed.\n\
             [speed]\n\
             full_marks_within = {full_marks_within}\n\
             no_marks_beyond = {no_marks_beyond}\n",
            shares(speed_points, &with_problems),
            singles
                .map(|it| format!("# \"{}\" = 5\n", it.id))
                .collect::<String>(),
        );
    }
    text + "\n# For an assignment of bug hunts, put these in place of [chapters] and [exercises].\n\
            # [hunts]\n\
            # NAME = 50\n\n\
            # Tests that students do not get: each .rs file in a folder beside this file.\n\
            # [private_tests]\n\
            # folder = \"private\"\n\
            # points = 20\n\
            # show = \"points\"  # or \"names\", or \"messages\"\n\n\
            # Points that you give by hand, in the results' adjustments.csv.\n\
            # [by_hand]\n\
            # report = 10\n\n\
            # What each day, or part of a day, after `due` costs.\n\
            # [late]\n\
            # percent_per_day = 10\n\
            # grace_minutes = 15\n\
            # max_days = 5\n"
}

/// A line for each chapter, with whole numbers that add up to `points`.
fn shares(points: usize, chapters: &[&Chapter]) -> String {
    let line = |(index, chapter): (usize, &&Chapter)| {
        format!("{} = {}\n", chapter.id, (points + index) / chapters.len())
    };
    chapters.iter().enumerate().map(line).collect()
}
