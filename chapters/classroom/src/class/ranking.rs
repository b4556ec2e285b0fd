//! Ranking students, so that results closer than their noise tie.

use minitorch_grader::problem::Device;

use super::card::Line;
use super::{Card, Kind, Status};

/// A value, and how far it may be off.
#[derive(Clone, Copy)]
pub struct Measure {
    pub value: f64,
    noise: f64,
}

impl Measure {
    fn ties(self, other: Self) -> bool {
        // The same points may have been added in another order.
        (self.value - other.value).abs() <= self.noise.max(other.noise) + 1e-9
    }
}

/// One row of the leaderboard.
pub struct Place<'a> {
    pub rank: usize,
    pub is_tied: bool,
    pub card: &'a Card<'a>,
    pub score: Measure,
    /// The geometric mean of their speeds beside the reference's, if they have a time for every
    /// problem that counts.
    pub speed: Option<Measure>,
}

/// Orders the graded students by score, and equal scores by speed.
pub fn leaderboard<'a>(cards: &'a [Card<'a>]) -> Vec<Place<'a>> {
    let graded = cards.iter().filter(|card| card.status == Status::Graded);
    let place = |card| Place {
        rank: 0,
        is_tied: false,
        card,
        score: score(card),
        speed: speed(card),
    };
    let mut places: Vec<_> = graded.map(place).collect();
    // An order by name would give away who is who in an anonymous report.
    places.sort_by(|a, b| a.card.alias.cmp(&b.card.alias));

    let speed = |place: &Place| {
        place.speed.unwrap_or(Measure {
            value: 0.0,
            noise: 0.0,
        })
    };
    let mut rank = 1;
    for like_scores in ties(&mut places, |place| place.score) {
        for tie in ties(like_scores, speed) {
            let is_tied = tie.len() > 1;
            tie.iter_mut()
                .for_each(|place| (place.rank, place.is_tied) = (rank, is_tied));
            rank += tie.len();
        }
    }
    places
}

/// Sorts `items`, the greatest first, and cuts them into runs that tie with their first. To compare
/// neighbours instead would chain a whole class into one tie.
fn ties<T>(mut items: &mut [T], measure: impl Fn(&T) -> Measure) -> Vec<&mut [T]> {
    items.sort_by(|a, b| measure(b).value.total_cmp(&measure(a).value));
    let mut runs = Vec::new();
    while let Some(first) = items.first().map(&measure) {
        let length = 1 + items[1..]
            .iter()
            .take_while(|item| first.ties(measure(item)))
            .count();
        let (run, rest) = items.split_at_mut(length);
        runs.push(run);
        items = rest;
    }
    runs
}

/// The speed of a timed line. Its noise is at least what separate runs differ by, which the spread
/// within one run does not show.
fn speedup(line: &Line) -> Option<Measure> {
    let least = match line.part.problem()?.device {
        Device::Cpu => 0.05,
        Device::Cuda => 0.02,
    };
    let timing = line.timing()?;
    Some(Measure {
        value: timing.speedup(),
        noise: timing.speedup() * timing.noise().max(least),
    })
}

fn score(card: &Card) -> Measure {
    let doubt = |line: &Line| {
        let (Kind::Speed(thresholds), speed) = (line.part.kind, speedup(line)?) else {
            return None;
        };
        let share = |speed| thresholds.share(speed);
        Some(line.part.points * (share(speed.value) - share(speed.value - speed.noise)))
    };
    Measure {
        value: card.score().unwrap_or(0.0),
        noise: card.lines.iter().filter_map(doubt).sum(),
    }
}

fn speed(card: &Card) -> Option<Measure> {
    let mut lines: Vec<_> = card
        .lines
        .iter()
        .filter(|line| line.part.problem().is_some())
        .collect();
    if lines.iter().any(|line| line.part.points > 0.0) {
        lines.retain(|line| line.part.points > 0.0);
    }
    let speeds = lines.into_iter().map(speedup).collect::<Option<Vec<_>>>()?;
    let mean = |of: fn(&Measure) -> f64| speeds.iter().map(of).sum::<f64>() / speeds.len() as f64;
    let value = mean(|speed| speed.value.ln()).exp();
    (!speeds.is_empty()).then(|| Measure {
        value,
        noise: value * mean(|it| it.noise / it.value),
    })
}
