use minitorch_classroom::intake::{Guide, collect};
use minitorch_classroom::roster;
use minitorch_classroom::student::Student;

const CANVAS: &str = "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (55)\n\
    \x20   Points Possible,,,,,10\n\
    \"Núñez, José\",101,0042,jnunez,A,\n\
    =1+1,102,0043,<b>,B,7\n";

fn read(bytes: impl AsRef<[u8]>) -> Result<Vec<Student>, String> {
    let folder = tempfile::tempdir().unwrap();
    crate::write(folder.path(), "roster.csv", bytes);
    roster::read(&folder.path().join("roster.csv")).map_err(|error| format!("{error:#}"))
}

#[test]
fn a_roster_reads_the_same_however_it_was_saved() {
    let student = |[name, lms_id, sis_id, login, section]: [&str; 5]| Student {
        lms_id: lms_id.into(),
        sis_id: sis_id.into(),
        login: login.into(),
        section: section.into(),
        ..Student::named(name)
    };
    let rows = [
        ["Núñez, José", "101", "0042", "jnunez", "A"],
        ["=1+1", "102", "0043", "<b>", "B"],
    ];
    let with = |delimiter| {
        CANVAS
            .replace(',', delimiter)
            .replace(&format!("{delimiter} J"), ", J")
    };
    let utf16 = "\u{feff}"
        .encode_utf16()
        .chain(with("\t").encode_utf16())
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    for saved in [
        CANVAS.into(),
        format!("\u{feff}{}", CANVAS.replace('\n', "\r\n")).into_bytes(),
        format!("sep=;\n{}", with(";")).into_bytes(),
        format!("Student list,,\nName,CS 101\n\n{CANVAS},,,,,\nTotal,203,,,,7\n---\n\n")
            .into_bytes(),
        CANVAS
            .replace("Student,ID,SIS User ID", "STUDENT, id ,sis_user_id")
            .into_bytes(),
        CANVAS.repeat(2).into_bytes(),
        utf16,
    ] {
        assert_eq!(
            read(&saved).unwrap(),
            rows.map(student),
            "{}",
            String::from_utf8_lossy(&saved)
        );
    }
}

#[test]
fn a_name_may_be_in_two_columns_alone_or_absent() {
    let name = |text| read(text).unwrap().remove(0).name;
    assert_eq!(
        name("Surname,First name,Email address\nLovelace,Ada,a@example.edu"),
        "Ada Lovelace"
    );
    assert_eq!(name("Name\nLovelace, Ada"), "Lovelace, Ada");
    assert_eq!(name("email\nada@example.edu"), "ada@example.edu");
}

#[test]
fn moodle_and_gradescope_say_who_is_late_in_their_tables() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Ada.zip", "Bo.zip"] {
        crate::write(folder.path(), name, crate::submission(""));
    }
    for table in [
        "Full name,Status\nAda,Submitted for grading - 3 mins 31 secs late - Released -  -\n\
         Bo,Submitted for grading -  -\nCy,No submission - Assignment is overdue by: 2 days",
        "Name,Status,Lateness (H:M:S)\nAda,Graded,00:03:31\nBo,Graded,00:00:00\nCy,Missing,",
    ] {
        let class = collect(
            folder.path(),
            &Guide {
                roster: Some(&read(table).unwrap()),
                ..Guide::default()
            },
        )
        .unwrap();
        let late: Vec<_> = class
            .entries
            .iter()
            .map(|entry| entry.member.late)
            .collect();
        assert_eq!(late, [true, false, false], "{table}");
    }
}

