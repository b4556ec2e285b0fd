//! What `minitorch bench` prints: a table for each device, then what has no time and why.

use console::style;
use minitorch_classroom::output::text::{figure, rate};
use minitorch_grader::outcome::{Cause, Hardware, Outcome, Timing};
use minitorch_grader::problem::Device;
use minitorch_grader::timer::Counts;
use tabled::Table;
use tabled::builder::Builder;
use tabled::settings::location::ByColumnName;
use tabled::settings::object::Columns;
use tabled::settings::{Alignment, Remove, Style};

use super::{Report, Row};

const REFERENCE: &str = "Reference";

pub fn render(report: &Report) -> String {
    let mut sections = Vec::new();
    for device in [Device::Cpu, Device::Cuda] {
        let rows: Vec<_> = report
            .problems
            .iter()
            .filter(|row| row.device == device)
            .collect();
        sections.extend(
            match report.machine.as_ref().and_then(|it| it.hardware(device)) {
                Some(hardware) => times(hardware, &rows, report.has_reference),
                None => counts(&rows),
            },
        );
    }
    sections.extend(
        report
            .gpu_fault
            .iter()
            .map(|why| format!("The GPU was not used: {why}")),
    );
    let mut unsolved = Vec::new();
    for Row {
        id,
        outcome,
        counts,
        ..
    } in &report.problems
    {
        match outcome {
            Outcome::Timed(timing) => {
                sections.extend(timing.flags.iter().map(|flag| format!("{id}: {flag}.")));
            }
            Outcome::Failed(failure) if failure.cause == Cause::Unsolved => unsolved.push(*id),
            Outcome::Failed(failure) => {
                sections.push(format!(
                    "{} {}",
                    style(format!("{id} fails.")).red(),
                    failure.message
                ));
            }
            Outcome::Ungraded { reason } if counts.is_none() => {
                sections.push(format!("{id} was not timed. {reason}"));
            }
            Outcome::Ungraded { .. } => {}
        }
    }
    if !unsolved.is_empty() {
        sections.push(textwrap::fill(
            &format!("Not solved yet: {}.", unsolved.join(", ")),
            wrapping(),
        ));
    }
    sections.extend(report.notes.iter().cloned());
    sections.join("\n\n")
}

fn wrapping() -> textwrap::Options<'static> {
    textwrap::Options::new(96).word_splitter(textwrap::WordSplitter::NoHyphenation)
}

fn times(hardware: &Hardware, rows: &[&Row], has_reference: bool) -> Option<String> {
    let timed = |row: &&Row| match &row.outcome {
        Outcome::Timed(timing) => Some(time_cells(row, timing, hardware)),
        _ => None,
    };
    let mut table = table(
        [
            "Problem", "Time", "Speed", REFERENCE, "Vendor", "Limit", "Last run",
        ],
        rows.iter().filter_map(timed).collect(),
    )?;
    if !has_reference {
        table.with(Remove::column(ByColumnName::new(REFERENCE)));
    }
    let (bytes, flops) = (
        hardware.bytes_per_second / 1e9,
        hardware.flops_per_second / 1e9,
    );
    let heading = format!("{}: {bytes:.0} GB/s, {flops:.0} GFLOP/s", hardware.name);
    let vendor = match rows[0].device {
        Device::Cpu => "OpenBLAS",
        Device::Cuda => "cuBLAS",
    };
    let key = style(format!(
        "Ratios are your speed over the other's, so higher is better.\n\
         The vendor is {vendor}, if it is installed. It has only the matrix products."
    ));
    Some(format!(
        "{}\n\n{table}\n\n{}",
        style(heading).bold(),
        key.dim()
    ))
}

fn time_cells(row: &Row, timing: &Timing, hardware: &Hardware) -> [String; 7] {
    let seconds = timing.student.seconds;
    let (speed, unit) = rate(timing);
    let ratio =
        |other: Option<f64>| other.map_or("-".to_owned(), |it| format!("{:.2}x", it / seconds));
    // The limit on arithmetic is that of `float32`, which tensor cores are not bound by.
    let limit =
        (timing.flops / hardware.flops_per_second).max(timing.bytes / hardware.bytes_per_second);
    [
        row.id.to_owned(),
        format!(
            "{} ms ±{:.1}%",
            figure(seconds * 1e3),
            100.0 * timing.student.noise
        ),
        format!("{} {unit}", figure(speed)),
        ratio(Some(timing.reference.seconds)),
        ratio(timing.vendor.map(|it| it.seconds)),
        ratio(Some(limit).filter(|_| !row.id.starts_with("tensor-cores/"))),
        ratio(row.last_seconds),
    ]
}

fn counts(rows: &[&Row]) -> Option<String> {
    let cells = |(row, counts): (&&Row, Counts)| {
        let sectors = counts.global_sectors as f64 / counts.global_requests.max(1) as f64;
        [
            row.id.to_owned(),
            counts.global_requests.to_string(),
            format!("{sectors:.1}"),
            counts.global_atomics.to_string(),
            counts.shared_requests.to_string(),
            counts.bank_conflicts.to_string(),
            counts.divergent_branches.to_string(),
            counts.barriers.to_string(),
        ]
    };
    let table = table(
        [
            "Problem",
            "Global",
            "Sectors",
            "Atomics",
            "Shared",
            "Conflicts",
            "Diverged",
            "Barriers",
        ],
        rows.iter()
            .filter_map(|row| Some((row, row.counts?)))
            .map(cells)
            .collect(),
    )?;
    let heading =
        style("No GPU, so no times. These are right on the simulator, which counted:").bold();
    let key =
        "Counts are of warps, on small inputs; sectors are for each request to global memory.";
    Some(format!("{heading}\n\n{table}\n\n{}", style(key).dim()))
}

fn table<const N: usize>(titles: [&str; N], rows: Vec<[String; N]>) -> Option<Table> {
    (!rows.is_empty()).then(|| {
        let mut table =
            Builder::from_iter([titles.map(str::to_owned)].into_iter().chain(rows)).build();
        let style = Style::psql().remove_vertical();
        table
            .with(style)
            .modify(Columns::new(1..), Alignment::right());
        table
    })
}
