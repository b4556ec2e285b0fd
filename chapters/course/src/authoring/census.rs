//! How much a learner writes.

use crate::course::{Chapter, Depth, Exercise, Marker};

/// A table of the exercises, and the lines of their references, at each depth.
pub fn lines_written(chapters: &[&Chapter]) -> String {
    let row = |name: &str, [guided, guided_lines, build, build_lines]: [usize; 4]| {
        format!("\n{name:20} {guided:>9} {guided_lines:>6} {build:>12} {build_lines:>6}")
    };
    let mut table = format!(
        "{:20} {:>16} {:>19}\n{:20} {:>9} {:>6} {:>12} {:>6}",
        "", "guided depth", "build depth", "chapter", "exercises", "lines", "exercises", "lines"
    );
    let mut totals = [0; 4];
    for chapter in chapters {
        let count = |depth| chapter.exercises_at(depth).count();
        let lines = |depth| chapter.exercises_at(depth).map(lines_of).sum();
        let figures = [
            count(Depth::Guided),
            lines(Depth::Guided),
            count(Depth::Build),
            lines(Depth::Build),
        ];
        table += &row(&chapter.folder(), figures);
        for (total, figure) in totals.iter_mut().zip(figures) {
            *total += figure;
        }
    }
    table + &row("all", totals)
}

/// Blank lines and comments do not count.
fn lines_of(exercise: &Exercise) -> usize {
    let comment = Marker::comment(&exercise.file);
    let lines = exercise.solution.lines().map(str::trim);
    lines
        .filter(|line| !line.is_empty() && !line.starts_with(comment))
        .count()
}
