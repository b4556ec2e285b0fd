//! The folder that submissions are built in. It is kept, so that the next run starts warm.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::PathBuf;

use anyhow::{Context, Result};

/// A folder that no other run is using.
pub struct Scratch {
    pub path: PathBuf,
    _lock: File,
}

impl Scratch {
    pub fn take() -> Result<Self> {
        let set = |name| {
            env::var_os(name)
                .filter(|it| !it.is_empty())
                .map(PathBuf::from)
        };
        let caches = set("XDG_CACHE_HOME").or_else(|| Some(env::home_dir()?.join(".cache")));
        let cache = set("MINITORCH_CACHE").or(caches.map(|it| it.join("minitorch")));
        let advice = "Set MINITORCH_CACHE to a folder on a local disk with 2 GB free";
        let root = cache.with_context(|| format!("there is no home folder. {advice}."))?;
        let root = std::path::absolute(root.join("grading"))?;
        let failed = || format!("cannot lock a folder in {}. {advice}", root.display());
        fs::create_dir_all(&root).with_context(failed)?;
        let mut slot = 0;
        loop {
            slot += 1;
            let lock = File::create(root.join(format!("{slot}.lock"))).with_context(failed)?;
            match lock.try_lock() {
                Ok(()) => {
                    return Ok(Self {
                        path: root.join(slot.to_string()),
                        _lock: lock,
                    });
                }
                Err(TryLockError::WouldBlock) => {}
                // Two runs in one folder could take one student's build for another's.
                Err(TryLockError::Error(error)) => return Err(error).with_context(failed),
            }
        }
    }
}
