//! The pairs of students whose code is alike, with their matching lines side by side.

use super::listing;
use crate::class::{Card, Register};
use crate::likeness::{self, Excerpt, Pair};
use crate::output::text::html;

const MAX_PAIRS: usize = 100;
const MAX_PASSAGES: usize = 30;

pub fn render(register: &Register, cards: &[Card]) -> String {
    let pairs = likeness::pairs(register, cards);
    if pairs.is_empty() {
        return String::new();
    }
    let mut list = String::from(
        "<p class=\"lead\">The most alike come first. The percentage is how much of the smaller \
         work is in the other one. The starter and the reference do not count, and code that many \
         students wrote counts for little. Likeness is a reason to read the code, and proves \
         nothing.</p>\n",
    );
    for (rank, pair) in (1..).zip(pairs.iter().take(MAX_PAIRS)) {
        list += &render_pair(rank, pair, cards);
    }
    if pairs.len() > MAX_PAIRS {
        list += &format!(
            "<p>{} more pairs are flagged.</p>\n",
            pairs.len() - MAX_PAIRS
        );
    }
    list
}

fn render_pair(rank: usize, pair: &Pair, cards: &[Card]) -> String {
    let [first, second] = pair
        .sides
        .each_ref()
        .map(|side| html(&likeness::authors(cards, side)));
    let mut rows = format!("<h3>{first}</h3><h3>{second}</h3>\n");
    for passage in pair.passages.iter().take(MAX_PASSAGES) {
        for (side, excerpt) in pair.sides.iter().zip(passage) {
            rows += &render_excerpt(&cards[side[0]], excerpt);
        }
    }
    let remark = match pair.passages.len() {
        0 => "<p>Their code is under \"Each student's work\".</p>".to_owned(),
        1..=MAX_PASSAGES => String::new(),
        count => format!("<p>{} more passages match.</p>", count - MAX_PASSAGES),
    };
    format!(
        "<details><summary>{rank}. <strong>{first}</strong> · <strong>{second}</strong> \
         <small>{:.0}% alike, weight {:.0}</small>{}</summary>\n\
         <div class=\"sides\">{rows}</div>{remark}</details>\n",
        pair.share * 100.0,
        pair.weight,
        if pair.is_flagged {
            " <span class=\"tag bad\">flagged</span>"
        } else {
            ""
        }
    )
}

fn render_excerpt(card: &Card, Excerpt { path, lines }: &Excerpt) -> String {
    let ends = lines.first().zip(lines.last());
    let shown = ends
        .into_iter()
        .flat_map(|(&first, &last)| first..=last)
        .collect();
    listing::render(path, &card.examined.code[path], &shown, lines)
}
