//! An allocator that keeps the books.

use std::sync::Mutex;

use minitorch::storage::{AlignedAllocator, Allocation, Allocator};
use minitorch::{Result, ensure};

/// Counts what passes through it, and notices a second release instead of carrying it out.
#[derive(Default)]
pub struct Counting(Mutex<Books>);

#[derive(Clone, Default)]
pub struct Books {
    pub allocations: usize,
    pub live: Vec<usize>,
    pub bad_releases: usize,
    exhausted: bool,
}

impl Counting {
    pub fn leak() -> &'static Self {
        Box::leak(Box::default())
    }

    /// Makes every later allocation fail.
    pub fn exhaust(&self) {
        self.0.lock().unwrap().exhausted = true;
    }

    pub fn books(&self) -> Books {
        self.0.lock().unwrap().clone()
    }
}

// SAFETY: every allocation is `AlignedAllocator`'s.
unsafe impl Allocator for Counting {
    fn allocate(&self, nbytes: usize) -> Result<Allocation> {
        ensure!(
            !self.0.lock().unwrap().exhausted,
            OutOfMemory,
            "out of memory"
        );
        let allocation = AlignedAllocator.allocate(nbytes)?;
        let mut books = self.0.lock().unwrap();
        books.allocations += 1;
        books.live.push(allocation.data.addr().get());
        Ok(allocation)
    }

    unsafe fn release(&self, allocation: Allocation) {
        let mut books = self.0.lock().unwrap();
        match books
            .live
            .iter()
            .position(|&address| address == allocation.data.addr().get())
        {
            Some(index) => {
                books.live.swap_remove(index);
                // SAFETY: it came from `AlignedAllocator`, and was live until now.
                unsafe { AlignedAllocator.release(allocation) }
            }
            None => books.bad_releases += 1,
        }
    }
}
