//! Each kernel's speed, under the limits of the hardware that it ran on.

use std::collections::BTreeMap;

use minitorch_grader::outcome::{Hardware, Timing};

use super::chart::{Axis, circle, hue, label, line, median, svg};
use crate::class::{Card, Rubric};
use crate::output::text::{figure, html};

/// The times taken on one kind of hardware, by the problem's place in the rubric.
type Times<'a> = BTreeMap<usize, Vec<&'a Timing>>;

pub fn render(rubric: &Rubric, cards: &[Card]) -> String {
    let mut machines: BTreeMap<&str, (&Hardware, Times)> = BTreeMap::new();
    for card in cards {
        for (index, line) in card
            .lines
            .iter()
            .filter(|it| it.part.problem().is_some())
            .enumerate()
        {
            let hardware = line
                .trial
                .as_ref()
                .and_then(|trial| trial.hardware.as_ref());
            if let (Some(timing), Some(hardware)) = (line.timing(), hardware) {
                let (_, times) = machines
                    .entry(&hardware.name)
                    .or_insert((hardware, Times::new()));
                times.entry(index).or_default().push(timing);
            }
        }
    }
    if machines.is_empty() {
        return String::new();
    }
    let plots: String = machines
        .values()
        .map(|(it, times)| plot(rubric, it, times))
        .collect();
    format!(
        "<p class=\"lead\">A kernel that does little arithmetic for each byte is held down by \
         memory: the slope. One that does much is held down by the arithmetic units: the flat.</p>\n\
         <div class=\"charts\">\n{plots}</div>\n"
    )
}

fn plot(rubric: &Rubric, hardware: &Hardware, times: &Times) -> String {
    let (peak, bandwidth) = (
        hardware.flops_per_second / 1e9,
        hardware.bytes_per_second / 1e9,
    );
    let ridge = peak / bandwidth;
    let intensity = |timing: &Timing| timing.flops / timing.bytes;
    let rates = |it: &Timing| [it.student, it.reference].map(|time| it.flops / time.seconds / 1e9);

    let [left, right, top, floor] = [80.0, 1140.0, 10.0, 420.0];
    let all = || times.values().flatten().copied();
    let x = Axis::holding(
        all().map(intensity).chain([ridge / 3.0, ridge * 2.0]),
        2.0,
        [left, right],
    );
    let y = Axis::holding(
        all().flat_map(rates).chain([peak, x.least * bandwidth]),
        1.8,
        [floor, top],
    );

    let mut marks = String::new();
    for (at, value) in x.ticks() {
        marks += &line("grid", &[[at, top], [at, floor]]);
        marks += &label([at, floor + 16.0], "middle", "", &value);
    }
    for (at, value) in y.ticks() {
        marks += &line("grid", &[[left, at], [right, at]]);
        marks += &label([left - 10.0, at], "end", "", &value);
    }
    marks += &label(
        [left.midpoint(right), floor + 42.0],
        "middle",
        "ink",
        "FLOP for each byte",
    );
    let upright = label([-top.midpoint(floor), 8.0], "middle", "ink", "GFLOP/s");
    marks += &format!("<g transform=\"rotate(-90)\">{upright}</g>\n");

    let roof = [
        [left, y.at(x.least * bandwidth)],
        [x.at(ridge), y.at(peak)],
        [right, y.at(peak)],
    ];
    let slope = [
        roof[0][0].midpoint(roof[1][0]) - 8.0,
        roof[0][1].midpoint(roof[1][1]) - 16.0,
    ];
    marks += &line("line", &roof);
    marks += &label(slope, "end", "ink", &format!("{} GB/s", figure(bandwidth)));
    marks += &label(
        [right, y.at(peak) - 14.0],
        "end",
        "ink",
        &format!("{} GFLOP/s", figure(peak)),
    );

    let problems = rubric.problems();
    let mut legend = String::new();
    for (&index, timings) in times {
        // The rungs of a ladder have one intensity, so they stand side by side around it.
        let own = intensity(timings[0]);
        let peers = || {
            times
                .iter()
                .filter(|(_, others)| intensity(others[0]) == own)
        };
        let before = peers().filter(|(other, _)| **other < index).count();
        let at = x.at(own) + 16.0 * (before as f64 - (peers().count() - 1) as f64 / 2.0);

        let colour = hue(index, problems.len());
        let dots = timings
            .iter()
            .map(|timing| circle("dot", [at, y.at(rates(timing)[0])], 5.0));
        marks += &format!("<g {colour}>\n{}</g>\n", dots.collect::<String>());
        let reference = median(timings.iter().map(|timing| rates(timing)[1]).collect());
        marks.extend(reference.map(|rate| circle("ring", [at, y.at(rate)], 7.5)));
        legend += &format!("<li {colour}>{}</li>", problems[index].id);
    }
    let chart = svg(
        [1160.0, floor + 54.0],
        "Speed against arithmetic intensity",
        &marks,
    );
    format!(
        "<figure class=\"wide\"><h3>{}</h3>{chart}<ul class=\"legend\">{legend}</ul>\
         <figcaption>A dot for each correct kernel, and a ring for the reference. Both limits were \
         measured on this machine, the flat one in float32 without tensor cores.</figcaption></figure>\n",
        html(&hardware.name)
    )
}
