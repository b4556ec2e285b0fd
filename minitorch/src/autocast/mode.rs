//! Whether this thread casts, and to which dtype. The CPU has one setting, and the GPUs another.

use std::cell::Cell;
use std::marker::PhantomData;

use crate::dispatch::{Key, set_included};
use crate::{DType, Device, Result, bail, ensure};

thread_local! {
    /// Indexed by `slot`.
    static DTYPES: Cell<[Option<DType>; 2]> = const { Cell::new([None; 2]) };
}

fn slot(device: Device) -> Option<usize> {
    match device {
        Device::Cpu => Some(0),
        Device::Cuda(_) => Some(1),
        Device::Meta => None,
    }
}

/// Returns the dtype in which this thread multiplies on `device`, or `None` if autocast is off.
pub fn autocast_dtype(device: Device) -> Option<DType> {
    DTYPES.get()[slot(device)?]
}

/// Turns autocast on for this thread and this kind of device or, with `None`, off. Returns the
/// setting that it found. [`autocast`] is the same for a scope.
pub fn set_autocast_dtype(device: Device, dtype: Option<DType>) -> Result<Option<DType>> {
    let Some(slot) = slot(device) else {
        bail!(
            Value,
            "there is no autocast for {device}.\nExpected the CPU or a GPU."
        );
    };
    if let Some(dtype) = dtype {
        ensure!(
            matches!(dtype, DType::F16 | DType::BF16),
            Value,
            "cannot autocast to {dtype}.\nExpected float16 or bfloat16."
        );
    }
    Ok(switch(slot, dtype))
}

/// Puts `dtype` in one slot of `DTYPES`, and returns what was there.
///
/// Afterwards [`Key::Autocast`] is among the thread's included keys if either slot holds a dtype,
/// and otherwise it is not, so that a program that never casts pays nothing.
fn switch(slot: usize, dtype: Option<DType>) -> Option<DType> {
    // exercise: tensor-cores/switch
    let mut dtypes = DTYPES.get();
    let previous = std::mem::replace(&mut dtypes[slot], dtype);
    DTYPES.set(dtypes);
    set_included(Key::Autocast, dtypes.iter().any(Option::is_some));
    previous
    // end exercise
}

/// Runs `body` with autocast to `dtype`, or with none: Python's `with torch.autocast(...):`.
///
/// Put the forward pass and the loss inside, and `backward` outside.
pub fn autocast<T>(
    device: Device,
    dtype: Option<DType>,
    body: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let _guard = AutocastGuard::new(device, dtype)?;
    body()
}

/// Sets autocast for one kind of device until it is dropped, and then puts back what it found.
#[must_use = "a guard that is not bound to a name is dropped at once"]
pub struct AutocastGuard {
    device: Device,
    previous: Option<DType>,
    /// It must be dropped on the thread that it changed.
    _thread: PhantomData<*const ()>,
}

impl AutocastGuard {
    /// Takes the arguments of [`set_autocast_dtype`].
    pub fn new(device: Device, dtype: Option<DType>) -> Result<Self> {
        Ok(Self {
            device,
            previous: set_autocast_dtype(device, dtype)?,
            _thread: PhantomData,
        })
    }
}

impl Drop for AutocastGuard {
    fn drop(&mut self) {
        let _was_valid_before = set_autocast_dtype(self.device, self.previous);
    }
}
