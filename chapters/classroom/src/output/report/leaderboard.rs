//! The table of graded students.

use crate::class::card::Line;
use crate::class::ranking::{Place, leaderboard};
use crate::class::{Card, Rubric};
use crate::output::text::{figure, html, points, rate};

pub fn render(rubric: &Rubric, cards: &[Card], anonymous: bool) -> String {
    let places = leaderboard(cards);
    if places.is_empty() {
        return "<p class=\"lead\">Nobody has been graded yet.</p>".to_owned();
    }
    let has_times = |column: &usize| {
        places
            .iter()
            .any(|it| it.card.lines[*column].timing().is_some())
    };
    let timed: Vec<_> = (0..rubric.parts.len()).filter(has_times).collect();

    let mut head = String::from(
        "<th data-first=\"ascending\" aria-sort=\"ascending\"><button>Rank</button></th>\
         <th data-first=\"ascending\" class=\"who\"><button>Student</button></th>",
    );
    head += &heading(&format!("of {}", points(rubric.points())), "Score");
    if !timed.is_empty() {
        head += &heading("× the reference", "Speed");
    }
    for &column in &timed {
        let id = &rubric.parts[column].id;
        let (chapter, name) = id.split_once('/').unwrap_or(("", id));
        let timing = places
            .iter()
            .find_map(|place| place.card.lines[column].timing());
        head += &heading(
            &format!("{chapter}, {}", timing.map_or("", |it| rate(it).1)),
            name,
        );
    }
    let rows: String = places
        .iter()
        .map(|place| row(place, &timed, anonymous))
        .collect();
    format!(
        "<p class=\"lead\">By score, then by speed. Results closer than their noise tie (=). \
         Choose a heading to sort by it.</p>\n\
         <div class=\"scroll\" tabindex=\"0\"><table id=\"leaderboard\">\n\
         <thead><tr>{head}</tr></thead>\n<tbody>\n{rows}</tbody></table></div>\n"
    )
}

fn heading(above: &str, name: &str) -> String {
    let (above, name) = (html(above), html(name));
    format!("<th data-first=\"descending\"><small>{above}</small><button>{name}</button></th>")
}

fn row(place: &Place, timed: &[usize], anonymous: bool) -> String {
    let Place {
        rank, card, score, ..
    } = place;
    let tie = if place.is_tied { "=" } else { "" };
    let mut who = format!("<span class=\"alias\">{}</span>", html(&card.alias));
    if !anonymous {
        who += &format!(
            "<span class=\"name\">{}</span>",
            html(&card.member.student.name)
        );
    }
    let mut row = format!(
        "<tr><td data-value=\"{rank}\">{tie}{rank}</td><td class=\"who\">{who}</td>\
         <td class=\"strong\" data-value=\"{0}\">{0:.2}</td>",
        score.value
    );
    if !timed.is_empty() {
        row += &place.speed.map_or(NO_TIME.to_owned(), |speed| {
            format!("<td data-value=\"{0}\">{0:.2}</td>", speed.value)
        });
    }
    row.extend(timed.iter().map(|&column| time(&card.lines[column])));
    row + "</tr>\n"
}

const NO_TIME: &str = "<td class=\"none\" data-value=\"\">no time</td>";

fn time(line: &Line) -> String {
    line.timing().map_or(NO_TIME.to_owned(), |timing| {
        let (rate, noise) = (rate(timing).0, timing.student.noise * 100.0);
        format!(
            "<td data-value=\"{rate}\">{} <small>±{noise:.1}%</small></td>",
            figure(rate)
        )
    })
}
