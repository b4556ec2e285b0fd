//! The parts of a run.

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use minitorch::Device;
use minitorch_kernels::cpu::{num_threads, simd_level};
use minitorch_worker::limits::Limits;

use crate::library::Library;
use crate::measure::side_by_side;
use crate::peer::Peers;
use crate::results::{FORMAT, Grid, Results, Row};
use crate::works::{self, Work};
use crate::{Args, Part, memory};

/// The sweep's sizes, as multiples of the usual number of elements.
const SCALES: [(f64, &str); 4] = [
    (0.01, "×0.01"),
    (0.1, "×0.1"),
    (1.0, "Usual"),
    (10.0, "×10"),
];

struct Run<'a> {
    args: &'a Args,
    peers: Peers,
    results: Results,
}

/// Measures all that `args` asks for.
pub fn run(args: &Args) -> Result<Results> {
    let device = args.device;
    ensure!(
        device != Device::Meta,
        "nothing runs on meta. Expected cpu, cuda or cuda:N."
    );
    let known: Vec<_> = works::all(device, 1.0)
        .into_iter()
        .map(|work| work.name)
        .collect();
    for name in &args.names {
        let is_known = known.iter().any(|known| known.contains(name));
        ensure!(
            is_known,
            "no work is named {name:?}. There are:\n  {}",
            known.join("\n  ")
        );
    }
    if cfg!(debug_assertions) {
        eprintln!("warning: this build is not optimised. Add --release for times that count.");
    }
    crate::measure::synchronize(device)?;
    let (peers, [mut machine, software]) = Peers::start(device)?;
    if device == Device::Cpu {
        machine += &format!(", {} threads, {}", num_threads(), simd_level());
    }
    let results = Results {
        format: FORMAT,
        machine,
        software,
        rounds: args.rounds,
        ..Results::default()
    };
    let mut run = Run {
        args,
        peers,
        results,
    };

    // Memory comes first, while neither process has freed any that it could use again.
    // The limits are measured twice, some time apart, since a shared machine has slow spells.
    use Part::{Avx2, Limits, Memory, Sweep, Table, Threads};
    for part in [Memory, Limits, Table, Limits, Sweep, Threads, Avx2] {
        if args.wants(part) {
            if let Err(error) = run.part(part) {
                run.fail(&flag(part), &error);
            }
            args.save
                .as_deref()
                .map_or(Ok(()), |path| run.results.save(path))?;
        }
    }
    Ok(run.results)
}

