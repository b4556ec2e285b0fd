//! A mark through the term: late arrivals, the instructor's adjustments, and an interrupted run.

use std::fs;

use crate::sandbox::{SUMS, Said, Sandbox};

const ROSTER: &str = "Student,ID,SIS Login ID\nAda Byron,101,ada\nBo Chen,102,bo\nCy Diaz,103,cy\n";
const DUE: &str = "due = 2020-02-01T23:59:00-05:00\nlate.percent_per_day = 10";

/// Ada's work is right, Bo's earns half, and Cy has none.
fn class(more: &str) -> Sandbox {
    let sandbox = Sandbox::empty();
    sandbox.write(
        "hw.toml",
        &format!("format = 1\ntitle = 'Sums'\nchapters.sums = 20\n{more}\n"),
    );
    sandbox.write("roster.csv", ROSTER);
    sandbox.run("new solved --solved", 0);
    hand_in(&sandbox, "all/byronada_101_501_work.zip", "fold(0,");
    hand_in(&sandbox, "all/chenbo_102_502_work.zip", "fold(1,");
    sandbox
}

/// Any start but `fold(0,` makes `sums/add-all` wrong.
fn hand_in(sandbox: &Sandbox, zip: &str, start: &str) {
    let file = format!("solved/{SUMS}");
    sandbox.edit(&file, "fold(0,", start);
    fs::create_dir_all(sandbox.root.join(zip).parent().unwrap()).unwrap();
    let mut submit = sandbox.command(&format!("submit --out ../{zip}"));
    Said::by(submit.current_dir(sandbox.root.join("solved")), 0);
    sandbox.edit(&file, start, "fold(0,");
}

fn command(sandbox: &Sandbox, what: &str) -> std::process::Command {
    let mut command = sandbox.command(&format!("grade {what} --assignment hw.toml --out out"));
    command.env("MINITORCH_CACHE", sandbox.root.join("cache"));
    command
}

#[track_caller]
fn grade(sandbox: &Sandbox, what: &str) -> Said {
    Said::by(&mut command(sandbox, what), 0)
}

/// The login and the score of each row that Canvas would import.
fn exported(sandbox: &Sandbox) -> String {
    let table = sandbox.read("out/canvas.csv");
    let rows = table
        .lines()
        .skip(2)
        .map(|row| row.split(',').collect::<Vec<_>>());
    rows.map(|row| format!("{} {}", row[3], row[5]))
        .collect::<Vec<_>>()
        .join(", ")
}

fn adjust(sandbox: &Sandbox, row: &str) {
    sandbox.write(
        "out/adjustments.csv",
        &(sandbox.read("out/adjustments.csv") + row + "\n"),
    );
}

#[test]
fn a_late_arrival_graded_alone_changes_nobody_elses_mark() {
    let sandbox = class("");
    grade(&sandbox, "all --roster roster.csv");
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 0");
    hand_in(&sandbox, "late/diazcy_LATE_103_600_work.zip", "fold(0,");
    grade(&sandbox, "late --roster roster.csv");
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 20");

    // Then with no roster, and then the first download again, which has Bo's older work.
    hand_in(&sandbox, "later/chenbo_LATE_102_700_work.zip", "fold(0,");
    for what in ["later", "all --roster roster.csv"] {
        grade(&sandbox, what);
        assert_eq!(exported(&sandbox), "ada 20, bo 20, cy 20");
    }
    Said(sandbox.read("out/history.csv"))
        .has("Cy Diaz,missing,0,first")
        .has("graded,20,other work");
}

#[test]
fn a_ruling_on_an_upload_holds_while_another_is_graded_alone() {
    let sandbox = class("");
    hand_in(&sandbox, "all/final.zip", "fold(0,");
    grade(&sandbox, "all --roster roster.csv");
    adjust(&sandbox, "cy,upload,final.zip,sent by email");
    grade(&sandbox, "all");
    hand_in(&sandbox, "later/chenbo_102_700_work.zip", "fold(0,");
    grade(&sandbox, "later");
    assert_eq!(exported(&sandbox), "ada 20, bo 20, cy 20");

    // It was not Cy's after all, and its mark must not stay with Cy.
    sandbox.edit("out/adjustments.csv", "cy,upload,", "nobody,upload,./");
    grade(&sandbox, "all");
    assert_eq!(exported(&sandbox), "ada 20, bo 20, cy 0");
}

#[test]
fn a_part_of_a_download_gives_no_zeros_and_erases_no_marks() {
    let sandbox = class("");
    hand_in(&sandbox, "late/diazcy_103_600_work.zip", "fold(0,");
    grade(&sandbox, "late --roster roster.csv").has("only a part of the download");
    assert_eq!(exported(&sandbox), "cy 20");
    grade(&sandbox, "all");
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 20");

    sandbox.edit("hw.toml", "chapters.sums", "chapters.means");
    Said::by(&mut command(&sandbox, "late"), 2).has("leave 2 students without a mark");
    sandbox.run("class report out", 0);
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 20");
}

