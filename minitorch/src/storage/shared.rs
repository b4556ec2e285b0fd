//! Bytes that many tensors share.

use std::fmt;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, RwLock};

use super::inference::is_inference_mode;
use super::{Buffer, Data, DeviceMemory};
use crate::{Device, Result};

/// A handle to bytes on a device. Cloning it shares the bytes; the last handle frees them.
///
/// Any handle may write, from any thread, so a lock guards the bytes. The lock is never handed
/// out: [`read`](Self::read) lends the bytes to a closure, and [`write`](Self::write) copies over
/// them. The bytes stay at one address for as long as the storage lives.
///
/// ```
/// use minitorch::Device;
/// use minitorch::storage::Storage;
///
/// let first = Storage::new(Device::Cpu, 4)?;
/// let second = first.clone();
/// first.write(0, &[1, 2, 3, 4])?;
/// let middle = second.read(1, 2, |bytes| Ok(bytes.to_vec()))?;
/// assert_eq!(middle, [2, 3]);
/// # Ok::<(), minitorch::Error>(())
/// ```
#[derive(Clone)]
pub struct Storage(
    pub(super) Arc<StorageImpl>,
    /// The version of a handle that counts its writes apart from the others'.
    Option<Arc<AtomicU64>>,
);

pub(super) struct StorageImpl {
    device: Device,
    nbytes: usize,
    has_data: bool,
    is_inference: bool,
    /// The address of the first byte if another library can reach it, and otherwise 0. Only such
    /// memory can belong to two storages. It changes at most once, under the write lock.
    pub exposed_at: AtomicUsize,
    /// It changes only under the write lock.
    version: AtomicU64,
    pub data: RwLock<Data>,
}

impl Storage {
    /// Allocates `nbytes` bytes on `device`, whose values are unspecified.
    pub fn new(device: Device, nbytes: usize) -> Result<Self> {
        let data = Data::allocate(device, nbytes)?;
        Ok(Self::holding(data, device, nbytes))
    }

    /// Takes over `nbytes` bytes of `memory`, as a storage on the first added device. With it, a
    /// test can watch what is fetched before the course has any back end.
    #[doc(hidden)]
    pub fn from_memory(memory: Box<dyn DeviceMemory>, nbytes: usize) -> Self {
        Self::holding(Data::Device(memory), Device::PrivateUse1(0), nbytes)
    }

    /// Returns the first handle to a new [`StorageImpl`], which holds `data` behind its lock.
    ///
    /// The storage has data unless `data` is [`Data::Meta`], and is for inference if
    /// [`is_inference_mode`] is true now. Its `version` is 0, and so is `exposed_at`, because no
    /// other library can reach it yet. The handle has no version of its own in its second field.
    pub(crate) fn holding(data: Data, device: Device, nbytes: usize) -> Self {
        // exercise: storage/share
        let bytes = StorageImpl {
            device,
            nbytes,
            has_data: !matches!(data, Data::Meta),
            is_inference: is_inference_mode(),
            exposed_at: AtomicUsize::new(0),
            version: AtomicU64::new(0),
            data: RwLock::new(data),
        };
        Self(Arc::new(bytes), None)
        // end exercise
    }

    /// Notes that the bytes of this new storage are another library's, and start at `address`.
    pub(crate) fn borrowed_from(self, address: usize) -> Self {
        self.0.exposed_at.store(address, Ordering::Relaxed);
        self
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

    /// Returns whether the storage was made in [inference mode](super::set_inference_mode).
    pub fn is_inference(&self) -> bool {
        self.0.is_inference
    }

    /// Returns a number that grows with every write. Autograd tells by it that a value is stale.
    pub fn version(&self) -> u64 {
        self.version_counter().load(Ordering::Relaxed)
    }

    /// Returns a handle to the same bytes whose version starts at `version`, and counts only the
    /// writes through that handle and its clones. The other handles do not count those writes.
    pub fn with_own_version(&self, version: u64) -> Storage {
        Self(self.0.clone(), Some(Arc::new(AtomicU64::new(version))))
    }

    pub(super) fn version_counter(&self) -> &AtomicU64 {
        self.1.as_deref().unwrap_or(&self.0.version)
    }

    /// Returns whether the two are handles to one storage, so that positions in them compare.
    pub fn is(&self, other: &Storage) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns a number that every handle to this storage gives, and no other living storage.
    pub fn id(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    /// Returns whether a write to one of the two could change the other.
    ///
    /// Two storages overlap if they are one, or if their addresses meet, as they do when both
    /// borrow the same NumPy array.
    pub fn overlaps(&self, other: &Storage) -> bool {
        if self.is(other) {
            return true;
        }
        match (self.exposed_region(), other.exposed_region()) {
            (Some(mine), Some(theirs)) => mine.meets(&theirs),
            _ => false,
        }
    }

    /// Returns whether another library can reach the bytes, and so change them at any time.
    pub fn is_exposed(&self) -> bool {
        self.exposed_region().is_some()
    }

    pub(super) fn exposed_region(&self) -> Option<Region> {
        let start = self.0.exposed_at.load(Ordering::Relaxed);
        (start != 0).then(|| Region {
            device: self.device(),
            addresses: start..start + self.nbytes(),
        })
    }

    /// Returns how many handles share these bytes.
    pub fn use_count(&self) -> usize {
        Arc::strong_count(&self.0)
    }
}

impl From<Buffer> for Storage {
    /// Takes the buffer over, without copying it.
    fn from(buffer: Buffer) -> Self {
        let nbytes = buffer.bytes().len();
        let address = buffer.bytes().as_ptr().addr();
        let is_foreign = buffer.block.allocator().is_foreign();
        let storage = Self::holding(Data::Host(buffer), Device::Cpu, nbytes);
        if is_foreign {
            return storage.borrowed_from(address);
        }
        storage
    }
}

impl fmt::Debug for Storage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Storage")
            .field("device", &self.device())
            .field("nbytes", &self.nbytes())
            .field("version", &self.version())
            .finish_non_exhaustive()
    }
}

/// A range of addresses on one device.
#[derive(Clone, PartialEq)]
pub(super) struct Region {
    device: Device,
    addresses: Range<usize>,
}

impl Region {
    pub fn meets(&self, other: &Region) -> bool {
        let start = self.addresses.start.max(other.addresses.start);
        let end = self.addresses.end.min(other.addresses.end);
        self.device == other.device && start < end
    }
}
