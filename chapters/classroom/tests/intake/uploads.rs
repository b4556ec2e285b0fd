//! The zips of feedback that go back to a service.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Read};

use minitorch_classroom::build::checked::{Checked, Mark, Tested};
use minitorch_classroom::class::{Card, Evidence, Examined, Folder, Record, Register};
use minitorch_classroom::output;

use crate::case::Case;

const GROUPS: &str = "Name,ID,Group\nAda Lovelace,101,Red\nEmmy Noether,102,Red\nBo Li,103,\n\
    Cy Young,104,\nDi Wu,105,";

fn unzip(bytes: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).unwrap();
    let mut files = BTreeMap::new();
    for index in 0..zip.len() {
        let mut file = zip.by_index(index).unwrap();
        let name = String::from_utf8(file.name_raw().to_vec()).unwrap();
        file.read_to_end(files.entry(name).or_default()).unwrap();
    }
    files
}

/// Publishes a score for everyone but Cy, and returns the files of Canvas's zip and of Moodle's.
fn publish(case: &Case) -> [Option<BTreeMap<String, Vec<u8>>>; 2] {
    let members = case
        .class()
        .entries
        .into_iter()
        .map(|entry| entry.member)
        .collect();
    let register = Register {
        members,
        ..Register::default()
    };
    let mut cards = Vec::new();
    for member in &register.members {
        let tests = vec![Tested {
            id: "a".to_owned(),
            mark: Mark::Passed,
            message: String::new(),
        }];
        let checked = Checked {
            tests,
            ..Checked::default()
        };
        let evidence = Evidence::Examined(Examined {
            checked,
            ..Examined::default()
        });
        let record = Record {
            plan: String::new(),
            source: String::new(),
            evidence,
        };
        cards.push(Card::new(
            &register.rubric,
            member,
            (member.key != "cy-young").then_some(record),
        ));
    }
    let out = case.folder.path().join("out");
    output::publish(&Folder::create(&out).unwrap(), &register, &mut cards).unwrap();
    ["canvas-feedback.zip", "moodle-feedback.zip"]
        .map(|name| fs::read(out.join(name)).ok().map(|bytes| unzip(&bytes)))
}

#[test]
fn canvas_gets_a_zip_under_the_name_of_each_scored_upload() {
    let names = [
        "libo_LATE_103_51_a.zip",
        "red_101_50_a.zip",
        "youngcy_104_52_a.zip",
    ];
    let case = Case::new(GROUPS, &names.map(|name| (name, "")));
    let [Some(canvas), None] = publish(&case) else {
        panic!("only Canvas's zip")
    };
    assert_eq!(Vec::from_iter(canvas.keys()), names[..2]);
    let letter = |name| String::from_utf8(unzip(&canvas[name])["feedback.txt"].clone()).unwrap();
    assert!(letter(names[0]).contains("Student: Bo Li\nScore: 0"));
    let shared = letter(names[1]);
    assert!(
        shared.contains("Group: Red") && !shared.contains("Score:"),
        "{shared}"
    );
}

#[test]
fn moodle_gets_a_file_for_each_participant_or_team_and_no_stale_zip_stays() {
    let uploads = [
        ("Bo Li_9_assignsubmission_file/deep/a.zip", ""),
        ("Red_3_assignsubmission_file_a.zip", ""),
    ];
    let case = Case::new(GROUPS, &uploads);
    let [None, Some(moodle)] = publish(&case) else {
        panic!("only Moodle's zip")
    };
    assert_eq!(
        Vec::from_iter(moodle.keys()),
        [
            "Bo Li_9_assignsubmission_file_feedback.txt",
            "Red_3_assignsubmission_file_feedback.txt"
        ]
    );

    fs::remove_dir_all(case.download()).unwrap();
    case.add("Bo Li.zip", crate::submission(""));
    assert_eq!(publish(&case), [None, None]);
}

#[test]
fn a_students_own_score_never_goes_to_another_uploader_or_to_unknown_teammates() {
    let names = ["adasteam_101_50_a.zip", "visitor_999_51_a.zip"];
    let mut case = Case::new(GROUPS, &names.map(|name| (name, "")));
    case.add("youngcy_104_52_a.zip", crate::submission(""));
    case.rule("Bo Li", names[1]);
    let [Some(canvas), None] = publish(&case) else {
        panic!("only Canvas's zip")
    };
    for name in names {
        let letter = String::from_utf8(unzip(&canvas[name])["feedback.txt"].clone()).unwrap();
        assert!(!letter.contains("Score:"), "{letter}");
    }
}
