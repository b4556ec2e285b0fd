//! The order in which a change writes its files, so that stopping halfway takes no answer away.

use super::edit::{Contents, marked};

/// One file to replace.
pub struct Write<'a> {
    pub file: &'a str,
    pub old: &'a Contents,
    pub new: &'a Contents,
}

/// New files come first, and the runner's own records last. An exercise that moves is written to
/// its new file before it leaves the old one. Only two files that trade exercises allow no such order.
pub fn safest(mut writes: Vec<Write<'_>>) -> Vec<Write<'_>> {
    writes.sort_by_key(|it| {
        (
            it.file.starts_with(".minitorch/"),
            *it.old != Contents::Absent,
            *it.new == Contents::Absent,
        )
    });
    let mut pending: Vec<_> = writes
        .into_iter()
        .map(|it| (only_in(it.old, it.new), only_in(it.new, it.old), it))
        .collect();
    let mut ordered = Vec::new();
    while !pending.is_empty() {
        let is_awaited = |id: &&str| pending.iter().any(|(_, arriving, _)| arriving.contains(id));
        let next = pending
            .iter()
            .position(|(leaving, ..)| !leaving.iter().any(is_awaited));
        ordered.push(pending.remove(next.unwrap_or(0)).2);
    }
    ordered
}

/// The exercises that `one` holds and `other` does not.
fn only_in<'a>(one: &'a Contents, other: &Contents) -> Vec<&'a str> {
    let Contents::Text(one) = one else {
        return Vec::new();
    };
    let Contents::Text(other) = other else {
        return marked(one).collect();
    };
    marked(one)
        .filter(|id| marked(other).all(|it| it != *id))
        .collect()
}
