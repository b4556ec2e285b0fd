//! The memory through which arrays pass to and from workers.

use std::fs::File;
use std::process::Command;

use anyhow::Result;
use memmap2::MmapMut;

/// One file that every worker maps, so that all run on the same pages.
pub struct Shared {
    file: File,
    map: MmapMut,
}

impl Shared {
    pub fn new(len: usize) -> Result<Self> {
        let file = create((len * size_of::<f32>()) as u64)?;
        // SAFETY: workers are stopped while this side looks, and any bits are an `f32`.
        let map = unsafe { MmapMut::map_mut(&file) }?;
        Ok(Self { file, map })
    }

    pub fn floats(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(&mut self.map)
    }

    /// Keeps the file open in the child, and adds its descriptor to the arguments.
    #[cfg(unix)]
    pub fn pass_to(&self, command: &mut Command) -> Result<()> {
        use std::os::fd::AsRawFd;
        use std::os::unix::process::CommandExt;

        use rustix::io::{FdFlags, fcntl_setfd};

        let file = self.file.try_clone()?;
        command.arg(file.as_raw_fd().to_string());
        // SAFETY: the closure makes one system call, and neither allocates nor locks.
        unsafe { command.pre_exec(move || Ok(fcntl_setfd(&file, FdFlags::empty())?)) };
        Ok(())
    }

    #[cfg(not(unix))]
    pub fn pass_to(&self, _command: &mut Command) -> Result<()> {
        let _ = &self.file;
        anyhow::bail!("timing kernels needs Linux, macOS or WSL.")
    }
}

/// Sealed, since a worker that shortened the file would crash whoever next read it.
#[cfg(target_os = "linux")]
fn create(bytes: u64) -> Result<File> {
    use rustix::fs::{MemfdFlags, SealFlags, fcntl_add_seals, memfd_create};

    let file = File::from(memfd_create(
        "arrays",
        MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING,
    )?);
    file.set_len(bytes)?;
    fcntl_add_seals(&file, SealFlags::SHRINK | SealFlags::GROW | SealFlags::SEAL)?;
    Ok(file)
}

#[cfg(not(target_os = "linux"))]
fn create(bytes: u64) -> Result<File> {
    let file = tempfile::tempfile()?;
    file.set_len(bytes)?;
    Ok(file)
}
