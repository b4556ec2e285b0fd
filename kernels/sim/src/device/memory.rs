//! Global memory. A device pointer is a real address in this process, so that a kernel can follow it.

use std::collections::{BTreeMap, VecDeque};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::queue::Users;
use super::{DEVICE_BYTES, DEVICES};
use crate::{Error, Result, lock};

/// Fresh memory is full of this byte: as a float of any width it is a NaN.
const POISON: u8 = 0xff;

/// A freed allocation keeps its address until this many later ones, or bytes, have been freed.
const REMEMBERED: usize = 256;
const REMEMBERED_BYTES: usize = 128 << 20;

/// One buffer, in the middle of a margin that belongs to no other.
pub(crate) struct Allocation {
    pub device: usize,
    pub start: u64,
    pub bytes: usize,
    /// The buffer with its margins. A pointer in here was made from this buffer's.
    pub surroundings: Range<u64>,
    /// Locked for as long as a launch or a copy uses the buffer.
    pub contents: Mutex<Contents>,
    pub(super) users: Users,
}

pub(crate) struct Contents {
    /// Only `buffer` is initialised. The margins are never touched, so they cost little.
    storage: Vec<MaybeUninit<u8>>,
    buffer: Range<usize>,
    /// Whether each byte has been written. Empty once all have.
    pub written: Vec<bool>,
    pub freed: bool,
}

impl Contents {
    pub fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: `allocate` initialised this range, and nothing makes it uninitialised again.
        unsafe { self.storage[self.buffer.clone()].assume_init_mut() }
    }

    pub fn write(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes()[offset..][..bytes.len()].copy_from_slice(bytes);
        if bytes.len() == self.buffer.len() {
            self.written = Vec::new();
        } else if let Some(written) = self.written.get_mut(offset..offset + bytes.len()) {
            written.fill(true);
        }
    }
}

struct Table {
    /// Live and recently freed allocations, by the start of their surroundings.
    allocations: BTreeMap<u64, Arc<Allocation>>,
    freed: VecDeque<Arc<Allocation>>,
    freed_bytes: usize,
    used: [usize; DEVICES],
}

static TABLE: Mutex<Table> = Mutex::new(Table {
    allocations: BTreeMap::new(),
    freed: VecDeque::new(),
    freed_bytes: 0,
    used: [0; DEVICES],
});

impl Allocation {
    /// The allocation, live or recently freed, that `address` is in or near.
    pub fn around(address: u64) -> Option<Arc<Self>> {
        let table = lock(&TABLE);
        let (_, allocation) = table.allocations.range(..=address).next_back()?;
        allocation
            .surroundings
            .contains(&address)
            .then(|| Arc::clone(allocation))
    }

    /// The allocation that holds all of `bytes` bytes from `address` on, and their offset in it.
    pub(super) fn holding(address: u64, bytes: usize) -> Result<(Arc<Self>, usize)> {
        let found = Self::around(address).and_then(|allocation| {
            let offset = address.checked_sub(allocation.start)? as usize;
            (offset.checked_add(bytes)? <= allocation.bytes).then_some((allocation, offset))
        });
        found.ok_or_else(|| {
            Error::Usage(format!(
                "no device buffer holds {bytes} bytes at {address:#x}."
            ))
        })
    }
}

pub(super) fn allocate(device: usize, bytes: usize) -> Result<u64> {
    let no_room = |whose: &str, used: usize| {
        Error::OutOfMemory(format!(
            "{whose} has no room for {bytes} bytes: {used} of the simulated device's {DEVICE_BYTES} \
             are in use.\nUse smaller inputs, or free some."
        ))
    };
    let mut table = lock(&TABLE);
    let used = table.used[device];
    if bytes > DEVICE_BYTES - used {
        return Err(no_room(&format!("device {device}"), used));
    }
    let margin = bytes.clamp(16 << 10, 16 << 20);
    let (mut storage, mut written) = (Vec::<MaybeUninit<u8>>::new(), Vec::new());
    let reserved = storage
        .try_reserve_exact(bytes + 2 * margin)
        .and(written.try_reserve_exact(bytes));
    reserved.map_err(|_| no_room("this machine", used))?;
    // SAFETY: the room was just reserved, and `MaybeUninit` needs no value.
    unsafe { storage.set_len(bytes + 2 * margin) };
    written.resize(bytes, false);

    let first = storage.as_mut_ptr().expose_provenance() as u64;
    let start = (first + margin as u64).next_multiple_of(256);
    let buffer = (start - first) as usize..(start - first) as usize + bytes;
    storage[buffer.clone()].fill(MaybeUninit::new(POISON));
    let surroundings = first..first + storage.len() as u64;
    let contents = Mutex::new(Contents {
        storage,
        buffer,
        written,
        freed: false,
    });
    let allocation = Allocation {
        device,
        start,
        bytes,
        surroundings,
        contents,
        users: Users::default(),
    };
    table.allocations.insert(first, Arc::new(allocation));
    table.used[device] += bytes;
    Ok(start)
}

/// Gives the allocation's room back to its device. The caller marks it as freed when that is due.
pub(super) fn release(address: u64) -> Result<Arc<Allocation>> {
    let allocation = Allocation::around(address).filter(|it| it.start == address);
    let mut table = lock(&TABLE);
    let Some(allocation) =
        allocation.filter(|it| !table.freed.iter().any(|old| Arc::ptr_eq(old, it)))
    else {
        return Err(Error::Usage(format!(
            "cannot free {address:#x}: it is no live device buffer."
        )));
    };
    table.used[allocation.device] -= allocation.bytes;
    while (table.freed.len() >= REMEMBERED || table.freed_bytes > REMEMBERED_BYTES)
        && let Some(oldest) = table.freed.pop_front()
    {
        table.freed_bytes -= oldest.bytes;
        table.allocations.remove(&oldest.surroundings.start);
    }
    table.freed_bytes += allocation.bytes;
    table.freed.push_back(Arc::clone(&allocation));
    Ok(allocation)
}
