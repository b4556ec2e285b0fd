//! When work came, by the word of a service or of the roster.

use super::dates::parse;
use super::downloads::Label;
use crate::class::{Deadline, Member};
use crate::student::{Lateness, Listing};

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
