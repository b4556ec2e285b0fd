//! Reading a date and a time as services and rosters write them.

use chrono::{DateTime, NaiveDateTime};

/// Only forms that begin with the year, since `01/02/2027` is two different days.
const FORMATS: [&str; 4] = [
    "%Y-%m-%d %H:%M:%S%.f",
    "%Y-%m-%d %H:%M",
    "%Y-%m-%d %I:%M:%S %p",
    "%Y-%m-%d %I:%M %p",
];

/// Returns seconds since 1970. A time without a zone is `offset` seconds ahead of UTC.
pub fn parse(text: &str, offset: i32) -> Option<i64> {
    let text = text.replace("UTC", "Z").replace('T', " ").replace('/', "-");
    if !text.get(..4)?.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    for format in FORMATS {
        if let Ok(time) = DateTime::parse_from_str(&text, &format!("{format} %#z")) {
            return Some(time.timestamp());
        }
        if let Ok(time) = NaiveDateTime::parse_from_str(&text, format) {
            return Some(time.and_utc().timestamp() - i64::from(offset));
        }
    }
    None
}
