//! Confinement by bubblewrap: a file system, a network and a list of processes of the child's own.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::{Protection, Sandbox};

pub fn is_offered() -> bool {
    // Many containers have the program, but forbid its namespaces.
    let Ok(scratch) = tempfile::tempdir() else {
        return false;
    };
    let sandbox = Sandbox::new(Protection::Bubblewrap, scratch.path());
    let mut trial = command(&sandbox, Path::new("/bin/true"), scratch.path());
    trial
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status()
        .is_ok_and(|it| it.success())
}

pub fn command(sandbox: &Sandbox, program: &Path, folder: &Path) -> Command {
    let mut command = Command::new("bwrap");
    command.args(["--unshare-all", "--die-with-parent", "--cap-drop", "ALL"]);
    command.args(["--proc", "/proc", "--dev", "/dev"]);
    // A later mount covers an earlier one.
    let readable = mount_points(&[&sandbox.readable[..], &[program.to_owned()]].concat());
    let readable = readable.iter().map(|path| ("--ro-bind-try", path));
    let writable = sandbox.writable.iter().map(|path| ("--bind", path));
    let devices = sandbox.devices.iter().map(|path| ("--dev-bind-try", path));
    for (option, path) in readable.chain(writable).chain(devices) {
        command.arg(option).args([path, path]);
    }
    command
        .args(["--remount-ro", "/", "--chdir"])
        .arg(folder)
        .arg("--")
        .arg(program);
    command
}

/// A path inside another is there already. It may be a link, which cannot be mounted on, so what
/// it leads to is mounted instead.
fn mount_points(paths: &[PathBuf]) -> Vec<PathBuf> {
    let is_inside = |path: &PathBuf| paths.iter().any(|it| it != path && path.starts_with(it));
    let target = |path: &PathBuf| path.canonicalize().ok().filter(|it| !is_inside(it));
    let point = |path: &PathBuf| {
        if is_inside(path) {
            target(path)
        } else {
            Some(path.clone())
        }
    };
    paths.iter().filter_map(point).collect()
}
