//! Making a workspace from a zip that anyone may have made.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use zip::write::SimpleFileOptions;

use crate::sandbox::{SUMS, Said, Sandbox, lacks};

#[test]
fn a_script_can_still_be_run() {
    let workspace = Sandbox::workspace("");
    workspace.write("minitorch/run.sh", "#!/bin/sh\n");
    let executable = fs::Permissions::from_mode(0o700);
    fs::set_permissions(workspace.root.join("minitorch/run.sh"), executable).unwrap();
    workspace.run("submit", 0);
    workspace.run("new ../again --restore submission.zip", 0);
    let mode = |file| {
        workspace
            .root
            .join("../again")
            .join(file)
            .metadata()
            .unwrap()
            .permissions()
    };
    assert_eq!(mode("minitorch/run.sh").mode() & 0o100, 0o100);
    assert_eq!(mode(SUMS).mode() & 0o111, 0);
}

#[test]
fn nothing_in_a_zip_is_run() {
    if lacks(&["git"]) {
        return;
    }
    let sandbox = Sandbox::empty();
    let trace = sandbox.root.with_file_name("trace");
    let command = format!("touch {}", trace.display());
    let script = format!("#!/bin/sh\n{command}\n");
    let monitor = format!("[core]\nfsmonitor = {command}\n");
    let mut zip = zip::ZipWriter::new(File::create(sandbox.root.join("work.zip")).unwrap());
    for (file, text) in [
        (SUMS, "mine"),
        (".minitorch/state.json", r#"{"format": 1}"#),
        (".minitorch/local/undo/1.begun", "{}"),
        (".git/config", &monitor),
        (".git/hooks/pre-commit", &script),
        ("inner/.GIT/config", &monitor),
        (".gitattributes", "* filter=mine\n"),
        ("hooks/pre-commit", &script),
        ("git", &script),
        (".cargo/config.toml", "build.rustc-wrapper = './git'\n"),
    ] {
        zip.start_file(file, SimpleFileOptions::default().unix_permissions(0o755))
            .unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();

    // These settings are harmless until a stranger chooses the files.
    let settings = format!("[core]\nhooksPath = hooks\n[filter \"mine\"]\nclean = {command}\n");
    sandbox.write(".gitconfig", &settings);
    let mut restore = sandbox.command("new again --restore work.zip");
    restore
        .env("HOME", &sandbox.root)
        .env("PATH", format!(".:{}", std::env::var("PATH").unwrap()));
    let said = restore.output().unwrap();
    assert!(!trace.exists());
    assert!(said.status.success());
    sandbox
        .tool("git -C again ls-tree -r HEAD")
        .has(SUMS)
        .has(".cargo/config.toml");
    Said(sandbox.read("again/.git/config")).lacks("fsmonitor");
    assert!(!sandbox.root.join("again/inner").exists());
    assert!(!sandbox.root.join("again/.minitorch/local").exists());
}