impl Run<'_> {
    fn part(&mut self, part: Part) -> Result<()> {
        match (part, self.args.device) {
            (Part::Memory, device) if memory::is_measurable(device) => {
                self.results.memory = Some(memory::of_training(device, &mut self.peers)?);
            }
            (Part::Memory, _) => self.results.skipped.push("memory: it needs Linux".into()),
            (Part::Limits, Device::Cuda(index)) => self.raise_limits(Limits::of_gpu(index)?),
            (Part::Limits, _) => self.raise_limits(Limits::of_cpu(num_threads())),
            (Part::Table, _) => {
                for work in self.works(1.0) {
                    let row = self.row(work, self.args.rounds);
                    self.results.table.extend(row);
                }
            }
            (Part::Sweep, _) => self.sweep(),
            (Part::Threads, Device::Cpu) => self.threads()?,
            (Part::Avx2, Device::Cpu) if simd_level() == "avx512" => self.avx2()?,
            (Part::Threads | Part::Avx2, _) => {}
        }
        Ok(())
    }

    fn raise_limits(&mut self, found: Limits) {
        let limits = self.results.limits.get_or_insert(found);
        limits.copy_bandwidth = limits.copy_bandwidth.max(found.copy_bandwidth);
        limits.peak_flops = limits.peak_flops.max(found.peak_flops);
    }

    /// Returns the work that was asked for, which goes by its name at the usual size.
    fn works(&self, scale: f64) -> Vec<Work> {
        let Args { names, device, .. } = self.args;
        let is_asked = |name: &str| names.is_empty() || names.iter().any(|it| name.contains(it));
        let pairs = works::all(*device, 1.0)
            .into_iter()
            .zip(works::all(*device, scale));
        pairs
            .filter(|(usual, _)| is_asked(&usual.name))
            .map(|(_, work)| work)
            .collect()
    }

    fn sweep(&mut self) {
        let mut grid = self.grid(|work| work.is_swept);
        for (scale, heading) in SCALES {
            grid.columns.push(heading.into());
            let works = self.works(scale).into_iter().filter(|work| work.is_swept);
            for (mut work, (_, rows)) in works.zip(&mut grid.lines) {
                work.rivals
                    .retain(|rival| matches!(rival.library, Library::Torch | Library::Numpy));
                let known = self
                    .results
                    .table
                    .iter()
                    .find(|row| row.name == work.name)
                    .cloned();
                let known = known.map(|mut row| {
                    row.rivals.truncate(work.rivals.len());
                    row
                });
                rows.push(known.or_else(|| self.row(work, self.args.rounds.div_ceil(2))));
            }
        }
        self.results.sweep = grid;
    }

    fn threads(&mut self) -> Result<()> {
        let (most, mut grid) = (num_threads(), self.grid(|work| work.is_threaded));
        let powers = (0..)
            .map(|power| 1 << power)
            .take_while(|&count| count < most);
        for count in powers.chain([most]) {
            self.peers.set_threads(count)?;
            grid.columns.push(format!(
                "{count} thread{}",
                if count == 1 { "" } else { "s" }
            ));
            let works = self.works(1.0).into_iter().filter(|work| work.is_threaded);
            for (mut work, (_, rows)) in works.zip(&mut grid.lines) {
                // OpenBLAS takes its number of threads once, when it starts.
                work.rivals.retain(|rival| rival.library == Library::Torch);
                rows.push(self.row(work, self.args.rounds.div_ceil(2)));
            }
        }
        self.results.threads = grid;
        Ok(())
    }

    fn grid(&self, keep: fn(&Work) -> bool) -> Grid {
        let lines = self
            .works(1.0)
            .into_iter()
            .filter(keep)
            .map(|work| (work.name, Vec::new()));
        Grid {
            columns: Vec::new(),
            lines: lines.collect(),
        }
    }

    /// Every library chooses its instructions when it starts, so this takes another process.
    fn avx2(&mut self) -> Result<()> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .env("MINITORCH_SIMD", "avx2")
            .stderr(Stdio::inherit());
        command.args([
            "--json",
            "--only=limits,table",
            &format!("--rounds={}", self.args.rounds),
        ]);
        command.args(
            self.args
                .without
                .iter()
                .map(|&peer| format!("--without={}", flag(peer))),
        );
        let output = command.arg("--").args(&self.args.names).output()?;
        let narrow = Results::parse(&String::from_utf8_lossy(&output.stdout));
        let narrow = narrow.ok().context("its process gave no results.")?;
        self.results
            .failures
            .extend(narrow.failures.iter().map(|it| format!("AVX2: {it}")));
        self.results.avx2 = Some(Box::new(narrow));
        Ok(())
    }

    fn row(&mut self, mut work: Work, rounds: u8) -> Option<Row> {
        eprintln!("{}", work.name);
        work.rivals
            .retain(|rival| !self.args.without.contains(&rival.library));
        let Self {
            args,
            peers,
            results,
        } = self;
        let row = side_by_side(&work, args.device, peers, rounds, &mut results.skipped);
        row.map_err(|error| self.fail(&work.name, &error))
            .ok()
            .flatten()
    }

    fn fail(&mut self, name: &str, error: &anyhow::Error) {
        eprintln!("error: {name}: {error:#}");
        self.results.failures.push(format!("{name}: {error:#}"));
    }
}

/// Returns a value as the command line spells it.
fn flag(value: impl ValueEnum) -> String {
    value
        .to_possible_value()
        .expect("no value is skipped")
        .get_name()
        .to_owned()
}
