//! `minitorch bench`: checks and times a learner's kernels, with the harness that grades them.

mod table;

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail, ensure};
use minitorch_classroom::build::{Builder, Plan};
use minitorch_coursework::course::{Course, Role, Tree};
use minitorch_coursework::submission::Files;
use minitorch_coursework::verdict::{Monitor, report};
use minitorch_coursework::workspace::{Workspace, disk};
use minitorch_grader::outcome::{Cause, Failure, Machine, Outcome};
use minitorch_grader::problem::{self, Device, Problem};
use minitorch_grader::timer::{Counts, Timer};
use minitorch_process::sandbox;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const WORK: &str = "target/bench";
const HISTORY: &str = ".minitorch/local/bench.json";

#[derive(clap::Args)]
pub struct Args {
    /// A problem such as cpu-gemm/naive, or a chapter [default: all that are unlocked]
    problem: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Report {
    machine: Option<Machine>,
    /// The compiler's, if the kernels do not build.
    errors: Vec<String>,
    notes: Vec<String>,
    /// Why a GPU that the machine seems to have was not used.
    #[serde(skip)]
    gpu_fault: Option<String>,
    /// A class's runner has no reference to compare with.
    #[serde(skip)]
    has_reference: bool,
    problems: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    id: &'static str,
    device: Device,
    sizes: String,
    #[serde(flatten)]
    outcome: Outcome,
    /// What the simulator counted, where there is no GPU.
    counts: Option<Counts>,
    /// The time of the last run on this hardware.
    last_seconds: Option<f64>,
}

#[derive(Default, Deserialize, Serialize)]
struct History {
    /// By the hardware's name, then by problem and sizes.
    seconds: BTreeMap<String, BTreeMap<String, f64>>,
}

/// Returns `false` if a kernel that has been written fails.
pub fn run(workspace: Workspace, args: &Args) -> Result<bool> {
    let report = measure(workspace, args.problem.as_deref())?;
    if args.json {
        print!("{}", disk::to_json(&report.to_json()?)?);
    } else if report.errors.is_empty() {
        println!("{}", table::render(&report));
    } else {
        println!("{}", report::compile_errors(&report.errors));
    }
    let is_wrong =
        |row: &Row| matches!(&row.outcome, Outcome::Failed(it) if it.cause != Cause::Unsolved);
    Ok(report.errors.is_empty() && !report.problems.iter().any(is_wrong))
}

fn measure(workspace: Workspace, name: Option<&str>) -> Result<Report> {
    let (course, current) = (workspace.course, workspace.unlocked()?);
    let is_unlocked = |it: &&Problem| {
        course
            .chapter(it.chapter)
            .is_ok_and(|it| it.number <= current.number)
    };
    let unlocked: Vec<_> = problem::ALL.iter().filter(is_unlocked).collect();
    let mut chosen = name.map_or_else(|| Ok(unlocked.clone()), |name| select(workspace, name))?;
    let Some(last) = unlocked.last() else {
        let first = course
            .chapter(problem::ALL[0].chapter)
            .ok()
            .context("this course has no kernels to time.")?;
        bail!(
            "there is nothing to time yet: you are on {current}.\nThe first kernels come in {first}."
        );
    };

    let has_reference = course.class.is_none();
    if !has_reference {
        chosen = for_class(course, chosen)?;
    }

    ensure!(
        cfg!(unix),
        "timing kernels needs Linux or macOS. On Windows, work inside WSL."
    );

    // All that is unlocked is built, so that choosing another problem builds nothing.
    let stage = course.chapter(last.chapter)?.number;
    let exercises = course
        .exercises()
        .filter(|(chapter, it)| chapter.number <= stage && it.file.starts_with("kernels/"));
    let exercises = exercises.map(|(_, it)| it.id.clone()).collect();
    let plan = Plan {
        exercises,
        problems: unlocked,
        ..Plan::default()
    };
    let sources = Tree::read(workspace.root)?;
    let kernels = sources
        .files()
        .filter(|(path, _)| path.starts_with("kernels/"));
    let files: Files = kernels
        .map(|(path, bytes)| (path.to_owned(), bytes.to_vec()))
        .collect();

    let (work, monitor) = (workspace.root.join(WORK), Monitor::visible()?);
    let _lock = disk::lock(&work.join("lock"))?;
    let (reference, own) = (work.join("reference"), work.join("own"));
    let builder = Builder::for_learner(course, &plan, &work, &reference, &monitor)?;
    let checked = builder.build(&files, &own, &monitor)?;
    if !checked.errors.is_empty() {
        return Ok(Report {
            errors: checked.errors,
            ..Report::default()
        });
    }

    monitor.say("Measuring this machine".to_owned());
    let mut timer = match has_reference {
        true => Timer::new(&reference, &chosen)?,
        false => Timer::without_reference(&own, &chosen)?,
    };
    let machine = timer.machine().clone();
    let mut problems = Vec::new();
    for chapter in chosen.chunk_by(|a, b| a.chapter == b.chapter) {
        monitor.progress("Running", problems.len(), chosen.len(), chapter[0].chapter);
        let rows: Vec<_> = if machine.hardware(chapter[0].device).is_some() {
            chapter
                .iter()
                .zip(timer.time(&own, chapter)?)
                .map(|(it, outcome)| Row::new(it, outcome))
                .collect()
        } else {
            chapter
                .iter()
                .zip(timer.simulate(&own, chapter)?)
                .map(Row::simulated)
                .collect()
        };
        problems.extend(rows);
    }
    remember(workspace, &machine, &mut problems)?;
    let is_simulated = machine.gpu.is_none() && chosen.iter().any(|it| it.device == Device::Cuda);
    let gpu_fault = (is_simulated && sandbox::has_gpu()).then(|| timer.why_no_gpu().to_owned());
    let (machine, notes) = (Some(machine), checked.notes);
    Ok(Report {
        machine,
        errors: Vec::new(),
        notes,
        gpu_fault,
        has_reference,
        problems,
    })
}

fn select(workspace: Workspace, name: &str) -> Result<Vec<&'static Problem>> {
    let chapter = workspace.course.chapter(name).ok();
    let problems = problem::select(chapter.map_or(name, |chapter| &chapter.id))?;
    workspace.chapter(Some(problems[0].chapter))?;
    Ok(problems)
}

