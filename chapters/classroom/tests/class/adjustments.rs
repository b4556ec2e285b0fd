//! Deadlines, and the instructor's table of decisions.

use std::fs;

use minitorch_classroom::class::deadline::{DAY, now};
use minitorch_classroom::class::{Card, Deadline, Evidence, Register};

use crate::support::{member, register, store, timed};

const DUE: i64 = 1_600_000_000;

/// Ada and Bo are a group. All three earn 100.
fn class(handed_in_at: i64) -> Register {
    let mut register = register(vec![member(0, "Ada"), member(1, "Bo"), member(2, "Cy")]);
    register.members[..2]
        .iter_mut()
        .for_each(|it| it.group = "Team 1".to_owned());
    register
        .members
        .iter_mut()
        .for_each(|it| it.handed_in_at = Some(handed_in_at));
    let deadline = Deadline {
        due: DUE,
        offset: 0,
        grace: 600,
        percent_per_day: 10.0,
        max_days: Some(3),
    };
    register.rubric.deadline = Some(deadline);
    register
}

fn scores(register: &Register, table: impl AsRef<[u8]>) -> Result<Vec<Option<f64>>, String> {
    let root = tempfile::tempdir().unwrap();
    let folder = store(
        root.path(),
        register,
        &vec![Evidence::Examined(timed(1.0)); 3],
    );
    fs::write(root.path().join("adjustments.csv"), table).unwrap();
    let cards = folder
        .adjustments()
        .and_then(|it| folder.cards(register, &it));
    let rounded = |card: &Card| card.score().map(|score| (score * 100.0).round() / 100.0);
    Ok(cards
        .map_err(|error| format!("{error:#}"))?
        .iter()
        .map(rounded)
        .collect())
}

fn with(rows: &str) -> String {
    format!("student,change,value,reason\n{rows}\n")
}

#[test]
fn each_day_or_part_of_one_costs_its_percentage() {
    for (late_by, score) in [
        (-DAY, 100.0),
        (600, 100.0),
        (601, 90.0),
        (DAY, 90.0),
        (DAY + 1, 80.0),
        (3 * DAY + 1, 0.0),
    ] {
        assert_eq!(
            scores(&class(DUE + late_by), with("")).unwrap()[0],
            Some(score),
            "{late_by}"
        );
    }
}

#[test]
fn a_row_for_one_student_counts_before_their_groups_in_any_order() {
    let rows = [
        "team 1,extension,1,outage",
        "Bo,extension,2,ill",
        "Cy,score,55.5,appeal",
    ];
    for rows in [rows.join("\n"), [rows[2], rows[1], rows[0]].join("\n")] {
        let scores = scores(&class(DUE + 2 * DAY), with(&rows)).unwrap();
        assert_eq!(scores, [Some(90.0), Some(100.0), Some(55.5)]);
    }
}

#[test]
fn a_student_whose_extension_is_still_running_gets_no_zero() {
    let mut register = class(DUE);
    register.rubric.deadline.as_mut().unwrap().due = now() - DAY;
    register.members[2].submitted = false;
    assert_eq!(scores(&register, with("")).unwrap()[2], Some(0.0));
    assert_eq!(
        scores(&register, with("Cy,extension,2,ill")).unwrap()[2],
        None
    );
}

#[test]
fn a_table_from_a_spreadsheet_reads_the_same() {
    let saved = "\u{feff}Homework 1;;;\r\nReason;Student;Change;Value\r\n\
                 one slip;Cy;CPU-GEMM/naive;42,5\r\n;Ada;score;\r\n;;;\r\n";
    assert_eq!(
        scores(&class(DUE), saved).unwrap(),
        [Some(100.0), Some(100.0), Some(92.5)]
    );
}

#[test]
fn a_row_that_cannot_be_followed_stops_everything_and_is_named() {
    for (rows, words) in [
        (
            "Di,score,5,appeal",
            "line 2: there is no student or group `Di`",
        ),
        ("Cy,bonus,5,appeal", "Give one of: score, extension"),
        ("Cy,score,101,appeal", "from 0 to 100"),
        ("Cy,score,NaN,appeal", "from 0 to 100"),
        ("Cy,extension,2027-02-03,ill", "Give a number"),
        ("Cy,score,5,", "line 2 has no reason"),
        ("Cy,score,7,5,appeal", "line 2 has more cells"),
        (
            "Cy,score,5,appeal\ns2,score,6,again",
            "line 3: line 2 sets `score` for Cy too",
        ),
    ] {
        let error = scores(&class(DUE), with(rows)).unwrap_err();
        assert!(
            error.contains("adjustments.csv") && error.contains(words),
            "{error}"
        );
    }
    assert!(
        scores(&class(DUE), "Cy,score,5,appeal")
            .unwrap_err()
            .contains("needs the headings")
    );
}
