//! Work that several students share.

use minitorch_classroom::roster::named;

use crate::case::Case;

/// As Canvas exports a set of groups, in German.
const GROUP_SET: &str = "Name,canvas_user_id,user_id,login_id,Abschnitte,group_name,canvas_group_id\n\
    \"Lovelace, Ada\",101,s1,ada,A,Team_1,7\n\"Noether, Emmy\",102,s2,emmy,A,Team_1,7\n\
    \"Li, Bo\",103,s3,bo,A,Team 2,8\n\"Young, Cy\",104,s4,cy,A,,";
const GRADEBOOK: &str =
    "Student,ID\n\"Lovelace, Ada\",101\n\"Noether, Emmy\",102\n\"Li, Bo\",103\n\"Young, Cy\",104";
const WORKSHEET: &str = "Identifier,Full name,Status,Group\nParticipant 5,Ada,,Red_Team\n\
    Participant 6,Emmy,,Red_Team\nParticipant 7,Bo,,Blue\nParticipant 8,Cy,,Default group";

#[test]
fn a_canvas_groups_one_file_is_every_members() {
    let uploads = [
        ("team_1_101_50_work.zip", "ours"),
        ("cyyoung_104_51_work.zip", "cy"),
    ];
    let case = Case::new(GROUP_SET, &uploads);
    case.expect(&[
        "Lovelace, Ada: ours",
        "Noether, Emmy: ours",
        "Li, Bo: missing",
        "Young, Cy: cy",
    ]);
    let members: Vec<_> = case
        .class()
        .entries
        .into_iter()
        .map(|entry| entry.member)
        .collect();
    let sizes = ["team_1", "Team 2", "s2"].map(|name| named(&members, name).unwrap().len());
    assert_eq!(sizes, [2, 1, 1]);
}

#[test]
fn a_canvas_group_of_unknown_members_gives_nobody_zero() {
    let mut case = Case::new(GRADEBOOK, &[("adasteam_LATE_101_50_work.zip", "ours")]);
    let others = ["Li, Bo: doubt", "Young, Cy: doubt", "Lovelace, Ada: ours"];
    case.expect(&[&others[..], &["Noether, Emmy: doubt"]].concat());
    assert!(case.doubt("102").contains("export of the group set"));

    case.follow_advice("102");
    case.expect(&[&others[..], &["Noether, Emmy: ours"]].concat());
    let emmy = case.member("102");
    assert!(emmy.late && emmy.group == "adasteam");
}

#[test]
fn a_canvas_group_survives_a_member_leaving_but_not_one_changing_groups() {
    let case = Case::new(GROUP_SET, &[("team2_999_50_work.zip", "ours")]);
    assert!(case.member("bo").submitted && case.member("bo").doubt.is_none());

    let case = Case::new(GROUP_SET, &[("team2_101_50_work.zip", "")]);
    assert!(
        ["ada", "bo"]
            .iter()
            .all(|name| case.member(name).doubt.is_some())
    );
}

#[test]
fn members_whom_canvas_grades_singly_are_still_a_group() {
    let uploads = [
        ("lovelaceada_101_50_a.zip", "ours"),
        ("noetheremmy_102_50_a.zip", "ours"),
    ];
    let case = Case::new(GROUP_SET, &uploads);
    assert_eq!(
        ["ada", "emmy", "bo"].map(|name| case.member(name).group),
        ["Team_1", "Team_1", ""]
    );
}

#[test]
fn a_moodle_teams_number_is_not_a_participants() {
    let uploads = [
        ("Red Team_7_assignsubmission_file/a.zip", "red"),
        ("Default group_assignsubmission_file/a.zip", "default"),
    ];
    Case::new(WORKSHEET, &uploads).expect(&["Ada: red", "Emmy: red", "Bo: missing", "Cy: default"]);
}

#[test]
fn a_moodle_team_of_unknown_members_gives_nobody_its_mark_or_zero() {
    let blind = "Identifier,Status\nParticipant 5,Submitted\nParticipant 7,Submitted";
    let upload = [("Red_7_assignsubmission_file_a.zip", "red")];
    Case::new(blind, &upload).expect(&[
        "Participant 5: doubt",
        "Participant 7: doubt",
        "Red: doubt",
    ]);

    let mut case = Case::new(&WORKSHEET.replace(",Group", ",Ryhmä"), &upload);
    case.follow_advice("Ada");
    case.expect(&["Ada: red", "Emmy: doubt", "Bo: doubt", "Cy: doubt"]);
}

#[test]
fn a_tutorial_group_shares_nothing() {
    let roster = "Name,ID,Group\nAda Lovelace,101,Tue\nEmmy Noether,102,Tue";
    for name in [
        "lovelaceada_101_5_a.zip",
        "Ada Lovelace_3_assignsubmission_file/a.zip",
        "101.zip",
    ] {
        let case = Case::new(roster, &[(name, "ada")]);
        case.expect(&["Ada Lovelace: ada", "Emmy Noether: missing"]);
        assert_eq!(case.member("101").group, "");
    }
}

#[test]
fn github_teams_come_from_either_of_classrooms_tables() {
    let roster = "identifier,github_username,github_id,name,group_name\n\
        a,ada,1,,The Wei Team!\nb,bo,2,,The Wei Team!\nc,team,3,,Solo";
    let grades = "github_username,roster_identifier,student_repository_name\n\
        ada,a,gemm-the-wei-team\nbo,b,gemm-the-wei-team\nteam,c,gemm-solo";
    for table in [roster, grades] {
        let case = Case::new(
            table,
            &[("gemm-the-wei-team", "ours"), ("gemm-solo", "mine")],
        );
        case.expect(&["a: ours", "b: ours", "c: mine"]);
        assert!(!case.member("a").group.is_empty());
        assert_eq!(case.member("a").group, case.member("b").group);
    }
}

#[test]
fn gradescope_groups_in_one_tutorial_stay_apart() {
    let roster = "Name,SID,Group\nA,1,Tue\nB,2,Tue\nC,3,Tue\nD,4,Tue\nE,5,Tue";
    let case = Case::new(roster, &[("submission_1", "ab"), ("submission_2", "cd")]);
    let entry = |number, ids: &[u8]| {
        let submitters: String = ids.iter().map(|id| format!("  - :sid: '{id}'\n")).collect();
        format!("submission_{number}:\n  :submitters:\n{submitters}")
    };
    case.add(
        "submission_metadata.yml",
        entry(1, &[1, 2]) + &entry(2, &[3, 4]) + &entry(3, &[5]),
    );
    case.expect(&["A: ab", "B: ab", "C: cd", "D: cd", "E: doubt"]);
    assert_eq!(
        ["B", "C"].map(|name| case.member(name).group),
        ["A & B", "C & D"]
    );
}

#[test]
fn groups_whose_names_look_alike_are_not_joined() {
    let roster = "Name,ID,Team\nAda,1,C++\nBo,2,C#\nCy,3,C++";
    let case = Case::new(roster, &[("c_1_50_a.zip", "plus")]);
    case.expect(&["Ada: plus", "Bo: doubt", "Cy: plus"]);
    case.add("c_2_51_a.zip", crate::submission("sharp"));
    case.expect(&["Ada: plus", "Bo: sharp", "Cy: plus"]);

    let upload = [("一组_9_assignsubmission_file/a.zip", "first")];
    Case::new("Name,Group\nAda,一组\nBo,乙组", &upload).expect(&["Ada: first", "Bo: missing"]);
}
