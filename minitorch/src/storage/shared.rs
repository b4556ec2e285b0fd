//! Bytes that many tensors share.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use smallvec::SmallVec;

use super::{Buffer, Data};
use crate::{Device, Result};

/// A handle to bytes on a device. Cloning it shares the bytes; the last handle frees them.
///
/// Any handle may write, from any thread, so a lock guards the bytes. Only leaf kernels take it,
/// through [`read`](Self::read) or [`write`](Self::write), and they call no operator meanwhile.
#[derive(Clone)]
pub struct Storage(Arc<StorageImpl>);

struct StorageImpl {
    device: Device,
    nbytes: usize,
    has_data: bool,
    version: AtomicU64,
    data: RwLock<Data>,
}

impl Storage {
    /// Allocates `nbytes` bytes on `device`, whose values are unspecified.
    pub fn new(device: Device, nbytes: usize) -> Result<Self> {
        Ok(Self::holding(
            Data::allocate(device, nbytes)?,
            device,
            nbytes,
        ))
    }

    pub(crate) fn holding(data: Data, device: Device, nbytes: usize) -> Self {
        let has_data = !matches!(data, Data::Meta);
        let (version, data) = (AtomicU64::new(0), RwLock::new(data));
        Self(Arc::new(StorageImpl {
            device,
            nbytes,
            has_data,
            version,
            data,
        }))
    }

    /// Returns where the bytes are.
    pub fn device(&self) -> Device {
        self.0.device
    }

    /// Returns how many bytes there are.
    pub fn nbytes(&self) -> usize {
        self.0.nbytes
    }

    /// Returns whether the bytes exist. Those of a meta or a fake tensor do not.
    pub fn has_data(&self) -> bool {
        self.0.has_data
    }

    /// Returns a number that grows with every write. Autograd tells by it that a value is stale.
    pub fn version(&self) -> u64 {
        self.0.version.load(Ordering::Relaxed)
    }

    /// Returns whether the two are handles to the same bytes.
    pub fn is(&self, other: &Storage) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns how many handles share these bytes.
    pub fn use_count(&self) -> usize {
        Arc::strong_count(&self.0)
    }

    /// Locks the bytes for reading.
    pub fn read(&self) -> RwLockReadGuard<'_, Data> {
        // A kernel that panicked left wrong numbers at worst, so a poisoned lock is still usable.
        self.0.data.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks these bytes for writing, and those of `inputs` for reading.
    ///
    /// Each storage is locked once, however often it is named, and all in the order of their
    /// addresses. So two threads can never each hold what the other is waiting for.
    pub fn write<'a>(
        &'a self,
        inputs: impl IntoIterator<Item = &'a Storage>,
    ) -> (RwLockWriteGuard<'a, Data>, ReadLocks<'a>) {
        let address = |storage: &Storage| Arc::as_ptr(&storage.0);
        let mut order = SmallVec::<[&Storage; 4]>::from_slice(&[self]);
        for input in inputs {
            if let Err(place) = order.binary_search_by_key(&address(input), |s| address(s)) {
                order.insert(place, input);
            }
        }
        let (mut write, mut reads) = (None, SmallVec::new());
        for &storage in &order {
            if storage.is(self) {
                write = Some(self.0.data.write().unwrap_or_else(PoisonError::into_inner));
            } else {
                reads.push((storage, storage.read()));
            }
        }
        self.0.version.store(self.version() + 1, Ordering::Relaxed);
        (write.expect("it is in the order"), ReadLocks(reads))
    }
}

impl From<Buffer> for Storage {
    /// Takes the buffer over, without copying it.
    fn from(buffer: Buffer) -> Self {
        let nbytes = buffer.bytes().len();
        Self::holding(Data::Host(buffer), Device::Cpu, nbytes)
    }
}

/// The inputs that [`Storage::write`] locked for reading.
pub struct ReadLocks<'a>(SmallVec<[(&'a Storage, RwLockReadGuard<'a, Data>); 3]>);

impl ReadLocks<'_> {
    /// Returns an input's bytes, or `None` if it is the storage being written.
    pub fn get(&self, storage: &Storage) -> Option<&Data> {
        self.0
            .iter()
            .find(|(locked, _)| locked.is(storage))
            .map(|(_, data)| &**data)
    }
}
