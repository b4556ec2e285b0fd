//! The files that an instructor takes away.

use minitorch_classroom::build::checked::{Checked, Mark};
use minitorch_classroom::class::{Evidence, Examined, Register};
use serde_json::{Value, json};

use crate::support::{Published, member, register, timed};

/// One student of each status.
fn class() -> (Register, Vec<Evidence>) {
    let names = ["Peña, Zoë", "Bo", "Cy", "Di", "Ed"];
    let mut register = register(
        names
            .iter()
            .zip(0..)
            .map(|(it, at)| member(at, it))
            .collect(),
    );
    register.members[0].late = true;
    register.members[4].submitted = false;
    let errors = vec!["error: expected `;`\n --> naive.rs:3".to_owned()];
    let broken = Examined {
        checked: Checked {
            errors,
            ..Checked::default()
        },
        ..Examined::default()
    };
    let evidence = vec![
        Evidence::Examined(timed(4.0)),
        Evidence::Examined(broken),
        Evidence::Refused("it is too large".to_owned()),
        Evidence::Fault("the disk is full".to_owned()),
    ];
    (register, evidence)
}

#[test]
fn every_student_has_a_row_with_a_status() {
    let (register, evidence) = class();
    assert_eq!(
        Published::new(&register, &evidence).read("grades.csv"),
        "student,status,score,cpu-gemm/naive,private tests,speed of cpu-gemm/naive,\
         late,penalty,flags,noise,adjustments,group,notes,key\n\
         \"Peña, Zoë\",graded,80,50,20,10,late,,,,,,,s0\n\
         Bo,compile-error,0,0,0,0,,,,,,,error: expected `;`,s1\n\
         Cy,refused,,,,,,,,,,,it is too large,s2\n\
         Di,ungraded,,,,,,,,,,,the disk is full,s3\n\
         Ed,missing,0,0,0,0,,,,,,,nothing was handed in,s4\n"
    );
}

#[test]
fn imports_leave_out_rows_that_would_erase_or_misplace_a_grade() {
    let (mut register, evidence) = class();
    register.members[1].student.email.clear();
    register.members[4].student.lms_id = "Participant 9".to_owned();
    let class = Published::new(&register, &evidence);
    assert_eq!(
        class.read("canvas.csv"),
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1\nPoints Possible,,,,,100\n\
         \"Peña, Zoë\",700,,,,80\nBo,701,,,,0\nEd,,,,,0\n"
    );
    assert_eq!(
        class.read("moodle.csv"),
        "Email address,Full name,Homework 1\n\
         s0@example.edu,\"Peña, Zoë\",80\ns4@example.edu,Ed,0\n"
    );
    assert!(class.warnings[0].contains("leaves out 1 whose email address is unknown"));
    assert!(!class.root.path().join("gradescope/s3").exists());
}

#[test]
fn a_student_is_told_their_score_and_why() {
    let (register, evidence) = class();
    let class = Published::new(&register, &evidence);
    let letter = class.read("feedback/s0.txt");
    for words in [
        "Score: 80 of 100",
        "marked as late",
        "8.00 ms",
        "2.00 GFLOP/s",
        "4.00 times",
    ] {
        assert!(letter.contains(words), "no `{words}` in:\n{letter}");
    }
    assert!(class.read("feedback/s1.txt").contains("--> naive.rs:3"));

    let results: Value = serde_json::from_str(&class.read("gradescope/s0/results.json")).unwrap();
    let column = |key| Value::from_iter((0..3).map(|test| results["tests"][test][key].clone()));
    assert_eq!(results["score"], 80.0);
    assert_eq!(column("score"), json!([50.0, 20.0, 10.0]));
    assert_eq!(column("max_score"), json!([50.0, 20.0, 30.0]));
    assert_eq!(
        column("visibility"),
        json!(["visible", "after_published", "visible"])
    );
    assert_eq!(results["leaderboard"][0]["value"], 2.0);
}

