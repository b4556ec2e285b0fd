//! When work came.

use crate::case::{Case, DEADLINE, DUE, HOUR};

/// What `status` in a worksheet says of lateness, under headings that are known and that are not.
fn marked(status: &str) -> (bool, Option<i64>) {
    let [known, unknown] =
        ["ID,Vollständiger Name,Status", "Tunniste,Koko nimi,Tila"].map(|head| {
            let worksheet = format!("{head}\nTeilnehmer/in5,Ada,\"{status}\"");
            let ada =
                Case::new(&worksheet, &[("Ada_5_assignsubmission_file/a.zip", "")]).member("Ada");
            (ada.late, ada.late_by)
        });
    assert_eq!(known, unknown);
    known
}

#[test]
fn moodle_says_how_late_in_english() {
    assert_eq!(
        marked("Submitted for grading - 3 mins 31 secs late - Graded"),
        (true, Some(211))
    );
    assert_eq!(
        marked("Submitted for grading - 2 days 1 hour late"),
        (true, Some(49 * HOUR))
    );
    assert_eq!(
        marked("Submitted for grading - 1 day late"),
        (true, Some(24 * HOUR + 1))
    );
    assert_eq!(
        marked("Submitted for grading - Graded -  - "),
        (false, None)
    );
}

#[test]
fn lateness_in_another_language_does_not_pass_as_on_time() {
    assert_eq!(
        marked("Zur Bewertung abgegeben - 2 Tage 3 Stunden zu spät"),
        (true, None)
    );
    assert_eq!(
        marked("Remis pour évaluation - En retard de 5 min 3 s - Noté"),
        (true, None)
    );
    assert_eq!(
        marked("Abgegeben - Verlängert bis: Freitag, 5. Februar 2027, 23:59"),
        (false, None)
    );
}

#[test]
fn gradescope_gives_the_time_and_the_lateness() {
    let case = Case::new(
        "Name,SID,Lateness (H:M:S)\nAda,1,26:00:00",
        &[("submission_9", "")],
    );
    case.add(
        "submission_metadata.yml",
        "submission_9:\n  :submitters:\n  - :sid: '1'\n  \
         :created_at: 2027-02-03 06:59:00.861687000 Z\n",
    );
    let ada = case.member("Ada");
    assert_eq!(
        (ada.handed_in_at, ada.late_by),
        (Some(DUE + 26 * HOUR), Some(26 * HOUR))
    );
    assert_eq!(ada.attempt, 9);
}

#[test]
fn a_rosters_time_is_read_on_the_classs_clock_or_is_a_doubt() {
    let ada = |time: &str| {
        let mut case = Case::new(
            &format!("Name,Submitted at\nAda,{time}"),
            &[("Ada.zip", "")],
        );
        case.deadline = Some(DEADLINE);
        case.member("Ada")
    };
    for time in [
        "2027-02-02 00:59",
        "2027/2/2 12:59 AM",
        "2027-02-02T05:59:00Z",
        "2027-02-02 05:59:00 UTC",
        "2027-02-02 06:59:00 +0100",
    ] {
        assert_eq!(
            (ada(time).handed_in_at, ada(time).late),
            (Some(DUE + HOUR), true),
            "{time}"
        );
    }
    assert!(!ada("2027-02-02 00:05").late);
    for time in [
        "01/02/2027 23:00",
        "01/02/27 23:00",
        "2027-02-01",
        "46419.99",
    ] {
        assert!(ada(time).doubt.unwrap().contains(time));
    }
}

#[test]
fn a_download_without_times_says_so_when_lateness_costs_points() {
    let mut case = Case::new("Name\nAda", &[("Ada_5_assignsubmission_file/a.zip", "")]);
    assert!(case.class().notes.is_empty());
    case.deadline = Some(DEADLINE);
    assert!(case.class().notes[0].contains("grading worksheet"));
}
