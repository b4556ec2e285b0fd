//! A lock on ranges of addresses, for memory that several storages may share.
//!
//! Two storages that borrow one NumPy array have a lock each, so those locks would let one thread
//! write the array while another reads it. A kernel therefore also claims the addresses of such
//! operands here.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use smallvec::SmallVec;

use super::shared::Region;

/// One operand's addresses, and what a kernel does with them.
#[derive(Clone, PartialEq)]
pub(super) struct Claim {
    pub region: Region,
    pub is_written: bool,
}

impl Claim {
    pub fn conflicts_with(&self, other: &Claim) -> bool {
        (self.is_written || other.is_written) && self.region.meets(&other.region)
    }
}

struct Table {
    /// The claims of all the kernels that are running.
    held: Vec<Claim>,
    /// How many threads wait. Waking none would still cost a system call.
    waiting: usize,
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    held: Vec::new(),
    waiting: 0,
});
static RELEASED: Condvar = Condvar::new();

fn table() -> MutexGuard<'static, Table> {
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One kernel's claims, which end when this is dropped.
pub(super) struct Claims(SmallVec<[Claim; 3]>);

impl Claims {
    /// Waits until no running kernel's claim conflicts with `wanted`, and takes them all at once.
    ///
    /// The caller takes no lock after this, so a thread that holds claims never waits for another.
    pub fn take(wanted: SmallVec<[Claim; 3]>) -> Self {
        let is_in_the_way = |held: &Claim| wanted.iter().any(|claim| claim.conflicts_with(held));
        let mut table = table();
        while table.held.iter().any(is_in_the_way) {
            table.waiting += 1;
            table = RELEASED.wait(table).unwrap_or_else(PoisonError::into_inner);
            table.waiting -= 1;
        }
        table.held.extend_from_slice(&wanted);
        Self(wanted)
    }
}

impl Drop for Claims {
    fn drop(&mut self) {
        let mut table = table();
        for claim in &self.0 {
            if let Some(place) = table.held.iter().position(|held| held == claim) {
                table.held.swap_remove(place);
            }
        }
        if table.waiting > 0 {
            RELEASED.notify_all();
        }
    }
}
