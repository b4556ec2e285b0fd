//! The Meta back end. Its kernels have nothing to do: the shared code has already shaped the result.

use crate::dispatch::Key;
use crate::ops::{self, Operators};
use crate::storage::interface::{self, DeviceInterface, DeviceMemory};
use crate::{Device, Result, bail};

struct Meta;

impl DeviceInterface for Meta {
    fn allocate(&self, _index: usize, _nbytes: usize) -> Result<Box<dyn DeviceMemory>> {
        bail!(
            NotImplemented,
            "the meta device has no memory.\nAllocate on a real device."
        )
    }
}

pub fn register(table: &Operators) {
    interface::register(Device::Meta, &Meta).expect("it is registered once");

    ops::elementwise::register(table, Key::Meta, |_, _| Ok(()));

    #[cfg(feature = "cpu-kernels")]
    ops::random::register(table, Key::Meta, |_, _| Ok(()));

    #[cfg(feature = "cpu-reduction")]
    {
        ops::reduce::register(table, Key::Meta, |_, _, _, _| Ok(()));
        ops::softmax::register(table, Key::Meta, |_, _, _| Ok(()));
    }

    #[cfg(feature = "cpu-gemm")]
    ops::linalg::register(table, Key::Meta, |_, _| Ok(()));

    #[cfg(feature = "inplace")]
    ops::index::register(table, Key::Meta, ops::index::Kernels::META);

    #[cfg(feature = "nn")]
    ops::layers::register_windows(table, Key::Meta, ops::layers::WindowKernels::META);
}
