//! Two storages over the same memory.

use std::ptr::{NonNull, with_exposed_provenance_mut};

use minitorch::storage::Buffer;
use minitorch::{Result, Tensor};

/// Returns `x` in another storage over the same bytes, as `from_numpy(x.numpy())` does in Python.
pub fn borrowed(x: &Tensor) -> Result<Tensor> {
    let storage = x.storage();
    let address = storage.expose()?.expect("it is in main memory");
    let data = NonNull::new(with_exposed_provenance_mut(address)).unwrap();
    // SAFETY: the bytes are those of an exposed storage, which the owner keeps alive.
    let buffer = unsafe { Buffer::foreign(data, storage.nbytes(), Box::new(storage.clone())) };
    Tensor::from_storage(buffer.into(), x.layout().clone(), x.dtype())
}
