//! The `compare` command, as a user runs it.

#[path = "../../exercises/src/skip.rs"]
mod skip;

use std::process::Command;

/// Returns the exit status, the output and the messages.
fn compare(python: &str, args: &[&str]) -> (Option<i32>, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_compare"));
    let output = command.env("PYTHON", python).args(args).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (
        output.status.code(),
        text(output.stdout),
        text(output.stderr),
    )
}

#[test]
fn wrong_use_says_what_to_do() {
    for (args, words) in [
        (&["sum"][..], "Set PYTHON"),
        (&["convolution"], "row softmax"),
        (&["--device", "tpu"], "is not a device"),
        (&["--device", "meta"], "nothing runs on meta"),
        (&["--rounds", "0"], "--rounds"),
        (&["--only", "weather"], "sweep"),
        (&["--show", "no-such-file"], "cannot read no-such-file"),
        (&["--show", "Cargo.toml"], "`compare --save`"),
    ] {
        let (status, table, messages) = compare("no-such-python", args);
        assert!(
            status == Some(2) && table.is_empty() && messages.contains(words),
            "{messages}"
        );
    }
}

#[test]
fn newer_results_are_refused() {
    let path = format!("{}/newer.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, r#"{"format": 2, "table": 7}"#).unwrap();
    let (status, _, messages) = compare("no-such-python", &["--show", &path]);
    assert!(
        status == Some(2) && messages.contains("Update minitorch"),
        "{messages}"
    );
}

#[test]
fn prints_and_saves_work_whose_results_agree() {
    let python = std::env::var("PYTHON").unwrap_or_else(|_| "python3".into());
    let path = format!("{}/saved.json", env!("CARGO_TARGET_TMPDIR"));
    let args = [
        "--rounds=1",
        "--without=candle",
        "--save",
        &path,
        "4 elements",
        "256^3",
    ];
    let (status, table, messages) = compare(&python, &args);
    if status == Some(2) && messages.contains("Set PYTHON") {
        return skip::skip(format!("{python} has no PyTorch; set PYTHON"));
    }
    assert_eq!(status, Some(0), "{messages}");
    assert!(
        table.contains("add, 4 elements") && table.matches("GFLOP/s").count() == 3,
        "{table}"
    );
    assert_eq!(compare("no-such-python", &["--show", &path]).1, table);
}