#[test]
fn adjustments_outlast_every_regrade_and_each_is_in_the_history() {
    let sandbox = class(&format!("{DUE}\nby_hand.report = 10"));
    hand_in(&sandbox, "all/diazcy_LATE_103_600_work.zip", "fold(0,");
    grade(&sandbox, "all --roster roster.csv").has("`ada-byron,report,POINTS,REASON`");
    assert_eq!(exported(&sandbox), "");
    adjust(
        &sandbox,
        "ada,report,9,clear\nbo,report,\"7,5\",short\ncy,report,10,full",
    );
    sandbox
        .run("class report out", 0)
        .has("`cy-diaz,days late,DAYS,REASON`");
    assert_eq!(exported(&sandbox), "ada 29, bo 17.5");

    adjust(
        &sandbox,
        "cy,days late,2.5,from Canvas\ncy,extension,1,ill\nbo,sums/add-all,4,one slip",
    );
    for what in ["all", "all --student bo", "all --roster roster.csv"] {
        grade(&sandbox, what);
        assert_eq!(exported(&sandbox), "ada 29, bo 21.5, cy 24");
    }
    Said(sandbox.read("out/history.csv")).has("21.5,sums/add-all = 4 (one slip)");
    Said(sandbox.read("out/feedback/cy-diaz.txt"))
        .has("2 days late, which takes 20%")
        .lacks("ill");

    adjust(&sandbox, "adda,score,3,typo");
    Said::by(&mut command(&sandbox, "all"), 2)
        .has("adjustments.csv, line 8")
        .has("`adda`");
}

#[test]
fn work_that_was_missing_after_the_deadline_is_not_on_time() {
    let sandbox = class(DUE);
    grade(&sandbox, "all --roster roster.csv");
    hand_in(&sandbox, "mailed/cy.zip", "fold(0,");
    grade(&sandbox, "mailed").has("says by how much");
    assert_eq!(exported(&sandbox), "ada 20, bo 10");
}

#[test]
fn work_with_no_times_is_ordered_by_the_runs_that_graded_it() {
    let sandbox = class(DUE);
    hand_in(&sandbox, "first/ada.zip", "fold(1,");
    hand_in(&sandbox, "first/bo.zip", "fold(0,");
    hand_in(&sandbox, "second/ada.zip", "fold(0,");
    grade(&sandbox, "first --roster roster.csv");
    grade(&sandbox, "second").has("says by how much");
    adjust(&sandbox, "ada,days late,1,by her email");
    grade(&sandbox, "first").has("passed over ada.zip");
    assert_eq!(exported(&sandbox), "ada 18, bo 20, cy 0");
}

#[test]
fn a_score_for_one_upload_is_not_given_to_the_next() {
    let sandbox = class("");
    grade(&sandbox, "all --roster roster.csv");
    adjust(&sandbox, "cy,score,0,handed in nothing");
    sandbox.run("class report out", 0);
    hand_in(&sandbox, "late/diazcy_103_600_work.zip", "fold(0,");
    grade(&sandbox, "late").has("other work has come since you set score = 0");
    assert_eq!(exported(&sandbox), "ada 20, bo 10");
    sandbox.edit("out/adjustments.csv", "0,handed in nothing", "5,too late");
    sandbox.run("class report out", 0);
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 5");
}

#[test]
fn a_corrected_roster_needs_the_work_that_it_may_have_misplaced() {
    let sandbox = class("");
    sandbox.write("wrong.csv", &ROSTER.replace("101", "111"));
    hand_in(&sandbox, "first/ada.zip", "fold(0,");
    hand_in(&sandbox, "first/bo.zip", "fold(1,");
    hand_in(&sandbox, "late/di.zip", "fold(0,");
    sandbox.edit("roster.csv", "103,cy\n", "103,cy\nDi Eze,104,di\n");
    for first in ["first", "first --roster wrong.csv"] {
        grade(&sandbox, first);
        Said::by(&mut command(&sandbox, "late --roster roster.csv"), 2).has("(ada.zip)");
    }
    sandbox.write(
        "longer.csv",
        &(sandbox.read("wrong.csv") + "Di Eze,104,di\n"),
    );
    grade(&sandbox, "late --roster longer.csv");
    assert_eq!(exported(&sandbox), "ada 20, bo 10, cy 0, di 20");
}

#[test]
fn a_clone_graded_alone_is_not_taken_at_the_instructors_commit() {
    if crate::sandbox::lacks(&["git"]) {
        return;
    }
    let sandbox = class(DUE);
    sandbox.run("new cy", 0);
    fs::remove_dir_all(sandbox.root.join("cy/.git")).unwrap();
    let commit = |date: &str| {
        for line in [
            "init",
            "add --all",
            "-c user.name=A -c user.email=a@example.edu commit -m x",
        ] {
            let mut git = std::process::Command::new("git");
            git.args(line.split(' '))
                .current_dir(sandbox.root.join("cy"));
            Said::by(git.env("GIT_COMMITTER_DATE", date), 0);
        }
    };
    commit("2020-01-10T12:00:00Z");
    sandbox.edit(
        "cy/exercises/tests/ch01_sums.rs",
        "one and two",
        "one plus two",
    );
    commit("2020-01-11T12:00:00Z");
    sandbox.write(
        &format!("cy/{SUMS}"),
        &sandbox.read(&format!("solved/{SUMS}")),
    );
    commit("2020-02-03T12:00:00Z");
    grade(&sandbox, "cy --roster roster.csv");
    assert_eq!(exported(&sandbox), "cy 16");
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_exports_those_who_were_reached_and_no_stale_mark() {
    use std::io::{BufRead, BufReader};

    use rustix::process::{Pid, Signal, kill_process};

    let sandbox = class("");
    grade(&sandbox, "all --roster roster.csv");
    hand_in(
        &sandbox,
        "all/chenbo_102_700_work.zip",
        "fold(loop { std::thread::park() },",
    );
    let mut run = command(&sandbox, "all")
        .stdout(std::process::Stdio::piped())
        .spawn()
        .unwrap();
    let mut lines = BufReader::new(run.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    assert!(lines.any(|line| line.contains("Ada Byron")));
    kill_process(Pid::from_child(&run), Signal::INT).unwrap();
    Said(lines.collect())
        .has("Bo Chen (ungraded)")
        .has("not reached yet");
    assert_eq!(run.wait().unwrap().code(), Some(130));
    assert_eq!(exported(&sandbox), "ada 20, cy 0");
}
