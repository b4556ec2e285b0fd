//! The first assignment: timed kernels, handed in one by one on Canvas.

use minitorch_classroom::class::Folder;
use minitorch_classroom::likeness;
use minitorch_coursework::course::{Exercise, Tree};

use crate::author::copy;
use crate::office::{Office, Student, required};

/// Every right form of a kernel is far inside its threshold, and [`Deed::Slow`] is far outside.
const ASSIGNMENT: &str = r#"format = 1
title = "Homework 1"
due = 2026-02-01T23:59:00-05:00

[chapters]
cpu-gemm = 60

[problems]
cpu-gemm = 32

[speed]
full_marks_within = 50
no_marks_beyond = 100
for."cpu-gemm/naive" = { full_marks_within = 25, no_marks_beyond = 30 }

[late]
percent_per_day = 10
max_days = 5

[by_hand]
explanation = 8
"#;
const EXERCISE: f64 = 12.0;
const SPEED: f64 = 8.0;
const KERNELS: f64 = 92.0;
const OVERRIDE: f64 = 77.5;

/// The student who is copied from, and the one who copies.
const PAIR: [usize; 2] = [0, 11];

#[derive(Clone, Copy, PartialEq)]
enum Deed {
    Right,
    /// `naive` first waits for 90 additions in a row for each one that it needs.
    Slow,
    /// `loop-order` adds each product twice.
    Wrong,
    /// `naive` has a syntax error.
    Broken,
    /// `naive` reads the environment.
    Held,
    /// `register-tile` returns zeros, and `cache-blocks`, which calls it, is right.
    WrongTile,
    Late {
        days: u32,
        extension: u32,
    },
    /// As `Wrong`, and the instructor then sets the score.
    Overridden,
    Missing,
    /// The work comes three days late, after the class has been graded.
    Straggler,
    Copied,
}

fn deed(student: &Student) -> Deed {
    let number = student.author.number;
    // The first twelve do one thing each. Of the others, three in four are simply right.
    let turn = if number < 12 {
        number
    } else {
        student.author.choose("deed", 36)
    };
    match turn {
        1 => Deed::Slow,
        2 => Deed::Wrong,
        3 => Deed::Broken,
        4 => Deed::Held,
        5 => Deed::WrongTile,
        6 => Deed::Late {
            days: 2 + number as u32 % 6,
            extension: 0,
        },
        7 => Deed::Late {
            days: 3,
            extension: 2 + number as u32 / 12 % 2,
        },
        8 => Deed::Overridden,
        9 => Deed::Missing,
        10 if number == 10 => Deed::Straggler,
        11 if number == PAIR[1] => Deed::Copied,
        _ => Deed::Right,
    }
}

fn explanation(student: &Student) -> f64 {
    student.author.choose("explanation", 17) as f64 / 2.0
}

fn mark(student: &Student) -> Option<f64> {
    let all = KERNELS + explanation(student);
    let late_by = |days| {
        if days > 5 {
            0.0
        } else {
            all * f64::from(10 - days) / 10.0
        }
    };
    Some(match deed(student) {
        Deed::Right | Deed::Copied => all,
        Deed::Slow => all - SPEED,
        Deed::Wrong | Deed::Broken | Deed::WrongTile => all - EXERCISE - SPEED,
        Deed::Held => return None,
        Deed::Late { days, extension } => late_by(days - extension),
        Deed::Straggler => late_by(3),
        Deed::Overridden => OVERRIDE,
        Deed::Missing => 0.0,
    })
}

fn answer(office: &Office, student: &Student, exercise: &Exercise) -> String {
    let own = student.author.answer(exercise);
    match (deed(student), exercise.name()) {
        (Deed::Copied, _) => copy(office.students[PAIR[0]].author, student.author, exercise),
        (Deed::Slow, "naive") => format!(
            "std::hint::black_box((0..90 * m * n * k).fold(0.5_f32, |sum, _| sum + 0.1));\n{own}"
        ),
        (Deed::Wrong | Deed::Overridden, "loop-order") => {
            format!("{own}c.iter_mut().for_each(|it| *it = *it + *it);\n")
        }
        (Deed::Broken, "naive") => format!("let = 1;\n{own}"),
        (Deed::Held, "naive") => format!("if std::env::var(\"CI\").is_ok() {{ return; }}\n{own}"),
        (Deed::WrongTile, "register-tile") => {
            "let _ = (a, b, b_stride);\n[[Vector::splat(simd, T::ZERO); VECTORS]; TILE_ROWS]\n"
                .into()
        }
        _ => own,
    }
}

