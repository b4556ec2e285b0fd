//! From tensors to a kernel's arguments: lock the storages, describe the work, call the kernel.
//!
//! This is the same for every device but for `M`, the type of its memory.

mod map;

#[cfg(feature = "cpu-gemm")]
mod gemm;
#[cfg(feature = "inplace")]
mod index;
#[cfg(feature = "cpu-reduction")]
mod reduce;
#[cfg(feature = "nn")]
mod window;

#[cfg(feature = "cpu-gemm")]
pub use gemm::gemm;
#[cfg(feature = "inplace")]
pub use index::{argsort, gather, scan, scatter};
#[cfg(feature = "fusion")]
pub use map::keeps_precision;
pub use map::map;
use minitorch_kernels::work::{Dense, Distribution, Random};
#[cfg(feature = "cpu-reduction")]
pub use reduce::{reduce, softmax};
#[cfg(feature = "nn")]
pub use window::{max_pool, unfold, unpool};

use crate::storage::{Data, ReadLocks};
use crate::{Error, ErrorKind, Result, Tensor};

/// One device's kind of memory.
pub trait Memory {
    fn of(data: &Data) -> Option<&Self>;
    fn of_mut(data: &mut Data) -> Option<&mut Self>;
}

impl Memory for [u8] {
    fn of(data: &Data) -> Option<&Self> {
        if let Data::Host(buffer) = data {
            Some(buffer.bytes())
        } else {
            None
        }
    }

    fn of_mut(data: &mut Data) -> Option<&mut Self> {
        if let Data::Host(buffer) = data {
            Some(buffer.bytes_mut())
        } else {
            None
        }
    }
}

pub(crate) fn readable<'a, M: Memory + ?Sized>(locks: &'a ReadLocks, x: &Tensor) -> Result<&'a M> {
    locks
        .get(x.storage())
        .and_then(M::of)
        .ok_or_else(|| misplaced(x))
}

/// Returns a contiguous output as a kernel sees it.
pub(crate) fn writable<'a, M: Memory + ?Sized>(
    data: &'a mut Data,
    out: &Tensor,
) -> Result<Dense<&'a mut M>> {
    let memory = M::of_mut(data).ok_or_else(|| misplaced(out))?;
    Ok(Dense {
        memory,
        dtype: out.dtype(),
        offset: out.layout().offset(),
    })
}

fn misplaced(x: &Tensor) -> Error {
    let message = format!(
        "a tensor on {} reached another device's kernel.\nCheck the dispatch keys of this call.",
        x.device()
    );
    Error::new(ErrorKind::Runtime, message)
}

pub fn random<M: Memory + ?Sized>(
    kernel: fn(Random<&mut M>) -> Result<()>,
    distribution: Distribution,
    out: &Tensor,
) -> Result<()> {
    let (mut data, _) = out.storage().write([]);
    kernel(Random {
        distribution,
        len: out.numel(),
        out: writable(&mut data, out)?,
    })
}
