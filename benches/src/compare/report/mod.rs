//! Results as Markdown, which serves the terminal and the book alike.

#[cfg(test)]
mod book;
#[cfg(test)]
mod roofline;

use tabled::builder::Builder;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Style};

use crate::results::{Amount, Grid, Memory, Results, Row, Timing};

/// What the geometric mean of the rows that count towards it should reach.
const MEAN_TARGET: f64 = 1.5;

/// Returns every part that was measured.
pub fn whole(results: &Results) -> String {
    let mut parts = vec![overview(results)];
    let mut add = |title: &str, text: String| parts.push(format!("### {title}\n\n{text}"));
    for (title, peer, part) in [
        ("Sizes", "the fastest peer", &results.sweep),
        ("Threads", "PyTorch with as many threads", &results.threads),
    ] {
        if !part.lines.is_empty() {
            add(
                title,
                format!(
                    "Our speed, and in brackets its ratio to {peer}.\n\n{}",
                    grid(part)
                ),
            );
        }
    }
    if let Some(narrow) = &results.avx2 {
        add("AVX2", overview(narrow));
    }
    if let Some(peaks) = &results.memory {
        add("Memory", memory(peaks));
    }
    for (title, lines) in [("Skipped", &results.skipped), ("Failed", &results.failures)] {
        if !lines.is_empty() {
            add(title, format!("- {}", lines.join("\n- ")));
        }
    }
    parts.join("\n\n")
}

/// The machine, its limits and the table.
fn overview(results: &Results) -> String {
    let Results {
        machine,
        software,
        rounds,
        ..
    } = results;
    let mut text = format!("{machine}. {software}.");
    if let Some(limits) = results.limits {
        let [bytes, flops] = [limits.copy_bandwidth, limits.peak_flops].map(|it| figure(it / 1e9));
        text += &format!(
            "\nLimits: a copy moves {bytes} GB/s, and `float32` peaks at {flops} GFLOP/s."
        );
    }
    if !results.table.is_empty() {
        text += &format!("\nMedians of {rounds} rounds. Above a ratio of 1, minitorch is faster.");
        text += &format!("\n\n{}", table(&results.table));
    }
    text
}

fn table(rows: &[Row]) -> String {
    let mut lines =
        vec![["Work", "minitorch", "Peer", "Its speed", "Ratio", "Target"].map(String::from)];
    let counted: Vec<_> = rows
        .iter()
        .filter(|row| row.in_mean)
        .map(Row::least_ratio)
        .collect();
    for (index, row) in rows.iter().enumerate() {
        let cell = |timing: Timing| {
            format!(
                "{}\u{a0}±{:.0}%",
                speed(row.amount, timing),
                100.0 * timing.spread
            )
        };
        let mut ours = [row.name.clone(), cell(row.ours)];
        for &(rival, timing) in &row.rivals {
            let ([name, speed], ratio) =
                (std::mem::take(&mut ours), timing.seconds / row.ours.seconds);
            let target = rival
                .target
                .map(|target| verdict(ratio, target))
                .unwrap_or_default();
            lines.push([
                name,
                speed,
                rival.library.to_string(),
                cell(timing),
                format!("{ratio:.2}"),
                target,
            ]);
        }
        // The rows that count come first.
        if index + 1 == counted.len() && counted.len() > 1 {
            let mean = counted
                .iter()
                .product::<f64>()
                .powf(1.0 / counted.len() as f64);
            let name = format!("geometric mean of these {}", counted.len());
            let [a, b, c] = Default::default();
            lines.push([
                name,
                a,
                b,
                c,
                format!("{mean:.2}"),
                verdict(mean, MEAN_TARGET),
            ]);
        }
    }
    markdown(lines)
}

