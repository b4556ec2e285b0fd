use std::collections::BTreeSet;

use minitorch_classroom::intake::{Class, Guide, collect};
use minitorch_classroom::student::Student;
use minitorch_coursework::submission::{Files, stamp};

use crate::{SOURCE, sources, submission, write, zip_of};

/// Collects `files` both as a folder and as a zip, and gives each result to `check`.
fn both_ways(files: &[(&str, Vec<u8>)], roster: Option<&[Student]>, check: impl Fn(&Class)) {
    let folder = tempfile::tempdir().unwrap();
    write(folder.path(), "download.zip", zip_of(files));
    files
        .iter()
        .for_each(|(name, bytes)| write(&folder.path().join("download"), name, bytes));
    for name in ["download", "download.zip"] {
        check(
            &collect(
                &folder.path().join(name),
                &Guide {
                    roster,
                    ..Guide::default()
                },
            )
            .unwrap(),
        );
    }
}

#[track_caller]
fn assert_sources(class: &Class, expected: &[(&str, &str)]) {
    let expected: Vec<_> = expected
        .iter()
        .map(|&(name, text)| (name, text.to_owned()))
        .collect();
    assert_eq!(sources(&class.entries), expected);
}

#[test]
fn canvas_gives_the_latest_zip_and_says_who_is_late_or_missing() {
    let listed = |name: &str, id: &str| Student {
        lms_id: id.to_owned(),
        ..Student::named(name)
    };
    let roster = [
        listed("Lovelace, Ada", "101"),
        listed("Noether, Emmy", "102"),
        listed("Zoë O'Brien", ""),
        listed("Turing, Alan", "104"),
    ];
    let files = [
        ("lovelaceada_101_998_work.zip", submission("first")),
        ("lovelaceada_LATE_101_1002_work-1.zip", submission("second")),
        (
            "lovelaceada_LATE_101_1003_report_2_3_final.pdf",
            b"pdf".to_vec(),
        ),
        ("obrienzoe_103_950_my_work.zip", submission("zoe")),
        ("turingalan_104_960_naive.cu", b"kernel".to_vec()),
        ("visitor_777_970_work.zip", submission("visitor")),
    ];
    both_ways(&files, Some(&roster), |class| {
        let expected = [
            ("Lovelace, Ada", "second"),
            ("Noether, Emmy", "missing"),
            ("Turing, Alan", "refused"),
            ("visitor", "visitor"),
            ("Zoë O'Brien", "zoe"),
        ];
        assert_sources(class, &expected);
        let late: Vec<_> = class
            .entries
            .iter()
            .map(|entry| entry.member.late)
            .collect();
        assert_eq!(late, [true, false, false, false, false]);
        assert!(
            class.find("ada lovelace").unwrap().member.notes[0].starts_with("handed in 2 times")
        );
        let doubt = class.find("777").unwrap().member.doubt.clone().unwrap();
        assert!(doubt.contains("matches no name or ID"), "{doubt}");
    });
}

#[test]
fn moodle_is_matched_by_name_and_never_takes_a_participant_for_a_user() {
    let stamped = |text: &str| {
        std::thread::sleep(std::time::Duration::from_millis(2));
        stamp::pack(&Files::from([(SOURCE.to_owned(), text.into())])).unwrap()
    };
    let roster = [
        Student::named("Núñez, José"),
        Student {
            lms_id: "31".into(),
            ..Student::named("Li Wei")
        },
    ];
    let files = [
        (
            "José Núñez_31_assignsubmission_file/z.zip",
            stamped("earlier"),
        ),
        (
            "José Núñez_31_assignsubmission_file/a.zip",
            stamped("later"),
        ),
        (
            "José Núñez_31_assignsubmission_onlinetext/onlinetext.html",
            b"hello".to_vec(),
        ),
        (
            "Wei Li_32_assignsubmission_file_work.zip",
            submission("flat"),
        ),
    ];
    both_ways(&files, Some(&roster), |class| {
        assert_sources(class, &[("Li Wei", "flat"), ("Núñez, José", "later")]);
    });
}

