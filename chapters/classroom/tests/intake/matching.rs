//! Whose an upload is.

use crate::case::Case;

#[test]
fn a_clone_belongs_only_to_the_login_that_is_all_of_its_name() {
    let roster = "Name,Login\nWei Chen,wei\nLi Tan,li-wei\nAda Lovelace,ada";
    let clones = [
        ("hw1-wei", "wei"),
        ("hw1-li-wei", "li"),
        ("hw1-zhou-wei", "zhou"),
    ];
    let mut case = Case::new(roster, &clones);
    case.expect(&[
        "Wei Chen: wei",
        "Li Tan: li",
        "Ada Lovelace: doubt",
        "hw1-zhou-wei: doubt",
    ]);
    assert!(
        case.doubt("ada")
            .contains("`ada-lovelace,upload,hw1-zhou-wei,REASON`")
    );

    case.follow_advice("ada");
    case.expect(&["Wei Chen: wei", "Li Tan: li", "Ada Lovelace: zhou"]);
}

#[test]
fn one_clone_alone_does_not_show_where_a_login_begins() {
    let roster = "Name,Login\nWei Zhou,wei";
    for name in ["hw1-zhou-wei", "gemm-zhou-wei", "gemm-bob2-wei"] {
        Case::new(roster, &[(name, "")]).expect(&["Wei Zhou: doubt", &format!("{name}: doubt")]);
    }
    for name in [
        "hw1-wei",
        "Homework-1-WEI",
        "wei_hw1.zip",
        "lab2_Wei Zhou.zip",
    ] {
        Case::new(roster, &[(name, "hers")]).expect(&["Wei Zhou: hers"]);
    }
}

#[test]
fn an_assignments_name_may_hold_hyphens_and_a_login() {
    let roster = "Name,Login\nA,fast\nB,wei\nC,zhou-wei";
    let case = Case::new(
        roster,
        &[("fast-gemm-wei", "b"), ("fast-gemm-zhou-wei", "c")],
    );
    case.expect(&["A: missing", "B: b", "C: c"]);
}

#[test]
fn a_github_login_is_not_the_institutions() {
    let roster = "Name,Login,GitHub username\nWei Chen,wei,chenw\nZhou Tan,zt,wei\nBo,bo,";
    let case = Case::new(
        roster,
        &[("hw1-wei", "zhou"), ("hw1-chenw", "wei"), ("hw1-bo", "")],
    );
    case.expect(&[
        "Wei Chen: wei",
        "Zhou Tan: zhou",
        "Bo: doubt",
        "hw1-bo: doubt",
    ]);
    Case::new(roster, &[("wei.zip", "")]).expect(&[
        "Wei Chen: doubt",
        "Zhou Tan: doubt",
        "Bo: missing",
        "wei: doubt",
    ]);
}

#[test]
fn a_second_repository_or_a_renamed_zip_may_be_the_later_work() {
    for (first, second, stranger) in [
        ("hw1-ada", "hw1-ada-1", "hw1-ada-1"),
        ("ada.zip", "ada_fixed.zip", "ada_fixed"),
    ] {
        let mut case = Case::new("Login\nada", &[(first, "old"), (second, "new")]);
        case.expect(&["ada: doubt", &format!("{stranger}: doubt")]);
        case.follow_advice("ada");
        case.expect(&["ada: new"]);
    }
}

#[test]
fn names_that_only_look_alike_do_not_match() {
    for (listed, sent) in [("王伟", "王薇"), ("Ann Ali", "Anna Li"), ("wei", "0wei")] {
        let case = Case::new(&format!("Name\n{listed}"), &[(&format!("{sent}.zip"), "")]);
        case.expect(&[&format!("{listed}: doubt"), &format!("{sent}: doubt")]);
    }
    let case = Case::new(
        "Name,ID\nAda,1\nBo,2",
        &[("Bo.zip", "bo"), ("hw_1_2_cy.zip", "")],
    );
    case.expect(&["Ada: doubt", "Bo: bo", "hw: doubt"]);
}

#[test]
fn ids_prove_that_a_namesakes_work_is_not_a_students() {
    let roster = "Student,ID\n\"Wei, Li\",101\n\"Lovelace, Ada\",102";
    let case = Case::new(
        roster,
        &[
            ("weili_777_1_a.zip", ""),
            ("lovelaceada_102_2_a.zip", "ada"),
        ],
    );
    case.expect(&["Wei, Li: missing", "Lovelace, Ada: ada", "weili: doubt"]);

    // Alone, it does not show that the roster's IDs are Canvas's.
    let case = Case::new(roster, &[("weili_777_1_a.zip", "")]);
    case.expect(&["Wei, Li: doubt", "Lovelace, Ada: missing", "weili: doubt"]);
}

#[test]
fn a_roster_numbered_by_another_system_is_matched_by_name() {
    let roster = "Name,ID\nAda Lovelace,1\nEmmy Noether,2\nBo Li,3";
    let case = Case::new(
        roster,
        &[
            ("lovelaceada_2_8_a.zip", "a"),
            ("noetheremmy_3_9_a.zip", "e"),
        ],
    );
    case.expect(&["Ada Lovelace: a", "Emmy Noether: e", "Bo Li: missing"]);
    let ids = ["Ada Lovelace", "Bo Li"].map(|name| case.member(name).student.lms_id);
    assert_eq!(ids, ["2", ""]);
}

