//! A roofline plot, as a figure of the book: speed against operations for each byte moved.

use crate::results::{Amount, Results, Row, Timing};

/// The plot's edges in the figure.
const LEFT: f64 = 46.0;
const RIGHT: f64 = 396.0;
const TOP: f64 = 24.0;
const BOTTOM: f64 = 254.0;

/// The powers of ten at the ends of the horizontal axis.
const INTENSITIES: [f64; 2] = [-1.4, 3.4];

/// A row's name, its label, and whether that goes above its point.
pub type Point = (&'static str, &'static str, bool);

/// Plots the rows that `points` name under the machine's limits.
pub fn roofline(results: &Results, points: &[Point]) -> String {
    let limits = results.limits.expect("the saved run measured the limits");
    let (bandwidth, peak) = (limits.copy_bandwidth / 1e9, limits.peak_flops / 1e9);
    let points = points.iter().map(|&(name, label, above)| {
        let row = results.table.iter().find(|row| row.name == name);
        (
            place(row.unwrap_or_else(|| panic!("the saved run has no row {name:?}"))),
            label,
            above,
        )
    });
    let points: Vec<_> = points.collect();

    let speeds = || {
        points
            .iter()
            .flat_map(|&([_, ours, theirs], ..)| [ours, theirs])
    };
    let low = speeds()
        .fold(bandwidth * 10_f64.powf(INTENSITIES[0]), f64::min)
        .log10()
        - 0.2;
    let high = speeds().fold(peak, f64::max).log10() + 0.4;
    let x = |intensity: f64| between(intensity.log10(), INTENSITIES, [LEFT, RIGHT]);
    let y = |speed: f64| between(speed.log10(), [low, high], [BOTTOM, TOP]);

    let mut parts = vec![format!(
        r#"<path class="line muted" d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}"/>"#
    )];
    let text = |class: &str, x: f64, y: f64, words: &str| {
        format!(r#"<text class="small {class}" x="{x:.0}" y="{y:.0}">{words}</text>"#)
    };
    for tick in ticks(INTENSITIES) {
        parts.push(text(
            "middle muted",
            x(tick),
            BOTTOM + 12.0,
            &tick.to_string(),
        ));
    }
    for tick in ticks([low, high]) {
        let words = if tick < 1e3 {
            tick.to_string()
        } else {
            format!("{}k", tick / 1e3)
        };
        parts.push(text("end muted", LEFT - 5.0, y(tick), &words));
    }
    parts.push(text(
        "middle",
        (LEFT + RIGHT) / 2.0,
        BOTTOM + 30.0,
        "operations for each byte",
    ));
    parts.push(text("start", 0.0, 8.0, "GFLOP/s"));
    let (start, ridge, roof) = (
        y(bandwidth * 10_f64.powf(INTENSITIES[0])),
        x(peak / bandwidth),
        y(peak),
    );
    parts.push(format!(
        r#"<path class="line thick muted" d="M{LEFT} {start:.1}L{ridge:.1} {roof:.1}H{RIGHT}"/>"#
    ));
    parts.push(text("end muted", ridge - 8.0, roof - 6.0, "float32 peak"));

    let ours =
        |x: f64, y: f64| format!(r#"<circle class="solid blue" cx="{x:.1}" cy="{y:.1}" r="3.5"/>"#);
    let theirs = |x: f64, y: f64| {
        let (x, y) = (x - 5.0, y - 5.0);
        format!(r#"<rect class="line orange" x="{x:.1}" y="{y:.1}" width="10" height="10"/>"#)
    };
    let mut spoken = Vec::new();
    for ([intensity, our_speed, their_speed], label, above) in points {
        let (x, our_y, their_y) = (x(intensity), y(our_speed), y(their_speed));
        parts.extend([theirs(x, their_y), ours(x, our_y)]);
        parts.push(match above {
            true => text("end", x - 4.0, our_y.min(their_y) - 14.0, label),
            false if x > RIGHT - 80.0 => text("end", x + 5.0, our_y.max(their_y) + 14.0, label),
            false => text("start", x + 7.0, our_y.max(their_y) + 11.0, label),
        });
        spoken.push(format!(
            "{label}: {our_speed:.0}, against {their_speed:.0}."
        ));
    }
    let (key_x, key_y) = (RIGHT - 100.0, BOTTOM - 36.0);
    parts.extend([
        ours(key_x, key_y),
        text("start", key_x + 12.0, key_y, "minitorch"),
    ]);
    parts.extend([
        theirs(key_x, key_y + 18.0),
        text("start", key_x + 12.0, key_y + 18.0, "fastest peer"),
    ]);

    let label = format!(
        "A roofline plot. minitorch's GFLOP/s, and the peer's. {}",
        spoken.join(" ")
    );
    let body = parts.join("\n  ").replace("small start", "small");
    format!("<svg viewBox=\"0 0 400 294\" role=\"img\" aria-label=\"{label}\">\n  {body}\n</svg>\n")
}

/// Returns a row's operations for each byte, our GFLOP/s and the fastest peer's.
fn place(row: &Row) -> [f64; 3] {
    let (Amount::Traffic { bytes, flops } | Amount::Arithmetic { bytes, flops }) = row.amount
    else {
        panic!("{:?} counts no operations", row.name)
    };
    let Timing { seconds, .. } = row.ours;
    let speed = flops as f64 / seconds / 1e9;
    [
        flops as f64 / bytes as f64,
        speed,
        speed / row.least_ratio(),
    ]
}

fn between(value: f64, [from, to]: [f64; 2], [start, end]: [f64; 2]) -> f64 {
    start + (value - from) / (to - from) * (end - start)
}

/// Returns the powers of ten between two exponents.
fn ticks([low, high]: [f64; 2]) -> impl Iterator<Item = f64> {
    (low.ceil() as i32..=high.floor() as i32).map(|power| 10_f64.powi(power))
}
