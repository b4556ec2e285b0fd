//! How late one student's work is.

use super::adjustments::{DAYS_LATE, EXTENSION, Rulings};
use super::deadline::DAY;
use super::{Deadline, Member, Record, history};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Lateness {
    OnTime,
    /// It is marked as late, and nothing says by how much.
    Unknown,
    /// By this many days or parts of a day, which take this percentage off.
    Late {
        days: u32,
        percent: f64,
    },
}

impl Lateness {
    pub fn of(
        member: &Member,
        record: Option<&Record>,
        deadline: Option<Deadline>,
        rulings: &Rulings,
        history: &[history::Entry],
    ) -> Self {
        let unmeasured = if member.late {
            Self::Unknown
        } else {
            Self::OnTime
        };
        let Some(deadline) = deadline.filter(|_| member.submitted) else {
            return unmeasured;
        };
        let end = deadline.due + deadline.grace + extension(rulings);
        if rulings.value(DAYS_LATE).is_none()
            && record.is_some_and(|it| {
                history::came_unannounced(history, member, &it.source, &it.plan, end)
            })
        {
            return Self::Unknown;
        }
        let measured = member
            .late_by
            .or(member.handed_in_at.map(|at| at - deadline.due));
        let Some(seconds) = seconds(rulings, DAYS_LATE).or(measured) else {
            return unmeasured;
        };
        match deadline.days_late(seconds - extension(rulings)) {
            0 => Self::OnTime,
            days => Self::Late {
                days,
                percent: deadline.penalty(days),
            },
        }
    }

    /// Returns the share of the points earned that is kept.
    pub fn kept(self) -> f64 {
        match self {
            Self::Late { percent, .. } => 1.0 - percent / 100.0,
            Self::OnTime | Self::Unknown => 1.0,
        }
    }
}

/// Returns how many seconds more a student has.
pub fn extension(rulings: &Rulings) -> i64 {
    seconds(rulings, EXTENSION).unwrap_or(0)
}

fn seconds(rulings: &Rulings, change: &str) -> Option<i64> {
    rulings.value(change).map(|days| (days * DAY as f64) as i64)
}
