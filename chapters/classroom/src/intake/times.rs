//! When work came, by the word of a service or of the roster.

use chrono::{DateTime, NaiveDateTime};

use super::downloads::Label;
use crate::class::{Deadline, Member};
use crate::student::{Lateness, Listing};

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

/// Records when the work of `member` came, and whether it is marked as late.
pub fn fill(member: &mut Member, label: &Label, listing: &Listing, deadline: Option<Deadline>) {
    member.late = label.late || listing.lateness != Lateness::Unmarked;
    if let Lateness::Seconds(seconds) = listing.lateness {
        member.late_by = Some(seconds);
    }
    let written = &listing.handed_in;
    let offset = deadline.map_or(0, |deadline| deadline.offset);
    member.handed_in_at = label.time.or_else(|| parse(written, offset));

    let is_unread = member.handed_in_at.is_none() && has_time(listing);
    if is_unread && deadline.is_some_and(|deadline| deadline.has_penalty()) {
        member.doubt.get_or_insert(format!(
            "the roster says that their work came at `{written}`, which is not a clear time. \
             Write it like `2027-02-01 23:59`."
        ));
    }
}

/// Whether the roster gives a time of handing in, in whatever form.
pub fn has_time(listing: &Listing) -> bool {
    listing
        .handed_in
        .contains(|letter: char| letter.is_ascii_digit())
}
