//! Noticing code that is like the reference's or a classmate's. Nothing here changes a score.
//!
//! Code is cut into [`statements`], and each is reduced to a [`shape`] that holds no names. An
//! [`outline`] is the set of those shapes, and of the links from a variable's definition to its
//! uses. A set has no order and no place, so moving code changes nothing in it, and padding can
//! only add to it.

mod outline;
mod pairs;
mod passages;
mod reference;
mod shape;
mod statements;

pub use pairs::{Pair, pairs};
pub use passages::{Excerpt, Passage};
pub use reference::like_reference;
pub(crate) use reference::natural_forms;

use crate::class::{Card, Register};

/// The most classmates that one student's flags name.
const MAX_REMARKS: usize = 5;

/// Flags the students whose code is alike, and withdraws the flags that the class shows to be idle.
pub(crate) fn annotate<'a>(register: &Register, mut cards: Vec<Card<'a>>) -> Vec<Card<'a>> {
    let natural = natural_forms(register, &cards);
    for card in &mut cards {
        if card
            .examined
            .like_reference
            .iter()
            .all(|id| natural.contains(id))
        {
            card.examined.like_reference.clear();
        }
    }
    for pair in pairs(register, &cards)
        .iter()
        .filter(|pair| pair.is_flagged)
    {
        for (own, other) in [(0, 1), (1, 0)] {
            let name = authors(&cards, &pair.sides[other]);
            let remark = format!("like the code of {name} ({:.0}%)", pair.share * 100.0);
            for &index in &pair.sides[own] {
                if cards[index].alike.len() < MAX_REMARKS {
                    cards[index].alike.push(remark.clone());
                }
            }
        }
    }
    cards
}

/// Returns the names of the students at `indices`.
pub(crate) fn authors(cards: &[Card], indices: &[usize]) -> String {
    let names: Vec<_> = indices
        .iter()
        .map(|&it| cards[it].member.student.name.as_str())
        .collect();
    names.join(" and ")
}
