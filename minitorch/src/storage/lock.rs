//! The only way to a storage's bytes: lock all that is needed at once, and call a closure.
//!
//! Two rules prevent a deadlock. Storages are locked in the order of their addresses, so two
//! threads never each hold what the other waits for. And a thread that holds locks may take no
//! more, so it never waits for itself.

use std::cell::Cell;
use std::sync::atomic::Ordering;
use std::sync::{Arc, PoisonError, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::claims::{Claim, Claims};
use super::inference::{self, is_inference_mode};
use super::{Data, Storage};
use crate::{Error, ErrorKind, Result, ensure};

thread_local! {
    static HOLDS_LOCKS: Cell<bool> = const { Cell::new(false) };
}

impl Storage {
    /// Calls `look` with the `nbytes` bytes from `offset` on, fetching them first from a GPU.
    ///
    /// The storage is locked meanwhile. Inside `look`, any use of a tensor's elements is an error,
    /// and `look` must not wait for another thread that uses them.
    pub fn read<T>(
        &self,
        offset: usize,
        nbytes: usize,
        look: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        self.inspect(|data| data.on_host(offset, nbytes, look))
    }

    /// Copies `bytes` over those from `offset` on.
    pub fn write(&self, offset: usize, bytes: &[u8]) -> Result<()> {
        lock([], [self], |_, mut outputs| {
            outputs.take().write(offset, bytes)
        })
    }

    /// Copies `nbytes` bytes of `source`, which may be on another device but may not overlap.
    pub fn copy_from(
        &self,
        offset: usize,
        source: &Storage,
        source_offset: usize,
        nbytes: usize,
    ) -> Result<()> {
        lock([source], [self], |inputs, mut outputs| {
            let write = |bytes: &[u8]| outputs.take().write(offset, bytes);
            inputs.get(source).on_host(source_offset, nbytes, write)
        })
    }

    /// Returns the address of the first byte, for another library to use; or `None` if the bytes
    /// have no address. From then on, a storage that borrows them [overlaps](Self::overlaps) this.
    pub fn expose(&self) -> Result<Option<usize>> {
        let _holding = Holding::begin()?;
        // Wait for the kernels that are using the bytes without a claim.
        let mut data = self.write_lock();
        let address = data.address()?;
        let exposed_at = address.unwrap_or(0);
        self.0.exposed_at.store(exposed_at, Ordering::Relaxed);
        Ok(address)
    }

    /// Calls `look` with the data, locked for reading.
    pub(crate) fn inspect<T>(&self, look: impl FnOnce(&Data) -> Result<T>) -> Result<T> {
        let _holding = Holding::begin()?;
        let data = self.read_lock();
        let _claims = self.is_exposed().then(|| claim(&[(self, None)]));
        look(&data)
    }

    // A kernel that panicked left wrong numbers at worst, so a poisoned lock is still usable.
    #[inline]
    fn read_lock(&self) -> RwLockReadGuard<'_, Data> {
        self.0.data.read().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline]
    fn write_lock(&self) -> RwLockWriteGuard<'_, Data> {
        self.0.data.write().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A storage to lock and, if it is to be written, its place among the outputs.
type Request<'a> = (&'a Storage, Option<usize>);

