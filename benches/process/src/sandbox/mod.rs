//! Confining a child process to the files that it needs.

#[cfg(target_os = "linux")]
mod bubblewrap;
#[cfg(target_os = "linux")]
mod landlock;
#[cfg(target_os = "linux")]
mod ownership;
mod protection;
#[cfg(target_os = "linux")]
mod syscalls;
mod system;
#[cfg(target_os = "linux")]
mod user;

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
pub use protection::Protection;

/// Returns whether this machine has a GPU for [`Sandbox::with_gpus`] to give.
pub fn has_gpu() -> bool {
    system::gpu_devices().next().is_some()
}

/// What a child may reach, beside the system's libraries and compilers.
#[derive(Clone, Debug)]
pub struct Sandbox {
    protection: Protection,
    scratch: PathBuf,
    private: Option<PathBuf>,
    readable: Vec<PathBuf>,
    writable: Vec<PathBuf>,
    devices: Vec<PathBuf>,
    variables: Vec<(&'static str, OsString)>,
}

impl Sandbox {
    /// Lets a child write only in the folder `scratch`, which gets its temporary files and caches.
    /// Here and below, paths are absolute.
    pub fn new(protection: Protection, scratch: &Path) -> Self {
        let (readable, devices) = (system::folders(), system::plain_devices());
        Self {
            protection,
            scratch: scratch.into(),
            private: None,
            readable,
            writable: vec![scratch.into()],
            devices,
            variables: Vec::new(),
        }
    }

    /// Names the caller's own folder, which holds `scratch` and all that the child may write.
    /// [`Protection::User`] changes owners and permissions there, to close all that is not given.
    pub fn within(mut self, folder: impl Into<PathBuf>) -> Self {
        self.private = Some(folder.into());
        self
    }

    /// Lets it read and run what is at or under `path`, if that exists.
    pub fn read(mut self, path: impl Into<PathBuf>) -> Self {
        self.readable.push(path.into());
        self
    }

    /// Lets it change what is under `path`.
    pub fn write(mut self, path: impl Into<PathBuf>) -> Self {
        self.writable.push(path.into());
        self
    }

    /// Gives it an environment variable.
    pub fn env(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    /// Lets it use the GPUs.
    pub fn with_gpus(mut self) -> Self {
        self.devices.extend(system::gpu_devices());
        self
    }

    /// Returns a command that runs `program` inside, in `folder`, with few environment variables.
    pub fn command(&self, program: &Path, folder: &Path) -> Result<Command> {
        let mut command = match self.protection {
            #[cfg(target_os = "linux")]
            Protection::Landlock => landlock::command(self, program)?,
            #[cfg(target_os = "linux")]
            Protection::Bubblewrap => bubblewrap::command(self, program, folder),
            #[cfg(target_os = "linux")]
            Protection::User => user::command(self, program)?,
            _ => Command::new(program),
        };
        command.current_dir(folder);
        // Without confinement there is nothing to hide, and other systems need other variables.
        if self.protection != Protection::Limits {
            command
                .env_clear()
                .envs(env::vars_os().filter(|(name, _)| system::is_passed_on(name)));
        }
        if self.protection == Protection::User {
            command.env("HOME", &self.scratch);
        }
        command.envs(self.variables.clone());
        command
            .env("TMPDIR", &self.scratch)
            .env("MINITORCH_CACHE", &self.scratch);
        command
            .env("CUDA_CACHE_DISABLE", "1")
            .env("RUST_BACKTRACE", "0");
        #[cfg(unix)]
        limit_files(&mut command);
        Ok(command)
    }
}

/// Keeps a child from filling the disk with one file, or with its own remains.
#[cfg(unix)]
fn limit_files(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    use rustix::process::{Resource, Rlimit, setrlimit};

    let limit = || {
        for (resource, bytes) in [(Resource::Fsize, Some(1 << 30)), (Resource::Core, Some(0))] {
            // It fails if the limit is lower already.
            let _ = setrlimit(
                resource,
                Rlimit {
                    current: bytes,
                    maximum: bytes,
                },
            );
        }
        Ok(())
    };
    // SAFETY: the closure makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(limit) };
}
