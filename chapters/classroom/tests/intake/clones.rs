//! Which commit of a clone is graded.

use std::fs;
use std::process::Command;

use minitorch_classroom::class::Deadline;
use walkdir::WalkDir;

use crate::case::{Case, DEADLINE, DUE, HOUR};
use crate::skip::skip;
use crate::{SOURCE, sources, write, zip_of};

/// Runs git in the clone of `login`, `hours` after the deadline.
fn git(case: &Case, login: &str, hours: i64, arguments: &str) -> String {
    let date = format!("{} +0000", DUE + hours * HOUR);
    let mut git = Command::new("git");
    git.current_dir(case.download().join(format!("hw1-{login}")))
        .env_clear();
    git.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    git.env("GIT_AUTHOR_DATE", &date)
        .env("GIT_COMMITTER_DATE", &date);
    git.args(["-c", "user.name=A", "-c", "user.email=a@example.edu"]);
    let output = git.args(arguments.split(' ')).output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn commit(case: &Case, login: &str, hours: i64, file: &str, text: &str) {
    case.add(&format!("hw1-{login}/{file}"), text);
    git(case, login, hours, "add --all");
    git(case, login, hours, "commit -m work");
}

/// A clone for each login, with the starter and then `commits` at so many hours past the deadline.
fn clones(logins: &[&str], commits: &[(i64, &str)]) -> Option<Case> {
    if Command::new("git").arg("--version").output().is_err() {
        skip("it needs git");
        return None;
    }
    let mut case = Case::new(&format!("Login\n{}", logins.join("\n")), &[]);
    case.deadline = Some(DEADLINE);
    for login in logins {
        case.add(&format!("hw1-{login}/README.md"), "");
        git(&case, login, -200, "init");
        commit(&case, login, -200, SOURCE, "starter");
        for &(hours, text) in commits {
            commit(&case, login, hours, SOURCE, text);
        }
    }
    Some(case)
}

#[test]
fn the_last_commit_before_the_students_own_deadline_is_graded() {
    let commits = [
        (-9, "draft"),
        (0, "on time"),
        (30, "next day"),
        (90, "much later"),
    ];
    let Some(mut case) = clones(&["ada", "bo"], &commits) else {
        return;
    };
    case.extensions.push(("bo".to_owned(), 48 * HOUR));
    case.expect(&["ada: on time", "bo: next day"]);
    let [ada, bo] = ["ada", "bo"].map(|name| case.member(name));
    assert_eq!(
        (ada.handed_in_at, ada.late, bo.late),
        (Some(DUE), false, false)
    );
    assert!(ada.notes[0].contains("2 later commits"), "{:?}", ada.notes);

    case.deadline = None;
    case.expect(&["ada: much later", "bo: much later"]);
}

#[test]
fn zipping_the_clones_keeps_their_histories() {
    let Some(case) = clones(&["ada"], &[(-1, "on time"), (5, "late")]) else {
        return;
    };
    let mut files = Vec::new();
    for entry in WalkDir::new(case.download()).into_iter().flatten() {
        let name = entry
            .path()
            .strip_prefix(case.download())
            .unwrap()
            .display()
            .to_string();
        files.extend(fs::read(entry.path()).map(|bytes| (name, bytes)));
    }
    write(case.folder.path(), "clones.zip", zip_of(&files));
    let class = case.collect("clones.zip").unwrap();
    assert_eq!(sources(&class.entries), [("ada", "on time".to_owned())]);
}

#[test]
fn with_only_the_starter_on_time_the_latest_commit_is_graded_as_late() {
    let Some(mut case) = clones(&["ada"], &[]) else {
        return;
    };
    commit(&case, "ada", -100, "README.md", "The deadline");
    commit(&case, "ada", 5, SOURCE, "late");
    commit(&case, "ada", 100, SOURCE, "too late");
    case.expect(&["ada: too late"]);

    case.deadline = Some(Deadline {
        max_days: Some(2),
        ..DEADLINE
    });
    case.expect(&["ada: late"]);
    let ada = case.member("ada");
    assert_eq!((ada.handed_in_at, ada.late), (Some(DUE + 5 * HOUR), true));
}

#[test]
fn commits_that_the_whole_class_has_are_the_starters() {
    let Some(case) = clones(&["ada", "bo", "cy"], &[(-150, "mended")]) else {
        return;
    };
    commit(&case, "ada", 5, SOURCE, "late");
    commit(&case, "bo", -5, SOURCE, "on time");
    case.expect(&["ada: late", "bo: on time", "cy: mended"]);
}

#[test]
fn a_commit_is_no_older_than_its_parent() {
    let commits = [(-1, "on time"), (5, "late"), (-2, "dated back")];
    let Some(case) = clones(&["ada"], &commits) else {
        return;
    };
    case.expect(&["ada: on time"]);
}

#[test]
fn a_ruling_picks_a_commit() {
    let Some(mut case) = clones(&["ada"], &[(-9, "draft"), (-1, "broken")]) else {
        return;
    };
    let draft = git(&case, "ada", 0, "rev-parse --short HEAD~");
    case.rule("ada", &format!("hw1-ada@{draft}"));
    case.expect(&["ada: draft"]);
    for wrong in ["0123abc", "--all"] {
        case.rule("ada", &format!("hw1-ada@{wrong}"));
        case.expect(&["ada: doubt"]);
    }
}

#[test]
fn uncommitted_work_is_read_as_it_is() {
    let Some(case) = clones(&["ada", "bo"], &[(-1, "one\n"), (5, "two\n")]) else {
        return;
    };
    case.add(&format!("hw1-ada/{SOURCE}"), "edited");
    case.add(&format!("hw1-bo/{SOURCE}"), "two\r\n");
    case.add("hw1-bo/marking.txt", "");
    case.expect(&["ada: edited", "bo: one\n"]);
    assert!(case.member("ada").late);
}

#[test]
fn work_on_another_branch_and_a_cut_history_are_doubts() {
    let Some(mut case) = clones(&["ada", "bo"], &[]) else {
        return;
    };
    git(&case, "ada", 0, "checkout -b mine");
    commit(&case, "ada", -1, SOURCE, "branch");
    git(&case, "ada", 0, "checkout -");
    commit(&case, "bo", -1, SOURCE, "on time");
    commit(&case, "bo", 5, SOURCE, "late");
    case.add(
        "hw1-bo/.git/shallow",
        git(&case, "bo", 0, "rev-parse HEAD") + "\n",
    );
    case.expect(&["ada: doubt", "bo: doubt"]);
    case.follow_advice("ada");
    case.expect(&["ada: branch", "bo: doubt"]);
}

#[test]
fn a_clones_settings_are_not_read_and_it_cannot_borrow_work() {
    let Some(case) = clones(&["ada", "bo"], &[(-1, "on time"), (5, "late")]) else {
        return;
    };
    // Git would stop at this file, so no command that a setting names can run either.
    case.add("hw1-ada/.git/config", "[not a setting");
    case.add(
        "hw1-bo/.git/objects/info/alternates",
        "../../../hw1-ada/.git/objects\n",
    );
    case.expect(&["ada: on time", "bo: doubt"]);
}
