//! What the runner asks of git. A workspace works without git, so failure is no error.

use std::collections::BTreeSet;
use std::env;
use std::path::Path;
use std::process::{Command, Stdio};

/// Commits the files of a new workspace. They may come from anyone's zip, so none of them may
/// make git run a command.
pub fn start_repository(root: &Path) {
    // Some file systems have other names for this folder, under which a zip could have filled it.
    if root.join(".git").exists() || run(git(root).arg("init")).is_none() {
        return;
    }
    let unconfigured = || {
        let mut git = git(root);
        // The user's settings may define filters that a `.gitattributes` file can choose, or take
        // hooks from a folder in the workspace.
        let nowhere = std::path::absolute(root.join(".git/none")).unwrap_or_default();
        for variable in ["GIT_CONFIG_GLOBAL", "HOME", "XDG_CONFIG_HOME"] {
            git.env(variable, &nowhere);
        }
        git.env("GIT_CONFIG_NOSYSTEM", "1");
        git.env_remove("GIT_CONFIG_COUNT")
            .env_remove("GIT_CONFIG_PARAMETERS");
        git.args(["-c", "core.hooksPath=.git/none", "-c", "core.fsmonitor="]);
        git.args([
            "-c",
            "user.name=minitorch",
            "-c",
            "user.email=minitorch@localhost",
        ]);
        git
    };
    if run(unconfigured().args(["add", "--all"])).is_some() {
        run(unconfigured().args(["commit", "-m", "Start the course"]));
    }
}

/// The untracked files and folders under `root` that git is told to ignore.
pub fn ignored(root: &Path) -> BTreeSet<String> {
    let options = [
        "-z",
        "--others",
        "--ignored",
        "--exclude-standard",
        "--directory",
    ];
    let listed = run(git(root).arg("ls-files").args(options)).unwrap_or_default();
    let listed = String::from_utf8_lossy(&listed);
    listed
        .split_terminator('\0')
        .map(|path| path.trim_end_matches('/').to_owned())
        .collect()
}

fn git(root: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(root).stdin(Stdio::null());
    // Inside a git hook these point at another repository.
    git.env_remove("GIT_DIR")
        .env_remove("GIT_WORK_TREE")
        .env_remove("GIT_INDEX_FILE");
    // With `.` on the path, a file in the workspace could pass for git. An empty path means `.`.
    let path = env::var_os("PATH").unwrap_or_default();
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    match env::join_paths(folders) {
        Ok(path) if !path.is_empty() => git.env("PATH", path),
        _ => git.env_remove("PATH"),
    };
    git
}

/// Returns what git printed, if it succeeded.
fn run(git: &mut Command) -> Option<Vec<u8>> {
    let output = git.output().ok()?;
    output.status.success().then_some(output.stdout)
}
