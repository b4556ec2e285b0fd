//! Confinement as a separate user, for a container in which root has nothing stronger.

use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use anyhow::{Context, Result};
use rustix::process::geteuid;

use super::{Sandbox, ownership, syscalls};

/// Ordinary accounts get ids below 60000, and a container may have none above 65535.
const FIRST_ID: u32 = 60600;
const IDS: u32 = 500;

/// The child's user and group. It needs no account, and two graders seldom have the same one.
static ID: LazyLock<u32> = LazyLock::new(|| FIRST_ID + std::process::id() % IDS);

pub fn is_offered() -> bool {
    let mut trial = as_user(Path::new("/bin/true"));
    trial
        .current_dir("/")
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    geteuid().is_root() && trial.status().is_ok_and(|it| it.success())
}

pub fn command(sandbox: &Sandbox, program: &Path) -> Result<Command> {
    // Tests that start together ask for the same permissions, so only the first changes any.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
    ownership::arrange(sandbox, program, *ID)
        .context("cannot hand the build's files to a separate user")?;
    Ok(as_user(program))
}

fn as_user(program: &Path) -> Command {
    let filter = syscalls::filter().ok();
    let confine = move || {
        // No program that it runs can make it root again.
        rustix::thread::set_no_new_privs(true)?;
        if let Some(filter) = &filter {
            // It fails where the kernel has no such filters, which leaves the files safe.
            let _ = seccompiler::apply_filter(filter);
        }
        Ok(())
    };
    let mut command = Command::new(program);
    // This drops root's other groups too.
    command.uid(*ID).gid(*ID);
    // SAFETY: the closure only makes system calls with what was prepared above, and takes no lock.
    unsafe { command.pre_exec(confine) };
    command
}
