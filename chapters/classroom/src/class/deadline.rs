//! When work is due, and what lateness costs.

use std::time::UNIX_EPOCH;

use chrono::{DateTime, FixedOffset};
use serde::{Deserialize, Serialize};

pub const DAY: i64 = 24 * 60 * 60;

/// Returns the seconds since 1970.
pub fn now() -> i64 {
    UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs() as i64)
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Deadline {
    /// Seconds since 1970.
    pub due: i64,
    /// How many seconds the class's clocks are ahead of UTC.
    pub offset: i32,
    /// Work that is at most this many seconds late is on time.
    pub grace: i64,
    /// What each day, or part of a day, takes off the points earned.
    pub percent_per_day: f64,
    /// Work that is later than this earns nothing.
    pub max_days: Option<u32>,
}

impl Deadline {
    /// Returns `time` as the class's clocks show it.
    pub fn show(&self, time: i64) -> String {
        let local = DateTime::from_timestamp(time, 0).zip(FixedOffset::east_opt(self.offset));
        local
            .map(|(time, offset)| time.with_timezone(&offset).to_string())
            .unwrap_or_default()
    }

    /// Returns whether late work can lose points.
    pub fn has_penalty(&self) -> bool {
        self.percent_per_day > 0.0 || self.max_days.is_some()
    }

    /// Returns how many days count against work that came `seconds` after it was due.
    pub fn days_late(&self, seconds: i64) -> u32 {
        if seconds <= self.grace {
            0
        } else {
            seconds.unsigned_abs().div_ceil(DAY as u64) as u32
        }
    }

    /// Returns the percentage that `days` of lateness take off.
    pub fn penalty(&self, days: u32) -> f64 {
        if self.max_days.is_some_and(|most| days > most) {
            return 100.0;
        }
        (self.percent_per_day * f64::from(days)).min(100.0)
    }
}
