//! The second assignment: an untimed chapter, handed in by teams on Moodle.

use minitorch_coursework::course::Exercise;

use crate::author::Author;
use crate::office::{Office, required};

const ASSIGNMENT: &str = r#"format = 1
title = "Homework 2"
due = 2026-03-01T23:59:00-05:00

[exercises]
"strides/row-major" = 10
"strides/position" = 10
"strides/advance" = 15
"strides/contiguous" = 20
"strides/channels-last" = 15
"strides/dense" = 30

[late]
percent_per_day = 20
grace_minutes = 15
"#;
const TEAM: usize = 2;

/// What one team did, and what that earns.
struct Deed {
    /// As Moodle's grading worksheet words it.
    status: &'static str,
    /// An exercise, and the code that the team has for it in place of a right answer.
    mistake: Option<(&'static str, &'static str)>,
    /// In days.
    extension: u32,
    mark: f64,
}

const NO_SUBMISSION: &str = "No submission - Assignment is overdue by: 6 days 2 hours";

fn deed(team: usize) -> Deed {
    let right = Deed {
        status: "Submitted for grading",
        mistake: None,
        extension: 0,
        mark: 100.0,
    };
    match team % 10 {
        1 => Deed {
            status: "Submitted for grading - 1 day 3 hours late",
            mark: 60.0,
            ..right
        },
        // `dense` stands on this exercise, and is right.
        2 => Deed {
            mistake: Some(("contiguous", "self.numel() == 0\n")),
            mark: 80.0,
            ..right
        },
        3 => Deed {
            status: NO_SUBMISSION,
            mark: 0.0,
            ..right
        },
        4 => Deed {
            status: "Submitted for grading - 2 days 5 hours late",
            mistake: Some(("channels-last", "row_major_strides(&sizes)\n")),
            extension: 2,
            mark: 85.0 * 0.8,
        },
        5 => Deed {
            status: "Submitted for grading - 9 mins 30 secs late",
            ..right
        },
        _ => right,
    }
}

pub fn run(office: &Office) {
    let starter = office.assign("hw2", ASSIGNMENT);
    let mut worksheet = String::from("Identifier,Full name,Email address,Status,Group,Grade\n");
    let mut adjustments = String::from("student,change,value,reason\n");
    let mut marks = Vec::new();
    let mut submissions = 0;
    for (team, members) in office.students.chunks(TEAM).enumerate() {
        let Deed {
            status,
            mistake,
            extension,
            mark,
        } = deed(team);
        let group = format!("Team {}", team + 1);
        for member in members {
            let (id, name, email) = (member.id, member.name(), &member.email);
            worksheet += &format!("Participant {id},{name},{email},{status},{group},\n");
            marks.push(Some(mark));
        }
        if extension > 0 {
            adjustments += &format!("{group},extension,{extension},Away at a contest\n");
        }
        if status == NO_SUBMISSION {
            continue;
        }
        // The members take the exercises in turn.
        let authors = members.iter().map(|member| member.author).cycle();
        let answer = |(exercise, author): (&'static Exercise, Author)| match mistake {
            Some((name, code)) if name == exercise.name() => (exercise, code.to_owned()),
            _ => (exercise, author.answer(exercise)),
        };
        let answers: Vec<_> = required("strides")
            .into_iter()
            .zip(authors)
            .map(answer)
            .collect();
        // A group's number may equal that of a participant who is in another group.
        let number = office.students[office.students.len() - 1 - team].id;
        let file = format!("hw2-download/{group}_{number}_assignsubmission_file/submission.zip");
        office.hand_in(&file, &starter, &answers);
        submissions += 1;
    }
    office.write("worksheet.csv", worksheet);
    office.write("hw2-results/adjustments.csv", adjustments);
    let arguments = "hw2-download --assignment hw2.toml --roster worksheet.csv --out hw2-results";
    office.grade(arguments, submissions);
    office.check_exports("hw2-results", "Homework 2", &marks);

    let grades = office.table("hw2-results/grades.csv");
    for members in office.students.chunks_exact(TEAM) {
        let row = grades
            .iter()
            .find(|it| it["student"] == members[0].name())
            .unwrap();
        assert!(
            !row["flags"].contains(&members[1].name()),
            "teammates are a pair: {row:?}"
        );
    }
}