/// Calls `kernel` with `inputs` locked for reading and `outputs` locked for writing.
///
/// An input may be named many times. An output that overlaps any other operand is an error, since
/// the kernel would hold a `&mut` and another reference to the same bytes.
pub(crate) fn lock<'a, T>(
    inputs: impl IntoIterator<Item = &'a Storage>,
    outputs: impl IntoIterator<Item = &'a Storage>,
    kernel: impl FnOnce(&Inputs<'a>, Outputs<'_, 'a>) -> Result<T>,
) -> Result<T> {
    let mut requests = SmallVec::<[Request; 4]>::new();
    for (place, output) in outputs.into_iter().enumerate() {
        if output.is_inference() && !is_inference_mode() {
            return Err(inference::refusal("be written to outside that mode"));
        }
        add_in_order(&mut requests, (output, Some(place)))?;
    }
    for input in inputs {
        add_in_order(&mut requests, (input, None))?;
    }

    let _holding = Holding::begin()?;
    let mut inputs = Inputs(SmallVec::new());
    let mut outputs = SmallVec::<[_; 3]>::new();
    let mut any_is_exposed = false;
    for &(storage, place) in &requests {
        match place {
            None => inputs.0.push((storage, storage.read_lock())),
            Some(place) => outputs.push((place, storage, storage.write_lock())),
        }
        any_is_exposed |= storage.is_exposed();
    }
    let _claims = if any_is_exposed {
        check_apart(&requests)?;
        Some(claim(&requests))
    } else {
        None
    };

    for (_, storage, _) in &outputs {
        let version = storage.version_counter();
        version.store(version.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    }
    outputs.sort_unstable_by_key(|(place, ..)| *place);
    kernel(&inputs, Outputs(outputs.iter_mut()))
}

/// The data that [`lock`] has locked for reading.
pub(crate) struct Inputs<'a>(SmallVec<[(&'a Storage, RwLockReadGuard<'a, Data>); 4]>);

impl Inputs<'_> {
    /// Returns the data of a storage that was named as an input.
    pub fn get(&self, storage: &Storage) -> &Data {
        let found = self.0.iter().find(|(locked, _)| locked.is(storage));
        &found.expect("the storage is an input").1
    }
}

/// The data that [`lock`] has locked for writing.
pub(crate) struct Outputs<'b, 'a>(std::slice::IterMut<'b, Written<'a>>);

/// An output's place among the others, its storage and its lock.
type Written<'a> = (usize, &'a Storage, RwLockWriteGuard<'a, Data>);

impl<'b> Outputs<'b, '_> {
    /// Returns the data of the next output, in the order in which they were named.
    pub fn take(&mut self) -> &'b mut Data {
        &mut self.0.next().expect("there is another output").2
    }
}

/// Notes that this thread holds locks, until it is dropped.
struct Holding;

impl Holding {
    fn begin() -> Result<Self> {
        ensure!(
            !HOLDS_LOCKS.replace(true),
            Runtime,
            "a tensor's elements were used inside a closure that has a storage locked, which \
             could deadlock.\n\
             Copy what you need out of the closure, and use the tensor afterwards."
        );
        Ok(Self)
    }
}

impl Drop for Holding {
    fn drop(&mut self) {
        HOLDS_LOCKS.set(false);
    }
}

/// Keeps `requests` sorted by address, with each storage in it once.
#[inline(always)]
fn add_in_order<'a>(requests: &mut SmallVec<[Request<'a>; 4]>, new: Request<'a>) -> Result<()> {
    let address = |(storage, _): &Request| Arc::as_ptr(&storage.0);
    match requests
        .iter()
        .position(|old| address(old) >= address(&new))
    {
        None => requests.push(new),
        Some(place) if address(&requests[place]) != address(&new) => requests.insert(place, new),
        Some(place) if requests[place].1.is_some() => return Err(overlapping_output()),
        Some(_) => {}
    }
    Ok(())
}

fn check_apart(requests: &[Request]) -> Result<()> {
    for (output, _) in requests.iter().filter(|(_, place)| place.is_some()) {
        let is_in_the_way = |(other, _): &Request| !other.is(output) && other.overlaps(output);
        if requests.iter().any(is_in_the_way) {
            return Err(overlapping_output());
        }
    }
    Ok(())
}

fn claim(requests: &[Request]) -> Claims {
    let mut wanted = SmallVec::new();
    for (storage, place) in requests {
        if let Some(region) = storage.exposed_region() {
            let is_written = place.is_some();
            wanted.push(Claim { region, is_written });
        }
    }
    Claims::take(wanted)
}

#[cold]
fn overlapping_output() -> Error {
    let message = "a kernel's output overlaps the storage of another operand.\n\
                   Give the kernel a `deep_clone` of that operand; `Storage::overlaps` tells when.";
    Error::new(ErrorKind::Runtime, message.to_owned())
}