fn grid(grid: &Grid) -> String {
    let mut lines = vec![[&["Work".to_owned()], &grid.columns[..]].concat()];
    for (name, rows) in &grid.lines {
        let cell =
            |row: &Row| format!("{} ({:.2})", speed(row.amount, row.ours), row.least_ratio());
        let cells = rows
            .iter()
            .map(|row| row.as_ref().map_or("not run".into(), cell));
        lines.push([name.clone()].into_iter().chain(cells).collect());
    }
    markdown(lines)
}

fn memory(
    Memory {
        name,
        steps,
        ours,
        torch,
    }: &Memory,
) -> String {
    let mut lines =
        vec![["Peak after", "minitorch", "PyTorch", "Ratio", "Target"].map(String::from)];
    for ((steps, &ours), &torch) in steps.iter().zip(ours).zip(torch) {
        let ratio = torch as f64 / ours as f64;
        let [ours, torch] = [ours, torch].map(|bytes| format!("{} MB", figure(bytes as f64 / 1e6)));
        lines.push([
            format!("{steps} steps"),
            ours,
            torch,
            format!("{ratio:.2}"),
            verdict(ratio, 1.0),
        ]);
    }
    format!(
        "{name}. Above a ratio of 1, minitorch takes less.\n\n{}",
        markdown(lines)
    )
}

fn verdict(ratio: f64, target: f64) -> String {
    format!(
        "{target},\u{a0}{}",
        if ratio >= target { "met" } else { "**missed**" }
    )
}

fn speed(amount: Amount, Timing { seconds, .. }: Timing) -> String {
    let (value, unit) = match amount {
        Amount::Traffic { bytes, .. } => (bytes as f64 / seconds / 1e9, "GB/s"),
        Amount::Arithmetic { flops, .. } => match flops as f64 / seconds / 1e9 {
            billions @ ..10_000.0 => (billions, "GFLOP/s"),
            billions => (billions / 1e3, "TFLOP/s"),
        },
        Amount::Call if seconds >= 0.01 => (seconds * 1e3, "ms"),
        Amount::Call if seconds < 1e-6 => (seconds * 1e9, "ns"),
        Amount::Call => (seconds * 1e6, "µs"),
    };
    format!("{}\u{a0}{unit}", figure(value))
}

/// Gives about three digits.
fn figure(value: f64) -> String {
    let decimals = [100.0, 10.0]
        .into_iter()
        .filter(|&limit| value < limit)
        .count();
    format!("{value:.decimals$}")
}

/// Lays out a table whose columns, after the first, are flush right.
fn markdown(lines: Vec<impl IntoIterator<Item = String>>) -> String {
    let mut table = Builder::from_iter(lines).build();
    table
        .with(Style::markdown())
        .modify(Columns::new(1..), Alignment::right());
    let mut lines: Vec<_> = table.to_string().lines().map(String::from).collect();
    lines[1] = lines[1].replace("-|", ":|").replacen(":|", "-|", 1);
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::library::Library;
    use crate::results::Rival;

    #[test]
    fn a_target_is_met_from_its_ratio_on() {
        let timing = |seconds| Timing {
            seconds,
            spread: 0.031,
        };
        let row = |theirs| Row {
            name: "add".into(),
            amount: Amount::Traffic {
                bytes: 3_000_000_000,
                flops: 0,
            },
            in_mean: true,
            ours: timing(2.0),
            rivals: vec![(
                Rival {
                    library: Library::Torch,
                    target: Some(1.0),
                },
                timing(theirs),
            )],
        };
        let text = table(&[row(2.0), row(1.0), row(16.0)]).replace([' ', '\u{a0}'], "");
        let expected = [
            "|add|1.50GB/s±3%|PyTorch|1.50GB/s±3%|1.00|1,met|",
            "|add|1.50GB/s±3%|PyTorch|3.00GB/s±3%|0.50|1,**missed**|",
            "|add|1.50GB/s±3%|PyTorch|0.19GB/s±3%|8.00|1,met|",
            "|geometricmeanofthese3||||1.59|1.5,met|",
        ];
        assert_eq!(text.lines().skip(2).collect::<Vec<_>>(), expected);
    }
}
