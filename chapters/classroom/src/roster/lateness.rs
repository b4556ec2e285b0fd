//! Reading how late a roster says that work was.

use crate::class::deadline::DAY;
use crate::student::Lateness;

/// Editors put these in place of a hyphen between spaces.
pub const LONG_DASHES: [char; 2] = ['–', '—'];
const UNITS: [(&str, i64); 5] = [
    ("year", 365 * DAY),
    ("day", DAY),
    ("hour", 3600),
    ("min", 60),
    ("sec", 1),
];

/// Moodle's `status` is like `Submitted for grading - 3 hours 5 mins late`, and Gradescope's
/// `lateness` is like `03:05:00`.
pub fn read(status: &str, lateness: &str) -> Lateness {
    if lateness.contains(|digit| matches!(digit, '1'..='9')) {
        return from_clock(lateness).map_or(Lateness::Late, Lateness::Seconds);
    }
    for remark in status.to_lowercase().replace(LONG_DASHES, "-").split(" -") {
        let words: Vec<_> = remark.split_whitespace().collect();
        match &words[..] {
            ["not", "late"] => {}
            [duration @ .., "late"] => {
                return from_words(duration).map_or(Lateness::Late, Lateness::Seconds);
            }
            _ => {}
        }
    }
    Lateness::Unmarked
}

fn from_clock(text: &str) -> Option<i64> {
    let mut numbers = Vec::new();
    for part in text.split(':') {
        numbers.push(i64::from(part.parse::<u32>().ok()?));
    }
    let [hours, minutes, seconds] = numbers[..] else {
        return None;
    };
    Some(hours * 3600 + minutes * 60 + seconds)
}

fn from_words(words: &[&str]) -> Option<i64> {
    let mut seconds = 0;
    for pair in words.chunks(2) {
        let [count, unit] = pair else { return None };
        let (_, length) = UNITS.iter().find(|(name, _)| unit.starts_with(name))?;
        seconds += i64::from(count.parse::<u16>().ok()?) * length;
    }
    // Moodle leaves out the minutes after a day, so work that is `1 day late` is in its second day.
    (seconds > 0).then(|| seconds + i64::from(seconds % DAY == 0))
}
