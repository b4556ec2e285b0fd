//! Making a command's surroundings like those of a container.

use std::os::unix::fs::symlink;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
use tempfile::TempDir;

use crate::sandbox::Sandbox;
use crate::skip::skip;

/// Makes it seem to `command` that the kernel has no Landlock, and that `bwrap` is not installed.
pub fn hide_sandboxes(command: &mut Command, sandbox: &Sandbox) {
    let links = sandbox.root.join("programs");
    fs::create_dir_all(&links).unwrap();
    let mut path = Vec::new();
    for folder in env::split_paths(&env::var_os("PATH").unwrap()) {
        if !folder.join("bwrap").exists() {
            path.push(folder);
            continue;
        }
        for program in fs::read_dir(folder).unwrap().map(Result::unwrap) {
            let link = links.join(program.file_name());
            if program.file_name() != "bwrap" && !link.is_symlink() {
                symlink(program.path(), link).unwrap();
            }
        }
        path.push(links.clone());
    }
    command
        .env("PATH", env::join_paths(path).unwrap())
        .env_remove("MINITORCH_SANDBOX");

    let calls = [(libc::SYS_landlock_create_ruleset, Vec::new())].into();
    let absent = SeccompAction::Errno(libc::ENOSYS as u32);
    let processor = env::consts::ARCH.try_into().unwrap();
    let filter = SeccompFilter::new(calls, SeccompAction::Allow, absent, processor).unwrap();
    let filter = BpfProgram::try_from(filter).unwrap();
    let hide = move || seccompiler::apply_filter(&filter).map_err(|_| io::Error::last_os_error());
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(hide) };
}

/// A control group inside this process's own, with a limit on memory.
pub struct MemoryLimit(TempDir);

impl MemoryLimit {
    /// Reports the current test as skipped if this process may not make one.
    pub fn new(mib: u64) -> Option<Self> {
        let limit = Self::try_new(mib);
        if limit.is_none() {
            skip("it needs the right to make a control group");
        }
        limit
    }

    fn try_new(mib: u64) -> Option<Self> {
        let groups = fs::read_to_string("/proc/self/cgroup").ok()?;
        let own = |kind| {
            groups
                .lines()
                .find_map(|line| Some(line.split_once(kind)?.1))
        };
        let (folder, file) = match own(":memory:/") {
            Some(group) => (format!("memory/{group}"), "memory.limit_in_bytes"),
            None => (own("0::/")?.to_owned(), "memory.max"),
        };
        let group = Self(tempfile::tempdir_in(Path::new("/sys/fs/cgroup").join(folder)).ok()?);
        let file = group.0.path().join(file);
        // If it is not there, this is no control group, or one that cannot limit memory.
        (file.exists() && fs::write(file, (mib << 20).to_string()).is_ok()).then_some(group)
    }

    pub fn apply(&self, command: &mut Command) {
        let members = fs::File::create(self.0.path().join("cgroup.procs")).unwrap();
        let join = move || Ok(rustix::io::write(&members, b"0").map(drop)?);
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(join) };
    }
}

impl Drop for MemoryLimit {
    fn drop(&mut self) {
        // Its files cannot be removed one by one.
        let _ = fs::remove_dir(self.0.path());
    }
}
