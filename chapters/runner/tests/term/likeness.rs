//! Likeness in a class of 120, through the library, so that nothing has to be built.

use std::collections::BTreeMap;
use std::time::Instant;

use minitorch_classroom::class::{
    Card, Evidence, Examined, Given, Kind, Member, Part, Record, Register,
};
use minitorch_classroom::likeness::{self, Pair};
use minitorch_coursework::course::Exercise;

use crate::author::{Author, copy};
use crate::office::{course, required};

const STUDENTS: usize = 120;
const COPIERS: [usize; 2] = [17, 94];

/// Returns the pairs of a class in which student `number` answers with `answer(number, exercise)`.
fn pairs(chapter: &str, answer: impl Fn(usize, &Exercise) -> String) -> Vec<Pair> {
    let exercises = required(chapter);
    let files = |code: &dyn Fn(&Exercise) -> String| {
        let mut files = BTreeMap::new();
        for exercise in &exercises {
            let solved = course().sources.text(&exercise.file).unwrap();
            let text = files
                .entry(exercise.file.clone())
                .or_insert_with(|| solved.to_owned());
            *text = exercise.region(text).unwrap().replace(&code(exercise));
        }
        files
    };
    let mut register = Register::default();
    let references = files(&|it| it.solution.clone());
    for ((path, starter), reference) in files(&|it| it.starter.clone())
        .into_iter()
        .zip(references.into_values())
    {
        register.given.insert(path, Given { starter, reference });
    }
    let part = |it: &&Exercise| Part {
        id: it.id.clone(),
        points: 1.0,
        kind: Kind::Exercise,
    };
    register.rubric.parts = exercises.iter().map(part).collect();

    let member = Member {
        submitted: true,
        ..Member::default()
    };
    let card = |number| {
        let examined = Examined {
            code: files(&|it| answer(number, it)),
            ..Examined::default()
        };
        let evidence = Evidence::Examined(examined);
        let record = Record {
            plan: String::new(),
            source: String::new(),
            evidence,
        };
        Card::new(&register.rubric, &member, Some(record))
    };
    let cards: Vec<_> = (0..STUDENTS).map(card).collect();
    let began = Instant::now();
    let pairs = likeness::pairs(&register, &cards);
    print!(
        "{chapter}: compared in {:.2} s; ",
        began.elapsed().as_secs_f64()
    );
    pairs
}

/// Checks a class for each seed, in which the last of `COPIERS`, or both, copy and disguise it.
fn check(chapter: &str, both_disguise: bool) {
    for seed in 0..5 {
        let author = |number| Author { seed, number };
        let pairs = pairs(chapter, |number, exercise| {
            if number == COPIERS[1] || (number == COPIERS[0] && both_disguise) {
                copy(author(COPIERS[0]), author(STUDENTS + number), exercise)
            } else {
                author(number).answer(exercise)
            }
        });
        let above = pairs
            .iter()
            .position(|pair| pair.sides == COPIERS.map(|it| vec![it]));
        let above = above.expect("the pair is listed");
        let flagged = pairs.iter().filter(|pair| pair.is_flagged).count();
        println!(
            "the pair ranks {}, and {flagged} pairs are flagged",
            above + 1
        );
        assert!(
            pairs[above].is_flagged && above <= 2,
            "seed {seed}: {:#?}",
            &pairs[..=above]
        );
        assert!(flagged <= STUDENTS / 10, "seed {seed}");
    }
}

#[test]
fn a_renamed_and_padded_copy_stands_out_among_honest_students_who_share_forms() {
    check("cpu-gemm", false);
}

#[test]
fn two_disguised_copies_of_one_source_stand_out_in_a_chapter_of_short_answers() {
    check("strides", true);
}
