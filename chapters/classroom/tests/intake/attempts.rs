//! Which of a student's uploads is graded.

use crate::case::Case;
use crate::{submission, zip_of};

const ROSTER: &str = "Student,ID,Login\n\"Lovelace, Ada\",101,ada";
const OLDER: &str = "lovelaceada_101_50_work.zip";

#[test]
fn a_newer_upload_that_cannot_be_read_is_not_passed_over() {
    let cut = &submission("new")[..40];
    for name in [
        "work.tar.gz",
        "naive.rs",
        "work.7z",
        "cut.zip",
        "naive.rs.txt",
        "Makefile",
    ] {
        let mut case = Case::new(ROSTER, &[(OLDER, "old")]);
        let newer = format!("lovelaceada_101_51_{name}");
        case.add(&newer, cut);
        case.expect(&["Lovelace, Ada: doubt"]);
        assert!(case.doubt("ada").starts_with(&newer));

        case.follow_advice("ada");
        case.expect(&["Lovelace, Ada: old"]);
    }
}

#[test]
fn an_unreadable_upload_of_unknown_age_is_a_doubt_wherever_it_is() {
    let moodle = "Ada Lovelace_7_assignsubmission_file";
    for (zip, other) in [
        ("ada.zip", "ada.tar.gz"),
        ("ada (2).zip", "ada.7z"),
        ("ada/work.zip", "ada/src/naive.rs"),
        (&format!("{moodle}/work.zip"), &format!("{moodle}/work.tgz")),
        (OLDER, "lovelaceada_LATE_101_link.html"),
    ] {
        let case = Case::new(ROSTER, &[(zip, "old")]);
        case.add(other, "new");
        case.expect(&["Lovelace, Ada: doubt"]);
    }
}

#[test]
fn reports_pictures_and_older_mistakes_raise_no_doubt() {
    let case = Case::new(ROSTER, &[(OLDER, "work")]);
    case.add("lovelaceada_101_49_work.tar.gz", "");
    case.add("lovelaceada_101_51_Report.PDF", "");
    case.add("lovelaceada_101_52_plot.png", "");
    case.add(
        "lovelaceada_101_53_figures.zip",
        zip_of(&[("a.png", ""), ("b.svg", "")]),
    );
    case.add("grade.sh", "");
    case.expect(&["Lovelace, Ada: work"]);
    let ada = case.member("ada");
    assert_eq!((ada.upload.as_str(), ada.attempt), (OLDER, 50));
}

#[test]
fn a_report_alone_is_not_missing() {
    for name in ["ada.pdf", "lovelaceada_101_text.html"] {
        let case = Case::new(ROSTER, &[]);
        case.add(name, "");
        case.expect(&["Lovelace, Ada: doubt"]);
    }
}

#[test]
fn attempts_in_no_known_order_are_a_doubt_unless_they_are_equal() {
    for other in ["ada/b.zip", "Ada Lovelace", OLDER] {
        let case = Case::new(ROSTER, &[("ada/a.zip", "one"), (other, "two")]);
        assert!(case.doubt("ada").contains("nothing tells which came last"));
        let case = Case::new(ROSTER, &[("ada/a.zip", "one"), (other, "one")]);
        case.expect(&["Lovelace, Ada: one"]);
    }
}
