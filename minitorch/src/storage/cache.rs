//! Keeping large blocks for the next tensor of their size.
//!
//! The system hands out a large block as fresh pages, and faulting those in can take longer than the
//! kernel that fills them. Chapter 24 builds the [`Cache`] that avoids it.

use std::ptr::NonNull;
use std::sync::LazyLock;

use minitorch_kernels::cache::{Cache, Loan};

use super::allocator::out_of_memory;
use super::{AlignedAllocator, Allocation, Allocator, Block};
use crate::Result;

/// The system is quick enough with blocks smaller than this, and needs no lock for them.
const SMALLEST: usize = 4 << 10;

pub(crate) static HOST_CACHE: LazyLock<Cache<Block>> = LazyLock::new(|| Cache::new(1 << 30));

/// [`AlignedAllocator`], with released blocks of 4 KiB or more kept for reuse.
#[derive(Debug)]
pub struct CachingAllocator;

// SAFETY: all the bytes are `AlignedAllocator`'s, and a loan is the one owner of at least `nbytes`.
unsafe impl Allocator for CachingAllocator {
    fn allocate(&self, nbytes: usize) -> Result<Allocation> {
        if nbytes < SMALLEST {
            return AlignedAllocator.allocate(nbytes);
        }
        let loan = HOST_CACHE.allocate(nbytes, 0, |size| Block::new(size, &AlignedAllocator));
        let loan = Box::leak(Box::new(loan.map_err(|_| out_of_memory(nbytes))?));
        let data = NonNull::from(loan.memory().bytes_mut()).cast();
        Ok(Allocation {
            data,
            nbytes,
            context: NonNull::from(loan).cast(),
        })
    }

    unsafe fn release(&self, allocation: Allocation) {
        if allocation.nbytes < SMALLEST {
            // SAFETY: one of this size came from `AlignedAllocator`, and the caller is done with it.
            return unsafe { AlignedAllocator.release(allocation) };
        }
        // SAFETY: the context of one of this size is the box that `allocate` leaked.
        let loan = unsafe { Box::from_raw(allocation.context.cast::<Loan<Block>>().as_ptr()) };
        HOST_CACHE.release(*loan);
    }
}
