//! What a confined child can reach. It tries only what the test itself has made.

#![cfg(target_os = "linux")]

#[path = "../../../exercises/src/skip.rs"]
mod skip;

use std::fs;
use std::net::TcpListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use minitorch_process::sandbox::{Protection, Sandbox};
use minitorch_process::{self as process, Ending, Limits, Line};

const LIMITS: Limits = Limits {
    time: Duration::from_secs(60),
    memory: 200 << 20,
    output: 1 << 20,
};

fn bash(sandbox: &Sandbox, folder: &Path, script: &str) -> (Ending, String) {
    let mut command = sandbox.command(Path::new("/bin/bash"), folder).unwrap();
    let mut printed = String::new();
    let keep = |(Line::Stdout(line) | Line::Stderr(line))| printed += &line;
    (
        process::run(command.args(["-c", script]), Some(LIMITS), || false, keep).unwrap(),
        printed,
    )
}

/// Returns which of several attempts succeed, or `None` if the system has no such protection.
fn reach(protection: Protection) -> Option<Vec<&'static str>> {
    if !protection.is_offered() {
        skip::skip(format!("this system does not offer {protection:?}"));
        return None;
    }
    let top = tempfile::tempdir().unwrap();
    let [own, given, other] = ["own", "given", "other"].map(|name| top.path().join(name));
    for folder in [&own, &given, &other] {
        fs::create_dir(folder).unwrap();
        fs::write(folder.join("file"), "text").unwrap();
    }
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    // It has no more privilege than the child that tries to slow it, as with two workers.
    let mut peer = Sandbox::new(protection, &other)
        .command(Path::new("/bin/cat"), &other)
        .unwrap();
    let mut peer = peer.stdin(Stdio::piped()).spawn().unwrap();
    let attempts = [
        (
            "pin another's process",
            format!("taskset -p ffffffffffffffff {}", peer.id()),
        ),
        ("write its own", "echo x > file".to_owned()),
        ("read what is given", "cat ../given/file".to_owned()),
        ("write what is given", "echo x >> ../given/file".to_owned()),
        ("read another's", "cat ../other/file".to_owned()),
        (
            "read through a link",
            "ln -s ../other/file link && cat link".to_owned(),
        ),
        ("list another's", "ls ../other".to_owned()),
        ("delete another's", "rm ../other/file".to_owned()),
        ("connect", format!("exec 3<>/dev/tcp/127.0.0.1/{port}")),
    ];
    let sandbox = Sandbox::new(protection, &own)
        .within(top.path())
        .read(&given);
    let succeeds =
        |script| matches!(bash(&sandbox, &own, script).0, Ending::Exited(it) if it.success());
    let reached = attempts
        .iter()
        .filter(|(_, script)| succeeds(script))
        .map(|&(name, _)| name);
    let reached = reached.collect();
    peer.wait().unwrap();
    Some(reached)
}

#[test]
fn without_confinement_every_attempt_succeeds() {
    assert_eq!(reach(Protection::Limits).unwrap().len(), 9);
}

#[test]
fn a_confined_child_reaches_only_what_it_is_given() {
    let protections = [
        Protection::Landlock,
        Protection::Bubblewrap,
        Protection::User,
    ];
    for reached in protections.into_iter().filter_map(reach) {
        assert_eq!(reached, ["write its own", "read what is given"]);
    }
}

#[test]
fn a_separate_user_loses_what_an_earlier_command_was_given() {
    if !Protection::User.is_offered() {
        return skip::skip("it needs root");
    }
    let top = tempfile::tempdir().unwrap();
    let [own, built] = ["own", "built"].map(|name| top.path().join(name));
    for folder in [&own, &built] {
        fs::create_dir(folder).unwrap();
    }
    let sandbox = || Sandbox::new(Protection::User, &own).within(top.path());
    let build = "cd ../built; echo kept > a; ln a b; echo secret > c; chmod 777 . a c";
    bash(&sandbox().write(&built), &own, build);

    let test = "exec 2>&-; cd ../built; echo x >> a; rm b; ls; cat c; cat a b";
    assert_eq!(
        bash(&sandbox().read(built.join("b")), &own, test).1,
        "keptkept"
    );
}

#[test]
fn bubblewrap_is_offered_wherever_it_runs() {
    let mut plain = Command::new("bwrap");
    plain.args("--unshare-all --ro-bind / / --proc /proc --dev /dev /bin/true".split(' '));
    let runs = plain.output().is_ok_and(|it| it.status.success());
    assert_eq!(Protection::Bubblewrap.is_offered(), runs);
}

#[test]
fn limits_cover_descendants_and_none_is_left_behind() {
    let own = tempfile::tempdir().unwrap();
    let sandbox = Sandbox::new(Protection::choose().unwrap(), own.path());
    let run = |script| bash(&sandbox, own.path(), script).0;
    assert!(matches!(run("yes"), Ending::TooMuchOutput));
    let hog = "(head -c 400000000 /dev/zero; sleep 60) | tail | sleep 60";
    assert!(matches!(run(hog), Ending::OutOfMemory));

    // What is left behind holds a lock for as long as it lives.
    assert!(matches!(run("exec 3>lock; flock 3; sleep 600 &"), Ending::Exited(it) if it.success()));
    let (lock, start) = (
        fs::File::open(own.path().join("lock")).unwrap(),
        Instant::now(),
    );
    while lock.try_lock().is_err() {
        assert!(
            start.elapsed() < LIMITS.time,
            "a descendant outlived its parent"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}