#[test]
fn text_stays_text_in_every_output() {
    let texts = ["=1+1", "<b>", " @SUM(A1)", "x;-2", "\"><b>\u{1b}[2J\r+3"];
    let mut register = register(
        texts
            .iter()
            .zip(0..)
            .map(|(it, at)| member(at, it))
            .collect(),
    );
    (register.rubric.title, register.notes) = ("=1+1<b>".to_owned(), vec!["<b>.txt".to_owned()]);
    let evidence = register
        .members
        .iter_mut()
        .zip(texts)
        .map(|(member, text)| {
            (member.notes, member.student.email) = (vec![text.to_owned()], text.to_owned());
            let mut work = timed(1.0);
            (work.checked.tests[1].mark, work.checked.tests[1].message) =
                (Mark::Failed, text.to_owned());
            work.checked.backend = Some(text.to_owned());
            Evidence::Examined(work)
        });
    let evidence: Vec<_> = evidence.collect();
    let class = Published::new(&register, &evidence);

    for sheet in ["grades.csv", "canvas.csv", "moodle.csv"].map(|file| class.read(file)) {
        assert!(sheet.contains("'=1+1") && sheet.contains("<b>"), "{sheet}");
        for cell in sheet.split([',', ';', '\t', '\r', '\n']) {
            assert!(
                !cell
                    .trim_start_matches(['"', ' '])
                    .starts_with(['=', '+', '-', '@']),
                "{cell}"
            );
        }
    }
    let report = class.read("report.html");
    assert!(report.contains("&lt;b&gt;") && !report.contains("<b>"));
    assert!(!class.read("feedback/s4.txt").contains(['\u{1b}', '\r']));
    assert!(
        class
            .read("gradescope/s1/results.json")
            .contains("\"output_format\": \"text\"")
    );
}

#[test]
fn the_report_stands_alone_and_says_what_protected_the_run() {
    let (register, evidence) = class();
    let report = Published::new(&register, &evidence).read("report.html");
    for words in [
        "<h2>Roofline",
        "<h2>Distributions",
        "Landlock",
        "could reach files",
        "Zoë",
    ] {
        assert!(report.contains(words), "no `{words}`");
    }
    for words in [
        "http:", "https:", " src=", " href=", "url(", "NaN", "inf,", "\"inf",
    ] {
        assert!(!report.contains(words), "`{words}`");
    }
}

#[test]
fn an_anonymous_report_holds_no_names() {
    let (register, evidence) = class();
    let class = Published::new(
        &Register {
            anonymous: true,
            ..register
        },
        &evidence,
    );
    let report = class.read("report.html");
    assert!(
        !["Zoë", "example.edu", ">Bo<", "s0"]
            .iter()
            .any(|name| report.contains(name))
    );
    assert!(
        report.contains("Student C0FFEE")
            && class.read("feedback/s0.txt").contains("Student C0FFEE")
    );
}

#[test]
fn a_canvas_group_whose_scores_differ_is_kept_out_of_the_common_import() {
    let mut register = register((0..4).map(|number| member(number, "Ada")).collect());
    for (member, team) in register.members.iter_mut().zip([1, 1, 2, 2]) {
        member.group = format!("Team {team}");
        member.upload = format!("team{team}_70{team}_90{team}_work.zip");
    }
    let evidence = [1.0, 1.0, 1.0, 4.0].map(|slowdown| Evidence::Examined(timed(slowdown)));
    let class = Published::new(&register, &evidence);
    assert!(
        class
            .read("canvas.csv")
            .ends_with("100\nAda,700,,,,100\nAda,701,,,,100\n")
    );
    assert!(
        class
            .read("canvas-individual.csv")
            .ends_with("100\nAda,702,,,,100\nAda,703,,,,80\n")
    );
    assert!(class.warnings[0].contains("Individually"));
}

#[test]
fn blind_marking_gets_a_worksheet_of_participants() {
    let mut register = register(vec![member(0, "Participant 31")]);
    register.members[0].student.email.clear();
    register.members[0].student.lms_id = "Participant 31".to_owned();
    let class = Published::new(&register, &[Evidence::Examined(timed(4.0))]);
    let expected = "Identifier,Grade,Last modified (grade)\nParticipant 31,80,\n";
    assert_eq!(class.read("moodle-worksheet.csv"), expected);
}
