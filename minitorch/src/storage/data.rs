//! The bytes of a storage, wherever they are.

use std::any::Any;
use std::ops::Range;

use super::interface::{DeviceMemory, interface_of};
use super::{Buffer, would_have_data};
use crate::{Device, Error, ErrorKind, Result, bail};

/// The bytes of a [`Storage`](super::Storage). No other crate can name it, and so replace them.
#[allow(missing_debug_implementations, reason = "no other crate can reach it")]
pub enum Data {
    /// Bytes in main memory.
    Host(Buffer),
    /// Bytes that the CPU cannot address, such as a GPU's.
    Device(Box<dyn DeviceMemory>),
    /// No bytes at all: the storage of a meta or a fake tensor.
    Meta,
}

impl Data {
    pub(super) fn allocate(device: Device, nbytes: usize) -> Result<Self> {
        if !would_have_data(device) {
            return Ok(Self::Meta);
        }
        // Main memory needs no back end: chapter 1 has it, and every back end copies through it.
        if device == Device::Cpu {
            return Ok(Self::Host(Buffer::new(nbytes)?));
        }
        let memory = interface_of(device)?.allocate(device.index(), nbytes)?;
        Ok(Self::Device(memory))
    }

    /// Returns the address of the first byte, through which another library may also write.
    pub(super) fn address(&mut self) -> Result<Option<usize>> {
        match self {
            Self::Host(buffer) => Ok(Some(buffer.bytes_mut().as_mut_ptr().expose_provenance())),
            Self::Device(memory) => memory.address(),
            Self::Meta => Ok(None),
        }
    }

    /// See [`DeviceMemory::for_observers`].
    #[cfg_attr(not(feature = "strides"), expect(dead_code, reason = "a tensor asks"))]
    pub fn for_observers(&self) -> Option<&dyn Any> {
        match self {
            Self::Device(memory) => memory.for_observers(),
            Self::Host(_) | Self::Meta => None,
        }
    }

    /// Calls `look` with `nbytes` bytes from `offset` on, fetching them first if they are on a GPU.
    pub fn on_host<T>(
        &self,
        offset: usize,
        nbytes: usize,
        look: impl FnOnce(&[u8]) -> Result<T>,
    ) -> Result<T> {
        match self {
            Self::Host(buffer) => look(&buffer.bytes()[span(buffer, offset, nbytes)?]),
            Self::Device(memory) => {
                let mut fetched = Buffer::new(nbytes)?;
                memory.read(offset, fetched.bytes_mut())?;
                look(fetched.bytes())
            }
            Self::Meta => bail!(
                NotImplemented,
                "a meta or fake tensor has no elements to read.\n\
                 Make the tensor on a real device, and outside `fake_mode`."
            ),
        }
    }

    /// Copies `host` over the bytes from `offset` on.
    pub fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        match self {
            Self::Host(buffer) => buffer.write(offset, host),
            Self::Device(memory) => memory.write(offset, host),
            Self::Meta => Ok(()),
        }
    }
}

/// Returns the range of the `nbytes` bytes from `offset` on, if it ends within the buffer's bytes
/// in use. A range of no bytes may start at their very end.
///
/// Otherwise the error is `outside(buffer, offset, nbytes)`. Both numbers may be any `usize`.
fn span(buffer: &Buffer, offset: usize, nbytes: usize) -> Result<Range<usize>> {
    // exercise: storage/bounds
    let end = offset.saturating_add(nbytes);
    if end > buffer.bytes().len() {
        return Err(outside(buffer, offset, nbytes));
    }
    Ok(offset..end)
    // end exercise
}

#[cold]
fn outside(buffer: &Buffer, offset: usize, nbytes: usize) -> Error {
    let end = offset.saturating_add(nbytes);
    let len = buffer.bytes().len();
    let message = format!("bytes {offset}..{end} lie outside a storage of {len} bytes.");
    Error::new(ErrorKind::Index, message)
}

impl DeviceMemory for Buffer {
    fn read(&self, offset: usize, host: &mut [u8]) -> Result<()> {
        host.copy_from_slice(&self.bytes()[span(self, offset, host.len())?]);
        Ok(())
    }

    fn write(&mut self, offset: usize, host: &[u8]) -> Result<()> {
        let span = span(self, offset, host.len())?;
        self.bytes_mut()[span].copy_from_slice(host);
        Ok(())
    }
}
