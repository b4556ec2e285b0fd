//! Timing what has been built. This needs neither the submissions nor a compiler.

use anyhow::Result;
use minitorch_coursework::verdict::Monitor;
use minitorch_grader::outcome::Outcome;
use minitorch_grader::problem::Problem;
use minitorch_grader::timer::Timer;

use super::stop_if_interrupted;
use super::summary::Progress;
use crate::class::{
    Adjustments, Card, Circumstances, Evidence, Folder, Kind, Part, Record, Register, Rubric, Trial,
};

/// How often a problem is timed while noise may be what costs it points.
const MAX_TRIES: usize = 3;

pub struct Timekeeper<'a> {
    folder: &'a Folder,
    rubric: &'a Rubric,
    /// Made when first needed.
    timer: Option<Timer>,
}

impl<'a> Timekeeper<'a> {
    pub fn new(folder: &'a Folder, rubric: &'a Rubric) -> Self {
        Self {
            folder,
            rubric,
            timer: None,
        }
    }

    /// Times the problems that `record` still lacks, and stores it. Returns whether there were any.
    pub fn complete(&mut self, key: &str, record: &mut Record) -> Result<bool> {
        let Evidence::Examined(examined) = &mut record.evidence else {
            return Ok(false);
        };
        let mut open = examined.untimed(self.rubric);
        if open.is_empty() {
            self.folder.remove_build(key)?;
            return Ok(false);
        }
        for _ in 0..MAX_TRIES {
            let trials = self.time(key, &open).unwrap_or_else(|error| {
                let outcome = Outcome::Ungraded {
                    reason: format!("{error:#}"),
                };
                vec![
                    Trial {
                        outcome,
                        hardware: None,
                        protection: None
                    };
                    open.len()
                ]
            });
            stop_if_interrupted()?;
            for (problem, trial) in open.iter().zip(trials) {
                examined.add_trial(problem.id, trial);
            }
            open.retain(|problem| self.lost_to_noise(problem, &examined.trials[problem.id]));
            if open.is_empty() {
                break;
            }
        }
        let is_done = examined.untimed(self.rubric).is_empty();
        self.folder.set_record(key, record)?;
        if is_done {
            self.folder.remove_build(key)?;
        }
        Ok(true)
    }

    fn lost_to_noise(&self, problem: &Problem, trial: &Trial) -> bool {
        let Outcome::Timed(timing) = &trial.outcome else {
            return false;
        };
        let loses = |part: &Part| match part.kind {
            Kind::Speed(thresholds) => {
                part.points > 0.0 && thresholds.share(timing.speedup()) < 1.0
            }
            _ => false,
        };
        trial.is_noisy()
            && self
                .rubric
                .parts
                .iter()
                .any(|it| it.id == problem.id && loses(it))
    }

    fn time(&mut self, key: &str, problems: &[&'static Problem]) -> Result<Vec<Trial>> {
        // The timer would take a lost build for one that failed.
        anyhow::ensure!(
            self.folder.can_time(key),
            "its program is not in builds/. Copy the whole folder, or run `minitorch grade` again."
        );
        let timer = match &mut self.timer {
            Some(timer) => timer,
            none => none.insert(Timer::new(
                &self.folder.reference_build(),
                &self.rubric.problems(),
            )?),
        };
        let outcomes = timer.time(&self.folder.build(key), problems)?;
        let trial = |(problem, outcome): (&&Problem, Outcome)| {
            let hardware = timer.machine().hardware(problem.device).cloned();
            let ran = !matches!(outcome, Outcome::Ungraded { .. });
            Trial {
                outcome,
                hardware,
                protection: ran.then(|| timer.protection()),
            }
        };
        Ok(problems.iter().zip(outcomes).map(trial).collect())
    }
}

/// Times all that is built in `folder`.
pub fn time_class(folder: &Folder, register: &Register, adjustments: &Adjustments) -> Result<()> {
    let rulings = adjustments.rulings(register)?;
    let history = folder.history()?;
    let mut teams = register.teams();
    teams.retain(|team| team[0].submitted && !register.pending.contains(&team[0].key));
    let (monitor, mut progress) = (Monitor::visible()?, Progress::new(teams.concat().len()));
    let mut timekeeper = Timekeeper::new(folder, &register.rubric);
    for team in teams {
        let Some(mut record) = folder.record(&team[0].key, &register.plan)? else {
            continue;
        };
        let mut is_new = timekeeper.complete(&team[0].key, &mut record)?;
        for member in team {
            folder.set_record(&member.key, &record)?;
            let circumstances = Circumstances::of(member, &rulings, &history);
            let card = Card::adjusted(
                &register.rubric,
                member,
                Some(record.clone()),
                circumstances,
            );
            monitor.println(progress.line(&card, std::mem::take(&mut is_new)));
        }
        stop_if_interrupted()?;
    }
    Ok(())
}
