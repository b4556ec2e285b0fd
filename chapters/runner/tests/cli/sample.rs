//! `class sample`, graded as it says to.

use crate::sandbox::{Said, Sandbox};

#[test]
fn a_made_up_class_gets_the_statuses_that_its_roster_promises() {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "hw.toml",
        "format = 1\ntitle = 'Sums'\ndue = 2020-02-01T23:59:00Z\nchapters.sums = 20\n\
         late.percent_per_day = 10\nby_hand.'style, names' = 10\n",
    );
    let said = sandbox.run("class sample hw.toml --out trial --students 8", 0);
    let (_, line) = said.0.split_once("minitorch ").unwrap();
    Said::by(
        sandbox
            .command(line)
            .env("MINITORCH_CACHE", sandbox.root.join("cache")),
        0,
    );

    let [roster, grades] =
        ["roster.csv", "results/grades.csv"].map(|it| sandbox.read(&format!("trial/{it}")));
    let outcome = |student: &str| {
        let (name, _) = student.split_once(',').unwrap();
        let row = grades.lines().find(|row| row.starts_with(name)).unwrap();
        let cells: Vec<_> = row.split(',').collect();
        format!(
            "{}: {} {}",
            student.rsplit(',').next().unwrap(),
            cells[1],
            cells[2]
        )
    };
    let expected = [
        "right: graded 30",
        "slow: graded 30",
        "wrong: graded 20",
        "broken: graded 20",
        "missing: missing 0",
        // A day late.
        "slow: graded 27",
        "right: graded 30",
        "held: held ",
    ];
    assert_eq!(
        roster.lines().skip(1).map(outcome).collect::<Vec<_>>(),
        expected
    );

    let report = sandbox.read("trial/results/report.html");
    let (top, rest) = report.split_once("<h2>Leaderboard").unwrap();
    assert!(
        top.contains("Hana Novák") && top.contains(",accept,"),
        "{top}"
    );
    for words in [
        "1 day late, which takes 10% off the 30 points",
        "Given by you: Made up",
        "graded, 27 (first result",
        "option_env!",
    ] {
        assert!(rest.contains(words), "no `{words}`");
    }
}