fn hand_in(office: &Office, starter: &Tree, student: &Student, folder: &str) {
    let who = format!("{}{}", student.family, student.given).to_lowercase();
    let who = who.replace(|it: char| !it.is_ascii_lowercase(), "");
    let is_late = matches!(deed(student), Deed::Late { .. } | Deed::Straggler);
    let late = if is_late { "_LATE" } else { "" };
    let file = format!(
        "{folder}/{who}{late}_{}_{}_submission.zip",
        student.id,
        90_000 + student.id
    );
    let answers = required("cpu-gemm")
        .into_iter()
        .map(|it| (it, answer(office, student, it)));
    office.hand_in(&file, starter, &answers.collect::<Vec<_>>());
}

/// The instructor's rows about one student who has handed in.
fn adjustments(student: &Student) -> String {
    let row = |change, value: f64, reason| format!("{},{change},{value},{reason}\n", student.email);
    let rows = row("explanation", explanation(student), "Read by the assistant");
    rows + &match deed(student) {
        Deed::Late { days, extension: 0 } => row("days late", days.into(), "As Canvas shows"),
        Deed::Late { days, extension } => {
            row("days late", days.into(), "As Canvas shows")
                + &row("extension", extension.into(), "Was ill")
        }
        Deed::Straggler => row("days late", 3.0, "As Canvas shows"),
        Deed::Overridden => row("score", OVERRIDE, "Mended it in office hours"),
        _ => String::new(),
    }
}

pub fn run(office: &Office) {
    const OPTIONS: &str = "--assignment hw1.toml --roster canvas-roster.csv --out hw1-results";
    let starter = office.assign("hw1", ASSIGNMENT);
    let mut roster = String::from("Student,ID,SIS Login ID,Email\n    Points Possible,,,\n");
    let mut rows = String::from("student,change,value,reason\n");
    let mut marks = Vec::new();
    let mut submissions = 0;
    for student in &office.students {
        let Student { id, email, .. } = student;
        roster += &format!("{},{id},s{id},{email}\n", student.name());
        if matches!(deed(student), Deed::Missing | Deed::Straggler) {
            marks.push(Some(0.0));
            continue;
        }
        hand_in(office, &starter, student, "hw1-download");
        rows += &adjustments(student);
        marks.push(mark(student));
        submissions += 1;
    }
    office.write("canvas-roster.csv", roster);
    office.write("hw1-results/adjustments.csv", &rows);
    office.grade(&format!("hw1-download {OPTIONS}"), submissions);
    office.check_exports("hw1-results", "Homework 1", &marks);

    let straggler = office
        .students
        .iter()
        .find(|it| deed(it) == Deed::Straggler)
        .unwrap();
    hand_in(office, &starter, straggler, "hw1-straggler");
    office.write(
        "hw1-results/adjustments.csv",
        rows + &adjustments(straggler),
    );
    office.run(&format!("grade hw1-straggler {OPTIONS}"));
    let marks: Vec<_> = office.students.iter().map(mark).collect();
    office.check_exports("hw1-results", "Homework 1", &marks);

    let grades = office.table("hw1-results/grades.csv");
    let row = |student: &Student| {
        grades
            .iter()
            .find(|it| it["student"] == student.name())
            .unwrap()
    };
    for student in office.students.iter().filter(|it| deed(it) == Deed::Held) {
        assert_eq!(row(student)["status"], "held");
    }
    let [source, copier] = PAIR.map(|number| &office.students[number]);
    assert!(
        row(copier)["flags"].contains(&source.name()),
        "{:?}",
        row(copier)
    );
    check_rank(office, [source, copier]);
}

fn check_rank(office: &Office, copiers: [&Student; 2]) {
    let (folder, register) = Folder::open(&office.root.join("hw1-results")).unwrap();
    let cards = folder.cards(&register, &Default::default()).unwrap();
    let pairs = likeness::pairs(&register, &cards);
    let is_copier = |side: &Vec<usize>| {
        copiers
            .iter()
            .any(|it| it.email == cards[side[0]].member.student.email)
    };
    let above = pairs
        .iter()
        .position(|pair| pair.sides.iter().all(is_copier));
    let above = above.expect("the copying pair is listed");
    let flagged = pairs.iter().filter(|pair| pair.is_flagged).count();
    println!(
        "The copying pair ranks {}. Flagged pairs: {flagged}.",
        above + 1
    );
    assert!(
        above <= 2,
        "{above} independent pairs rank above the copying pair"
    );
}