#[test]
fn an_anonymous_canvas_download_gives_nobody_zero_and_names_the_remedy() {
    let uploads = [
        ("anon_aB3xZ_71_work.zip", "a"),
        ("LATE_anon_10101_72_work.zip", "b"),
    ];
    let mut case = Case::new("Student,ID\nAda,10101\nBo,102", &uploads);
    case.expect(&[
        "Ada: doubt",
        "Bo: doubt",
        "anon_aB3xZ: doubt",
        "anon_10101: doubt",
    ]);
    assert!(case.doubt("Ada").contains("Turn off anonymous grading"));

    case.rule("Bo", uploads[1].0);
    case.rule("Ada", uploads[0].0);
    case.expect(&["Ada: a", "Bo: b"]);
    assert!(case.member("Bo").late);
}

#[test]
fn the_test_students_upload_is_left_out() {
    let roster = "Student,ID\n\"Lovelace, Ada\",1\n\"Student, Test\",9";
    let case = Case::new(
        roster,
        &[
            ("studenttest_9_5_a.zip", ""),
            ("lovelaceada_1_6_a.zip", "a"),
        ],
    );
    case.expect(&["Lovelace, Ada: a"]);
    assert!(case.class().notes[0].contains("test student"));
}

#[test]
fn a_translated_worksheet_tells_namesakes_apart() {
    for (headings, word) in [
        (
            "ID,Vollständiger Name,E-Mail-Adresse,Status",
            "Teilnehmer/in",
        ),
        ("Tunniste,Koko nimi,Sähköpostiosoite,Tila", "Osallistuja "),
        ("ID;名前;メールアドレス;ステータス", "参加者"),
    ] {
        let rows = format!(
            "{word}123,Li Wei,a@example.edu,x\n{word}124,Li Wei,b@example.edu,x\n\
             {word}125,Bo,c@example.edu,y"
        );
        let rows = if headings.contains(';') {
            rows.replace(',', ";")
        } else {
            rows
        };
        let upload = [("Li Wei_124_assignsubmission_file/a.zip", "b")];
        let case = Case::new(&format!("{headings}\n{rows}"), &upload);
        case.expect(&["Li Wei: b", "Li Wei: missing", "Bo: missing"]);
        assert!(case.member("b@example.edu").submitted);
    }
}

#[test]
fn blind_marking_is_matched_by_the_worksheets_numbers() {
    let worksheet = "ID,Status,Bewertung\nTeilnehmer/in5,Abgegeben,\nTeilnehmer/in6,Keine Abgabe,";
    let case = Case::new(
        worksheet,
        &[("Teilnehmerin_5_assignsubmission_file/a.zip", "five")],
    );
    case.expect(&["Teilnehmer/in5: five", "Teilnehmer/in6: missing"]);

    let case = Case::new(
        "Name\nAda",
        &[("Participant_5_assignsubmission_file/a.zip", "")],
    );
    case.expect(&["Ada: doubt", "Participant: doubt"]);
    assert!(case.doubt("Ada").contains("grading worksheet"));
}

#[test]
fn rulings_set_aside_keep_and_move_uploads() {
    let uploads = [("ada.zip", "ada"), ("Doe, J.zip", "guest"), ("starter", "")];
    let mut case = Case::new("Login\nada\nbo", &uploads);
    case.rule("nobody", "starter/");
    case.rule("doe-j", "download/Doe, J.zip");
    case.expect(&["ada: ada", "bo: missing", "Doe, J: guest"]);

    case.rule("bo", "ada.zip");
    case.expect(&["ada: doubt", "bo: ada", "Doe, J: guest"]);
    case.rule("bo", "mistyped.zip");
    assert!(
        case.doubt("bo")
            .contains("mistyped.zip, is not in this download")
    );
    case.rule("cy", "ada.zip");
    let error = format!("{:#}", case.collect("download").err().unwrap());
    assert!(error.contains("no student or group `cy`"), "{error}");
}

#[test]
fn work_that_the_roster_knows_of_is_not_missing() {
    let roster = "Name,Submission Time\nAda,2027-02-01 10:00:00 -0500\nBo,2027-02-01 11:00\nCy,";
    Case::new(roster, &[("Ada.zip", "a")]).expect(&["Ada: a", "Bo: doubt", "Cy: missing"]);
}

#[test]
fn a_family_name_that_two_logins_share_is_not_an_assignments() {
    let roster = "Name,Login\nA,wei\nB,zhou-li";
    let case = Case::new(roster, &[("zhou-wei", ""), ("zhou-li", "b")]);
    case.expect(&["A: doubt", "B: b", "zhou-wei: doubt"]);
    let case = Case::new(roster, &[("hw1-zhou-wei", ""), ("hw1-zhou-min", "")]);
    case.expect(&[
        "A: doubt",
        "B: doubt",
        "hw1-zhou-wei: doubt",
        "hw1-zhou-min: doubt",
    ]);
}

#[test]
fn grading_a_namesake_in_their_own_row_gives_the_listed_student_nothing() {
    let upload = "weili_777_1_a.zip";
    let mut case = Case::new("Student,ID\n\"Wei, Li\",101", &[(upload, "visitor")]);
    case.rule(&case.member("777").key, upload);
    case.expect(&["Wei, Li: missing", "weili: visitor"]);
}

#[test]
fn accents_match_however_they_are_composed() {
    let case = Case::new(
        "Name\nJosé Núñez",
        &[("Jose\u{301} Nu\u{301}n\u{303}ez.zip", "his")],
    );
    case.expect(&["José Núñez: his"]);
}
