//! One timing at once on a machine's processor, and one on its GPUs, whoever runs it.

use std::fs::{File, TryLockError};
use std::io::{self, ErrorKind};
use std::sync::atomic::Ordering;
use std::thread;
use std::time::{Duration, Instant};

use minitorch_process::{Cancelled, INTERRUPTED};

use super::worker::Stop;
use crate::problem::Device;

const PATIENCE: Duration = Duration::from_secs(15 * 60);

/// A turn on a device. The system releases it when this is dropped, or the process dies.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// Waits until nothing is being timed on a GPU, and keeps it so.
    pub fn gpu() -> anyhow::Result<Self> {
        Self::take(Device::Cuda).map_err(Stop::into_error)
    }

    pub(super) fn take(device: Device) -> Result<Self, Stop> {
        // Not under TMPDIR, which differs between users.
        let stem = if device == Device::Cpu {
            "/tmp/minitorch-cpu"
        } else {
            "/tmp/minitorch-gpu"
        };
        // Whoever waits holds this, so that one who has just had a turn cannot take the next.
        let _next_in_line = Self::wait(&format!("{stem}.queue"))?;
        Self::wait(&format!("{stem}.lock"))
    }

    fn wait(path: &str) -> Result<Self, Stop> {
        let cannot = |error| Stop::Fault(format!("Cannot lock {path}: {error}."));
        let (file, start) = (open(path).map_err(cannot)?, Instant::now());
        let mut has_said = false;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self { _file: file }),
                Err(TryLockError::Error(error)) => return Err(cannot(error)),
                Err(TryLockError::WouldBlock) => nap(Duration::from_millis(5))?,
            }
            if start.elapsed() > PATIENCE {
                return Err(Stop::Fault(format!(
                    "Another timing has held {path} for 15 minutes. `fuser -v {path}` says whose."
                )));
            } else if start.elapsed().as_secs() >= 10 && !std::mem::replace(&mut has_said, true) {
                eprintln!("Waiting for another timing on this machine, which holds {path}.");
            }
        }
    }
}

/// Sleeps, unless the user has asked to stop.
pub fn nap(time: Duration) -> Result<(), Stop> {
    if INTERRUPTED.load(Ordering::Relaxed) {
        return Err(Stop::Interrupted(Cancelled.into()));
    }
    thread::sleep(time);
    Ok(())
}

/// Opens for reading only, which is enough to lock a file that another user made.
fn open(path: &str) -> io::Result<File> {
    match File::create_new(path) {
        Ok(file) => {
            #[cfg(unix)]
            file.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o444))?;
            Ok(file)
        }
        Err(error) if error.kind() == ErrorKind::AlreadyExists => File::open(path),
        Err(error) => Err(error),
    }
}
