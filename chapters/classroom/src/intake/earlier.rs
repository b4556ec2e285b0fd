//! What becomes of an earlier run's doubts.

use super::{Guide, rulings};
use crate::class::Member;

/// Returns those of the `earlier` members who still count.
///
/// A late arrival that is graded alone settles nothing about the others, so those of `members` who
/// have no work keep their doubts. The whole download decides every doubt afresh, so the rows of
/// unmatched uploads that it no longer has are dropped.
pub fn carry_doubts(members: &mut [Member], earlier: &[Member], guide: &Guide) -> Vec<Member> {
    if !is_partial(members, earlier, guide) {
        let counts = |old: &&Member| {
            old.doubt.is_none() || members.iter().any(|member| member.is_same_student(old))
        };
        return earlier.iter().filter(counts).cloned().collect();
    }
    for member in members
        .iter_mut()
        .filter(|it| !it.submitted && it.doubt.is_none())
    {
        if let Some(old) = earlier
            .iter()
            .find(|old| !old.submitted && old.is_same_student(member))
        {
            member.doubt.clone_from(&old.doubt);
        }
    }
    earlier.to_vec()
}

/// Whether this download lacks someone's earlier work, or is at most half as large.
fn is_partial(members: &[Member], earlier: &[Member], guide: &Guide) -> bool {
    let mut gone = 0;
    for old in earlier.iter().filter(|old| old.submitted) {
        let is_here = members.iter().any(|member| member.upload == old.upload);
        if is_here || rulings::is_set_aside(&old.upload, &guide.uploads) {
            continue;
        }
        if members
            .iter()
            .any(|member| !member.submitted && member.is_same_student(old))
        {
            return true;
        }
        gone += 1;
    }
    gone > 0 && gone >= 2 * members.iter().filter(|member| member.submitted).count()
}
