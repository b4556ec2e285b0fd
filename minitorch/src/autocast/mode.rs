//! Whether this thread casts, and to which dtype. The CPU has one setting, and the accelerator,
//! such as the GPUs, another.

use std::cell::Cell;
use std::marker::PhantomData;

use crate::dispatch::{Key, set_included};
use crate::{DType, Device, Result, ScopeGuard, ensure};

thread_local! {
    /// The CPU's setting in slot 0, and the accelerator's in slot 1.
    static DTYPES: Cell<[Option<DType>; 2]> = const { Cell::new([None; 2]) };
    /// The back end to which slot 1 applies, while that holds a dtype.
    static ACCELERATOR: Cell<Option<Key>> = const { Cell::new(None) };
}

/// Returns the dtype in which this thread multiplies on `device`, or `None` if autocast is off.
pub fn autocast_dtype(device: Device) -> Option<DType> {
    let [on_cpu, on_accelerator] = DTYPES.get();
    if device == Device::Cpu {
        return on_cpu;
    }
    on_accelerator.filter(|_| ACCELERATOR.get() == Some(Key::backend(device)))
}

/// Turns autocast on for this thread and this kind of device or, with `None`, off. Returns the
/// setting that it found. [`autocast`] is the same for a scope.
///
/// It can be on for the CPU and for one other kind of device at once.
pub fn set_autocast_dtype(device: Device, dtype: Option<DType>) -> Result<Option<DType>> {
    ensure!(
        device != Device::Meta,
        Value,
        "there is no autocast for {device}.\nExpected the CPU or a GPU."
    );
    if let Some(dtype) = dtype {
        ensure!(
            // As in PyTorch, float32 on a GPU widens the operands that are narrower.
            matches!(dtype, DType::F16 | DType::BF16)
                || (dtype == DType::F32 && device != Device::Cpu),
            Value,
            "cannot autocast to {dtype}.\nExpected float16 or bfloat16."
        );
    }
    if device == Device::Cpu {
        return Ok(switch(0, dtype));
    }
    let backend = Key::backend(device);
    if let Some(other) = ACCELERATOR.get().filter(|&other| other != backend) {
        ensure!(
            dtype.is_none(),
            NotImplemented,
            "cannot autocast on {device} while autocast is on for {other:?}.\nTurn that off first."
        );
        return Ok(None);
    }
    ACCELERATOR.set(dtype.map(|_| backend));
    Ok(switch(1, dtype))
}

/// A thread's settings for every device, as they stood at one moment. The default is "off".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AutocastState {
    dtypes: [Option<DType>; 2],
    accelerator: Option<Key>,
}

impl AutocastState {
    /// Returns this thread's settings.
    pub fn current() -> Self {
        Self {
            dtypes: DTYPES.get(),
            accelerator: ACCELERATOR.get(),
        }
    }

    /// Runs `body` under these settings, and then puts back those that it found.
    pub fn apply<T>(self, body: impl FnOnce() -> T) -> T {
        let previous = Self::current();
        let _restore = ScopeGuard::new(|| previous.install());
        self.install();
        body()
    }

    fn install(self) {
        ACCELERATOR.set(self.accelerator);
        for (slot, dtype) in self.dtypes.into_iter().enumerate() {
            switch(slot, dtype);
        }
    }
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
///
/// ```
/// use minitorch::autocast::autocast;
/// use minitorch::{DType, Device, Tensor};
///
/// let x = Tensor::ones([2, 2])?;
/// let product = autocast(Device::Cpu, Some(DType::BF16), || x.mm(&x))?;
/// assert_eq!(product.dtype(), DType::BF16);
/// # Ok::<(), minitorch::Error>(())
/// ```
pub fn autocast<T>(
    device: Device,
    dtype: Option<DType>,
    body: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let _guard = AutocastGuard::new(device, dtype)?;
    body()
}

/// Sets autocast for one kind of device until it is dropped, and then puts back what it found.
#[derive(Debug)]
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
