//! How scores, passes and speeds are spread over the class.

use super::chart::{Axis, circle, hue, label, line, median, rectangle, svg};
use crate::class::{Card, Kind, Rubric, Status};
use crate::output::text::{html, points};

pub fn render(rubric: &Rubric, cards: &[Card]) -> String {
    let scored = |card: &&Card| matches!(card.status, Status::Graded | Status::CompileError);
    let cards: Vec<_> = cards.iter().filter(scored).collect();
    if cards.is_empty() {
        return String::new();
    }
    let charts = [
        scores(rubric, &cards),
        passes(rubric, &cards),
        speeds(rubric, &cards),
    ];
    format!("<div class=\"charts\">\n{}</div>\n", charts.concat())
}

fn scores(rubric: &Rubric, cards: &[&Card]) -> String {
    const BINS: usize = 10;
    let (left, width, floor) = (15.0, 53.0, 210.0);
    let mut counts = [0; BINS];
    for score in cards.iter().filter_map(|card| card.score()) {
        let bin = (score / rubric.points() * BINS as f64 + 1e-9) as usize;
        counts[bin.min(BINS - 1)] += 1;
    }
    let tallest = counts.into_iter().fold(1, u32::max);
    let mut marks = line(
        "grid",
        &[[left, floor], [left + width * BINS as f64, floor]],
    );
    for (bin, count) in counts
        .into_iter()
        .enumerate()
        .filter(|(_, count)| *count > 0)
    {
        let (x, height) = (
            left + width * bin as f64,
            185.0 * f64::from(count) / f64::from(tallest),
        );
        marks += &rectangle("bar", [x + 2.0, floor - height], [width - 4.0, height]);
        marks += &label(
            [x + width / 2.0, floor - height - 11.0],
            "middle",
            "ink",
            &count.to_string(),
        );
    }
    for edge in (0..=BINS).step_by(2).map(|edge| edge as f64) {
        let score = points(rubric.points() * edge / BINS as f64);
        marks += &label([left + width * edge, floor + 16.0], "middle", "", &score);
    }
    let chart = svg(
        [560.0, 238.0],
        "The number of students in each tenth of the scores",
        &marks,
    );
    format!(
        "<figure><h3>Scores</h3>{chart}<figcaption>Students by score, without missing work and \
         work that has no score.</figcaption></figure>\n"
    )
}

fn passes(rubric: &Rubric, cards: &[&Card]) -> String {
    let parts = rubric
        .parts
        .iter()
        .enumerate()
        .filter(|(_, part)| matches!(part.kind, Kind::Exercise | Kind::Private));
    let rows = parts.map(|(column, part)| {
        let passed = cards
            .iter()
            .filter(|card| card.lines[column].share == Some(1.0))
            .count();
        format!(
            "<span>{}</span><div class=\"track\"><div style=\"width: {}%\"></div></div>\
             <small>{passed} of {}</small>\n",
            html(&part.label()),
            100 * passed / cards.len(),
            cards.len()
        )
    });
    let rows: String = rows.collect();
    format!("<figure><h3>Tests passed</h3><div class=\"rates\">\n{rows}</div></figure>\n")
}

/// A row of dots for each problem.
fn speeds(rubric: &Rubric, cards: &[&Card]) -> String {
    let problems = rubric
        .parts
        .iter()
        .enumerate()
        .filter_map(|(column, part)| {
            let Kind::Speed(thresholds) = part.kind else {
                return None;
            };
            let timings = cards.iter().filter_map(|card| card.lines[column].timing());
            let speeds: Vec<_> = timings.map(|timing| timing.speedup()).collect();
            Some((part, thresholds.full_marks_within.recip(), speeds))
        });
    let problems: Vec<_> = problems.collect();
    let all: Vec<_> = problems
        .iter()
        .flat_map(|(_, _, speeds)| speeds.iter().copied())
        .collect();
    if all.is_empty() {
        return String::new();
    }
    let (left, right, step) = (250.0, 1040.0, 46.0);
    let (axis, floor) = (
        Axis::holding(all.into_iter().chain([0.5, 1.6]), 1.3, [left, right]),
        step * problems.len() as f64,
    );

    let mut marks = String::new();
    for (x, speed) in axis.ticks() {
        marks += &line("grid", &[[x, 0.0], [x, floor]]);
        marks += &label([x, floor + 16.0], "middle", "", &format!("{speed}×"));
    }
    for (row, (part, full_marks, speeds)) in problems.iter().enumerate() {
        let (y, edge) = (step * (row as f64 + 0.5), axis.at(*full_marks));
        marks += &rectangle("band", [edge, y - 19.0], [right - edge, 38.0]);
        marks += &label([left - 14.0, y], "end", "ink", &part.id);
        // Spread by the golden ratio, dots of one speed do not hide each other.
        let dots = speeds.iter().zip(0..).map(|(speed, count)| {
            let spread = (0.5 + f64::from(count) * 0.618).fract() - 0.5;
            circle("dot", [axis.at(*speed), y + 26.0 * spread], 4.5)
        });
        marks += &format!(
            "<g {}>\n{}</g>\n",
            hue(row, problems.len()),
            dots.collect::<String>()
        );
        let middle = median(speeds.clone()).map(|it| format!("median {it:.2}×"));
        marks += &label(
            [right + 14.0, y],
            "start",
            "",
            middle.as_deref().unwrap_or("no times"),
        );
    }
    marks += &line("line dashed", &[[axis.at(1.0), 0.0], [axis.at(1.0), floor]]);
    let chart = svg(
        [1160.0, floor + 28.0],
        "Each student's speed in each problem",
        &marks,
    );
    format!(
        "<figure class=\"wide\"><h3>Speed beside the reference</h3>{chart}<figcaption>A dot for each \
         correct kernel. The dashed line is the reference, and the shaded band earns full \
         marks.</figcaption></figure>\n"
    )
}
