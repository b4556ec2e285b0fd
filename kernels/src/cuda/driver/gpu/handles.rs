//! What cuBLAS and cuRAND share: status codes, and a handle for each stream.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::{c_int, c_void};
use std::ptr::null_mut;
use std::sync::Mutex;

use super::context::Context;
use crate::cuda::driver::StreamId;
use crate::cuda::lock;
use crate::{Result, ensure};

/// A library's own state, behind a pointer.
pub type Handle = *mut c_void;

/// A library's handles. Each owns scratch memory on the device, so streams cannot share one.
pub struct Handles {
    library: &'static str,
    set_stream: unsafe extern "C" fn(Handle, *mut c_void) -> c_int,
    by_stream: Mutex<BTreeMap<u64, usize>>,
}

impl Handles {
    pub fn new(
        library: &'static str,
        set_stream: unsafe extern "C" fn(Handle, *mut c_void) -> c_int,
    ) -> Self {
        Self {
            library,
            set_stream,
            by_stream: Mutex::default(),
        }
    }

    /// Calls `work` with the handle of `stream`, which no other thread uses meanwhile.
    ///
    /// # Safety
    ///
    /// When `create` returns 0, it has written a handle of this library.
    pub unsafe fn with(
        &self,
        stream: StreamId,
        create: impl FnOnce(&mut Handle) -> c_int,
        work: impl FnOnce(Handle) -> Result<()>,
    ) -> Result<()> {
        Context::enter(stream.device)?;
        let mut by_stream = lock(&self.by_stream);
        let handle = match by_stream.entry(stream.raw) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => {
                let mut handle = null_mut();
                self.check(create(&mut handle))?;
                // SAFETY: the handle is this library's, and streams are never destroyed.
                self.check(unsafe { (self.set_stream)(handle, stream.raw as _) })?;
                *entry.insert(handle as usize)
            }
        };
        work(handle as Handle)
    }

    /// Fails unless a call to the library succeeded.
    pub fn check(&self, status: c_int) -> Result<()> {
        ensure!(
            status == 0,
            Runtime,
            "{} failed with status {status}.\nThe usual causes are a GPU with no memory left \
             (see `nvidia-smi`) and a fault in an earlier kernel.",
            self.library
        );
        Ok(())
    }
}