#[test]
fn a_roster_that_cannot_be_trusted_names_the_cause() {
    for (saved, words) in [
        (&b"PK\x03\x04\x14\0\0\0"[..], "such as an .xlsx file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "it is a workbook"),
        (b"Name\0\0\0", "CSV UTF-8"),
        (b"Ada,ada@example.edu", "Head a column"),
        (b"", "Head a column"),
        (b"Name,ID\n", "no students"),
        (b"Name,ID\nAda,1\nEmmy,1", "lines 2 and 3"),
        (
            b"Name,ID\nAda,1.23457E+11",
            "line 2 has the ID `1.23457E+11`",
        ),
        (b"Name;ID\nAda;20 241 045", "format that column as text"),
        (b"Name,ID\nLovelace, Ada,1", "line 2 has more cells"),
    ] {
        let error = read(saved).unwrap_err();
        assert!(
            error.contains("roster.csv") && error.contains(words),
            "{error}"
        );
    }
}

#[test]
fn excels_windows_code_page_is_read() {
    let students = read(b"Name;ID\r\nJos\xe9 N\xfa\xf1ez;1\r\nZo\xeb M\xfcller;2\r\n").unwrap();
    let names: Vec<_> = students
        .iter()
        .map(|student| student.name.as_str())
        .collect();
    assert_eq!(names, ["José Núñez", "Zoë Müller"]);
}

#[test]
fn the_code_pages_of_other_countries_are_read() {
    for (encoding, names) in [
        (
            encoding_rs::WINDOWS_1251,
            ["Иванов Дмитрий", "Смирнова Анна"],
        ),
        (
            encoding_rs::WINDOWS_1250,
            ["Łukasz Wójcik", "Małgorzata Wiśniewska"],
        ),
        (encoding_rs::SHIFT_JIS, ["山田 太郎", "佐藤 さくら"]),
        (encoding_rs::GBK, ["王伟", "张丽华"]),
    ] {
        let text = format!("Name,ID\r\n{},1\r\n{},2\r\n", names[0], names[1]);
        let students = read(encoding.encode(&text).0).unwrap();
        assert_eq!([&students[0].name, &students[1].name], names);
    }
}

#[test]
fn canvass_test_student_is_not_in_the_class() {
    let hash = "3f786850e387550fdab836ed7e6dc881de23001b";
    for name in ["\"Student, Test\"", "\"Testteilnehmer\""] {
        assert_eq!(
            read(format!("{CANVAS}{name},999,,{hash},A,\n"))
                .unwrap()
                .len(),
            2
        );
    }
    assert_eq!(
        read(format!("{CANVAS}\"Student, Test\",999,0044,tstudent,A,\n"))
            .unwrap()
            .len(),
        3
    );
}

#[test]
fn translated_gradebooks_give_names_and_addresses() {
    for text in [
        "Vorname,Nachname,ID-Nummer,Institution,E-Mail-Adresse\nAda,Lovelace,7,,ada@example.edu",
        "Prénom;Nom;Numéro d’identification;Adresse de courriel\nAda;Lovelace;7;ada@example.edu",
        "Name,Vorname,Matrikelnummer,Post\nLovelace,Ada,7,ada@example.edu",
    ] {
        let ada = read(text).unwrap().remove(0);
        assert_eq!(
            [ada.name, ada.sis_id, ada.email],
            ["Ada Lovelace", "7", "ada@example.edu"]
        );
    }
    assert!(
        read("Etunimi,Sukunimi\nAda,Lovelace")
            .unwrap_err()
            .contains("language")
    );
}

#[test]
fn github_classrooms_identifier_is_never_a_gradebooks_id() {
    let students = read(
        "identifier,github_username,github_id,name\n20271,ada-l,1,Ada L\n\
         \"Noether, Emmy\",rings,2,xX_emmy\nbo@example.edu,,,\n",
    );
    let [ada, emmy, bo] = &students.unwrap()[..] else {
        panic!("three students")
    };
    assert_eq!([&ada.lms_id, &ada.sis_id, &ada.login], ["", "20271", ""]);
    assert_eq!(emmy.name, "Noether, Emmy");
    assert_eq!(bo.email, "bo@example.edu");
}

#[test]
fn a_worksheet_survives_an_editor_and_a_tutorial_is_no_participant() {
    let exported = read("ID,Name,Status\nTeilnehmer/in1,Ada,Abgegeben - 2 Tage zu spät");
    assert_eq!(
        read("Status,Name,ID\nAbgegeben – 2 Tage zu spät,Ada,Teilnehmer/in1"),
        exported
    );
    assert_eq!(
        read("Lab,Name\nTutorial 1,Ada\nTutorial 1,Bo")
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn canvass_row_of_points_is_nobody_in_any_language() {
    assert_eq!(
        read(CANVAS.replace("Points Possible", "Mögliche Punkte")),
        read(CANVAS)
    );
}
