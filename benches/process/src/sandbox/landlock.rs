//! Confinement by Landlock, which needs no privilege.

use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreatedAttr, RulesetStatus, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use rustix::thread::{CapabilitySet, capabilities, set_capabilities};

use super::{Sandbox, syscalls};

/// The newest version whose rights are asked for. An older kernel enforces those that it knows.
const NEWEST: ABI = ABI::V6;

pub fn is_offered() -> bool {
    // Before Linux 5.19 it lets no file move between folders, which a compiler does.
    let ruleset = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let ruleset = ruleset.handle_access(AccessFs::from_all(ABI::V2));
    ruleset.and_then(Ruleset::create).is_ok() && syscalls::filter().is_ok()
}

pub fn command(sandbox: &Sandbox, program: &Path) -> Result<Command> {
    let (read, all) = (AccessFs::from_read(NEWEST), AccessFs::from_all(NEWEST));
    let rules = || {
        (Ruleset::default()
            .handle_access(all)?
            .scope(Scope::from_all(NEWEST))?
            .create()?)
        .add_rules(path_beneath_rules(&sandbox.readable, read))?
        // Landlock itself hides the memory, files and environment of processes outside.
        .add_rules(path_beneath_rules([program, Path::new("/proc")], read))?
        .add_rules(path_beneath_rules(
            sandbox.writable.iter().chain(&sandbox.devices),
            all,
        ))
    };
    let mut rules = Some(rules().context("cannot set up Landlock")?);
    let filter = syscalls::filter()?;

    let confine = move || {
        let refused = || io::Error::from(io::ErrorKind::PermissionDenied);
        // NVIDIA's driver names its threads here. The rule lasts while the folder stays open.
        let own = rustix::fs::open(c"/proc/self/task", OFlags::PATH, Mode::empty())?;
        let naming = PathBeneath::new(&own, (AccessFs::WriteFile | AccessFs::Truncate) & all);
        let rules = rules
            .take()
            .ok_or_else(refused)?
            .add_rule(naming)
            .map_err(|_| refused())?;
        std::mem::forget(own);
        if !rules
            .restrict_self()
            .is_ok_and(|it| it.ruleset != RulesetStatus::NotEnforced)
        {
            return Err(refused());
        }
        // Graders often run as root, who keeps only the right to pass a file's own permissions.
        let mut held = capabilities(None)?;
        for set in [
            &mut held.effective,
            &mut held.permitted,
            &mut held.inheritable,
        ] {
            *set &= CapabilitySet::DAC_OVERRIDE;
        }
        set_capabilities(None, held)?;
        seccompiler::apply_filter(&filter).map_err(|_| refused())
    };
    let mut command = Command::new(program);
    // SAFETY: the closure only makes system calls with what was prepared above, and takes no lock.
    unsafe { command.pre_exec(confine) };
    Ok(command)
}
