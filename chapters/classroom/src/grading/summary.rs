//! What the instructor sees in the terminal.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::HumanDuration;

use crate::class::{Adjustments, Card, Folder, Register, Status};
use crate::output;
use crate::output::text::{one_line, points};

/// The most students that one remark names.
const MAX_NAMED: usize = 20;
const MAX_REASON_LINES: usize = 6;

/// Counts students as they are done.
pub struct Progress {
    done: usize,
    total: usize,
    last: Instant,
    /// How long each student took who needed any work.
    durations: Vec<Duration>,
}

impl Progress {
    pub fn new(total: usize) -> Self {
        Self {
            done: 0,
            total,
            last: Instant::now(),
            durations: Vec::new(),
        }
    }

    /// The line for one more student.
    pub fn line(&mut self, card: &Card, was_worked_on: bool) -> String {
        let took = std::mem::replace(&mut self.last, Instant::now()).elapsed();
        self.done += 1;
        let Self { done, total, .. } = *self;
        let mut remark = if card.member.group.is_empty() {
            "unchanged"
        } else {
            "as their group"
        }
        .to_owned();
        if was_worked_on {
            self.durations.push(took);
            self.durations.sort();
            remark = format!("{:.1} s", took.as_secs_f64());
            // The median leaves out the first student's wait for the reference.
            if self.durations.len() > 2 && done < total {
                let left = self.durations[self.durations.len() / 2].mul_f64((total - done) as f64);
                remark += &format!(", about {} to go", HumanDuration(left));
            }
        }
        let name = one_line(&card.member.student.name);
        let name = console::pad_str(&name, 28, console::Alignment::Left, Some("…"));
        let (score, width) = (
            card.score().map(points).unwrap_or_default(),
            total.to_string().len(),
        );
        let line = format!(
            "[{done:width$}/{total}] {name} {:13} {score:>6}  {remark}",
            card.status
        );
        line.trim_end().to_owned()
    }
}

/// Writes the outputs, unless the folder is a shard, and says what came of the class.
pub fn conclude(folder: &Folder, register: &Register, adjustments: &Adjustments) -> Result<()> {
    let (mut cards, root) = (
        folder.cards(register, adjustments)?,
        folder.root().display(),
    );
    let count = |status| cards.iter().filter(|card| card.status == status).count();
    let statuses = Status::ALL.into_iter().filter(|&status| count(status) > 0);
    let counts: Vec<_> = statuses
        .map(|status| format!("{} {status}", count(status)))
        .collect();
    println!("\nOf {}: {}.", cards.len(), counts.join(", "));

    let name = |remark: &str, is_meant: fn(&Card) -> bool| {
        let meant: Vec<_> = cards.iter().filter(|card| is_meant(card)).collect();
        if !meant.is_empty() {
            println!("{remark}: {}", names(&meant));
        }
    };
    name("Late", |card| card.is_late());
    name("Missing", |card| card.status == Status::Missing);
    name("With code that did not compile", |card| {
        card.status == Status::CompileError || !card.uncompiled().is_empty()
    });
    name("With notes on what they handed in", |card| {
        !card.notes().is_empty()
    });
    name("Flagged for integrity", |card| {
        !card.integrity_flags().is_empty()
    });
    name(
        "Lost points on a noisy time, so regrade with `--student` when the machine is idle",
        |card| card.may_have_lost_to_noise(),
    );
    register
        .notes
        .iter()
        .for_each(|note| println!("Note: {}", one_line(note)));
    explain_those_without_a_score(&cards);
    let is_waiting = |card: &Card| {
        !card.examined.untimed(&register.rubric).is_empty() && folder.can_time(&card.member.key)
    };
    let is_any_waiting = cards.iter().any(is_waiting);

    if let Some(shard) = register.shard {
        println!("\nThis is shard {shard}. `minitorch class merge` writes the class's results.");
    } else {
        for warning in output::publish(folder, register, &mut cards)? {
            println!("{warning}");
        }
        println!("\nWrote report.html, the tables of scores and the feedback in {root}.");
    }
    if is_any_waiting {
        println!("To time what is built, here or on another machine: minitorch class time {root}");
    }
    Ok(())
}

/// Those who have the same reason are named together, with the remedy for the first of them.
fn explain_those_without_a_score(cards: &[Card]) {
    let mut by_reason = BTreeMap::<_, Vec<_>>::new();
    for card in cards.iter().filter(|card| card.score().is_none()) {
        // Each held upload has a code of its own to accept it by.
        let upload = (card.status == Status::Held).then_some(&card.source);
        by_reason
            .entry((card.status.to_string(), &card.reason, upload))
            .or_default()
            .push(card);
    }
    if !by_reason.is_empty() {
        println!("\nThese have no score, and are left out of the gradebook's files.");
    }
    for ((status, reason, _), cards) in by_reason {
        println!("\n{} ({status})", names(&cards));
        for line in reason
            .lines()
            .take(MAX_REASON_LINES)
            .chain(cards[0].remedy.lines())
        {
            println!("  {}", one_line(line));
        }
    }
}

fn names(cards: &[&Card]) -> String {
    let mut names: Vec<_> = cards
        .iter()
        .map(|card| one_line(&card.member.student.name))
        .collect();
    let others = names.split_off(names.len().min(MAX_NAMED)).len();
    names.extend((others > 0).then(|| format!("and {others} more, whom grades.csv lists")));
    names.join("; ")
}
