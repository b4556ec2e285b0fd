//! Owners and permissions under which a separate user reaches only what a sandbox gives.
//!
//! They are set anew for each command, so a test cannot change what the compiler wrote before it.

use std::collections::BTreeMap;
use std::fs::{self, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{MetadataExt, PermissionsExt, lchown};
use std::path::{Path, PathBuf};

use super::Sandbox;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Access {
    None,
    /// Of a folder that leads to something given: it can be passed through, and not listed.
    Pass,
    Read,
    Write,
}

struct Entry {
    path: PathBuf,
    metadata: Metadata,
    access: Access,
}

/// Gives `user` the scratch folder, and what the sandbox allows within its private folder.
pub fn arrange(sandbox: &Sandbox, program: &Path, user: u32) -> io::Result<()> {
    let top = sandbox.private.as_ref().unwrap_or(&sandbox.scratch);
    let readable = sandbox
        .readable
        .iter()
        .map(PathBuf::as_path)
        .chain([program]);
    let writable = sandbox.writable.iter().map(PathBuf::as_path);
    let mut given: Vec<_> = readable.map(|path| (path, Access::Read)).collect();
    given.extend(writable.map(|path| (path, Access::Write)));
    // A folder of libraries that happens to hold the private one does not open it.
    given.retain(|(path, _)| path.starts_with(top));

    // Cargo gives some files two names, which share their permissions.
    let mut by_inode: BTreeMap<u64, Entry> = BTreeMap::new();
    let mut pending = vec![top.clone()];
    while let Some(path) = pending.pop() {
        let metadata = fs::symlink_metadata(&path)?;
        let access = access_to(&path, &given);
        // Once the scratch folder is the user's, a running test may be changing what is in it.
        let is_in_use = path == sandbox.scratch && metadata.uid() == user;
        if metadata.is_dir() && access != Access::None && !is_in_use {
            for child in fs::read_dir(&path)? {
                pending.push(child?.path());
            }
        }
        if by_inode
            .get(&metadata.ino())
            .is_none_or(|other| other.access < access)
        {
            by_inode.insert(
                metadata.ino(),
                Entry {
                    path,
                    metadata,
                    access,
                },
            );
        }
    }
    by_inode.values().try_for_each(|entry| apply(entry, user))
}

fn access_to(path: &Path, given: &[(&Path, Access)]) -> Access {
    let mut widest = Access::None;
    for &(place, access) in given {
        if path.starts_with(place) {
            widest = widest.max(access);
        } else if place.starts_with(path) {
            widest = widest.max(Access::Pass);
        }
    }
    widest
}

fn apply(
    Entry {
        path,
        metadata,
        access,
    }: &Entry,
    user: u32,
) -> io::Result<()> {
    // A change of permissions would go to wherever a link leads.
    if metadata.is_symlink() {
        return Ok(());
    }
    let is_executable = metadata.is_dir() || metadata.mode() & 0o100 != 0;
    let (owner, widest) = match access {
        Access::None => (0, 0o700),
        Access::Pass => (0, 0o711),
        Access::Read => (0, 0o755),
        Access::Write => (user, 0o700),
    };
    let mode = if is_executable {
        widest
    } else {
        widest & 0o666
    };
    if metadata.uid() != owner {
        lchown(path, Some(owner), Some(owner))?;
    }
    if metadata.mode() & 0o7777 != mode {
        fs::set_permissions(path, Permissions::from_mode(mode))?;
    }
    Ok(())
}