#[test]
fn gradescope_names_each_member_of_a_group() {
    let metadata = "---\nsubmission_7:\n  :submitters:\n  - :name: Ada\n    :sid: '007'\n    \
        :email: ada@example.edu\n  - :name: Emmy\n    :sid: 8\n    :email:\n  \
        :created_at: 2026-01-01 00:00:00.000000000 Z\n  :history:\n  - :id: 5\n";
    let files = [
        (
            "assignment_1_export/submission_metadata.yml",
            metadata.into(),
        ),
        (
            "assignment_1_export/submission_7/kernels/src/lib.rs",
            b"ours".to_vec(),
        ),
    ];
    let roster = [Student {
        sis_id: "7".into(),
        ..Student::named("A. Lovelace")
    }];
    both_ways(&files, Some(&roster), |class| {
        assert_sources(class, &[("A. Lovelace", "ours"), ("Emmy", "ours")]);
        let notes = ["handed in 2 times; graded submission_7"];
        assert_eq!(class.entries[0].member.notes, notes);
        assert!(class.notes.is_empty());
    });
}

#[test]
fn a_plain_folder_mixes_clones_and_zips() {
    let files = [
        ("class/hw1-ada/kernels/src/lib.rs", b"clone".to_vec()),
        ("class/emmy.zip", submission("old")),
        ("class/emmy (2).zip", submission("new")),
        ("class/grades.txt", Vec::new()),
        ("__MACOSX/class/._emmy.zip", Vec::new()),
    ];
    let roster = [
        Student {
            login: "Ada".into(),
            ..Student::named("Ada Lovelace")
        },
        Student {
            email: "emmy@example.edu".into(),
            ..Student::named("Emmy Noether")
        },
    ];
    both_ways(&files, Some(&roster), |class| {
        assert_sources(class, &[("Ada Lovelace", "clone"), ("Emmy Noether", "new")]);
        assert_eq!(
            class.notes,
            ["ignored grades.txt: it is not a folder or a zip"]
        );
    });
}

#[test]
fn namesakes_are_never_guessed_and_keys_never_collide() {
    let twin = |id: &str| Student {
        sis_id: id.to_owned(),
        ..Student::named("Li Wei")
    };
    let files =
        ["Li Wei.zip", "=1+1.zip", "1 1.zip", "<>.zip"].map(|name| (name, submission(name)));
    both_ways(&files, Some(&[twin("1001"), twin("1002")]), |class| {
        let keys: BTreeSet<_> = class
            .entries
            .iter()
            .map(|entry| &entry.member.key)
            .collect();
        assert_eq!(keys.len(), 6);
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '-';
        assert!(keys.iter().all(|key| key.chars().all(is_plain)));
        assert!(class.find("1001").unwrap().work.is_none());
        assert!(
            class
                .find("1001")
                .unwrap()
                .member
                .doubt
                .as_ref()
                .unwrap()
                .contains("Li Wei or Li Wei")
        );
        assert!(
            class
                .find("Li Wei")
                .unwrap_err()
                .to_string()
                .contains("several students")
        );
    });
}

#[test]
fn one_workspace_is_a_class_of_one() {
    both_ways(&[(SOURCE, b"mine".to_vec())], None, |it| {
        assert_sources(it, &[("download", "mine")])
    });
    both_ways(
        &[("ada/kernels/src/lib.rs", b"mine".to_vec())],
        None,
        |class| {
            assert_sources(class, &[("ada", "mine")]);
        },
    );
}

#[test]
fn a_path_with_nothing_to_grade_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let complaint = |name| {
        format!(
            "{:#}",
            collect(&folder.path().join(name), &Guide::default())
                .err()
                .unwrap()
        )
    };
    assert!(complaint("").contains("found no submissions"));
    assert!(complaint("absent").contains("there is no"));
    write(folder.path(), "cut.zip", &submission("text")[..40]);
    assert!(complaint("cut.zip").contains("cut.zip: the zip cannot be read"));
}