/// The assigned kernels among `problems` or, if there are none, those that are given.
fn for_class(
    course: &Course,
    mut problems: Vec<&'static Problem>,
) -> Result<Vec<&'static Problem>> {
    let has = |problem: &Problem, role| {
        let mut exercises = problem
            .exercises
            .iter()
            .filter_map(|id| course.exercise(id));
        exercises.any(|(_, exercise)| exercise.role == role)
    };
    problems.retain(|problem| !has(problem, Role::Withheld));
    if problems.iter().any(|problem| has(problem, Role::Assigned)) {
        problems.retain(|problem| has(problem, Role::Assigned));
    }
    ensure!(
        !problems.is_empty(),
        "there is nothing to time: that needs an exercise which is not assigned.\n\
         ASSIGNMENT.md lists your exercises."
    );
    Ok(problems)
}

/// Gives each row the last run's time, and keeps this run's for the next.
fn remember(workspace: Workspace, machine: &Machine, rows: &mut [Row]) -> Result<()> {
    let path = workspace.root.join(HISTORY);
    // It is only for comparison, so a damaged one is begun again.
    let mut history: History = disk::read_json(&path).ok().flatten().unwrap_or_default();
    for row in rows {
        if let (Outcome::Timed(timing), Some(hardware)) =
            (&row.outcome, machine.hardware(row.device))
        {
            let times = history.seconds.entry(hardware.name.clone()).or_default();
            row.last_seconds =
                times.insert(format!("{} {}", row.id, row.sizes), timing.student.seconds);
        }
    }
    disk::write_json(&path, &history)
}

impl Report {
    fn to_json(&self) -> Result<Value> {
        let mut json = serde_json::to_value(self)?;
        if !self.has_reference {
            let rows = json["problems"].as_array_mut().into_iter().flatten();
            for row in rows.filter_map(Value::as_object_mut) {
                row.remove("reference");
            }
        }
        Ok(json)
    }
}

impl Row {
    fn new(problem: &Problem, outcome: Outcome) -> Self {
        let &Problem {
            id, device, work, ..
        } = problem;
        Self {
            id,
            device,
            sizes: work.to_string(),
            outcome,
            counts: None,
            last_seconds: None,
        }
    }

    fn simulated((problem, result): (&&Problem, Result<Counts, Failure>)) -> Self {
        let counts = result.as_ref().ok().copied();
        let reason = "It is right on the simulator, which gives no time.".to_owned();
        let outcome = result.map_or_else(Outcome::Failed, |_| Outcome::Ungraded { reason });
        Self {
            sizes: problem.awkward_work().to_string(),
            counts,
            ..Self::new(problem, outcome)
        }
    }
}
