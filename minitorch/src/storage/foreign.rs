//! Bytes that another library allocated, such as those of a NumPy array.

use std::ptr::NonNull;

use super::{Allocation, Allocator, Block, Buffer};
use crate::{Result, bail};

type Owner = Box<dyn Send + Sync>;

/// Releases an allocation whose context is a boxed [`Owner`], by dropping that.
struct Foreign;

// SAFETY: it never returns an allocation.
unsafe impl Allocator for Foreign {
    fn allocate(&self, _: usize) -> Result<Allocation> {
        bail!(
            Runtime,
            "another library's memory cannot grow.\nCopy it to a buffer of its own."
        )
    }

    unsafe fn release(&self, allocation: Allocation) {
        // SAFETY: `Buffer::foreign` leaked this box, and an allocation is released once.
        drop(unsafe { Box::from_raw(allocation.context.cast::<Owner>().as_ptr()) });
    }

    fn is_foreign(&self) -> bool {
        true
    }
}

impl Buffer {
    /// Views `nbytes` bytes at `data`, and drops `owner` in place of freeing them. Kernels refuse
    /// bytes that are not aligned for their elements.
    ///
    /// # Safety
    ///
    /// The bytes must be initialised for as long as `owner` lives, and writable if they are ever
    /// lent for writing. While this buffer lends them, nothing else may write to them, or read
    /// those being written.
    ///
    /// Storages keep that rule among themselves, on every thread. So several may be made from
    /// foreign buffers over the same bytes, or over those of a storage that has been
    /// [exposed](super::Storage::expose).
    pub unsafe fn foreign(data: NonNull<u8>, nbytes: usize, owner: Owner) -> Self {
        let context = NonNull::from(Box::leak(Box::new(owner))).cast();
        let allocation = Allocation {
            data,
            nbytes,
            context,
        };
        Self {
            block: Block {
                allocation,
                allocator: &Foreign,
            },
            len: nbytes,
        }
    }
}
