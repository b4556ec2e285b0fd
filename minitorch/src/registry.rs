//! The one list of what is registered with the dispatcher, chapter by chapter.

use std::sync::OnceLock;

use crate::dispatch::{Dispatcher, Key, trace_call};
use crate::ops::{self, Operators};
use crate::storage::interface::{DeviceInterface, interface_of, interfaces};
use crate::{Device, Result};

/// Returns the dispatcher that holds the library's operators. You may add your own to it.
pub fn dispatcher() -> &'static Dispatcher {
    &operators().dispatcher
}

/// Seeds the random numbers of every device. On the CPU they then equal PyTorch's.
pub fn manual_seed(seed: u64) {
    crate::observer::notify("seeds the random numbers");
    // The first call of this registers the back ends.
    operators();
    for interface in interfaces() {
        interface.manual_seed(seed);
    }
}

/// Returns how many devices there are of the same kind as `device`.
pub fn device_count(device: Device) -> usize {
    device_interface(device).map_or(0, DeviceInterface::device_count)
}

/// Waits for all the work that is queued on `device`, and reports its faults.
pub fn synchronize(device: Device) -> Result<()> {
    device_interface(device)?.synchronize(device.index())
}

/// Returns the interface that serves `device`, even if no operator has been called yet.
pub(crate) fn device_interface(device: Device) -> Result<&'static dyn DeviceInterface> {
    operators();
    interface_of(device)
}

pub(crate) fn operators() -> &'static Operators {
    static OPERATORS: OnceLock<Operators> = OnceLock::new();
    OPERATORS.get_or_init(|| {
        let table = Operators::define_all();
        #[cfg(feature = "fusion")]
        ops::generated::define(&table);
        register_backends(&table);
        register_composites(&table);
        register_features(&table);
        table
    })
}

#[allow(unused_variables, reason = "the first back end comes in chapter 7")]
fn register_backends(table: &Operators) {
    #[cfg(feature = "tensor-iterator")]
    crate::backend::meta::register(table);
    #[cfg(feature = "cpu-kernels")]
    crate::backend::cpu::register(table);
    #[cfg(feature = "cuda-kernels")]
    crate::backend::cuda::register(table);
}

/// The operators that are the same on every device.
fn register_composites(table: &Operators) {
    ops::create::register(table);
    ops::ranges::register(table);
    ops::views::register(table);
    ops::convert::register(table);
    #[cfg(feature = "tensor-iterator")]
    ops::elementwise::register_composites(table);
    #[cfg(feature = "tensor-iterator")]
    ops::conjugate::register(table);
    #[cfg(feature = "cpu-kernels")]
    ops::random::register_composites(table);
    #[cfg(feature = "cpu-reduction")]
    ops::reduce::register_composites(table);
    #[cfg(feature = "cpu-gemm")]
    ops::linalg::register_composites(table);
    #[cfg(feature = "autograd")]
    ops::join::register(table);
    #[cfg(feature = "inplace")]
    ops::index::register_composites(table);
    #[cfg(feature = "long-tail")]
    ops::long_tail::register(table);
    #[cfg(feature = "nn")]
    {
        ops::statistics::register(table);
        ops::layers::register(table);
        ops::composites::register(table);
        ops::variants::register(table);
        crate::optim::register(table);
    }
    #[cfg(feature = "new-op")]
    ops::new_op::register(table);
}

/// What serves each key above the back ends.
fn register_features(table: &Operators) {
    table
        .dispatcher
        .register_fallback(Key::Tracer, trace_call)
        .expect("it is the first fallback");
    #[cfg(feature = "schemas")]
    table
        .dispatcher
        .register_fallback(Key::Fake, crate::library::fake_call)
        .expect("it is free");
    #[cfg(feature = "autograd")]
    crate::autograd::register(table);
    #[cfg(feature = "nn")]
    crate::autograd::register_composites(table);
    #[cfg(feature = "nn")]
    crate::autograd::register_fused_layers(table);
    #[cfg(feature = "allocator")]
    crate::profiler::register(&table.dispatcher);
    #[cfg(feature = "tensor-cores")]
    crate::autocast::register(table);
    #[cfg(feature = "fusion")]
    crate::fusion::register(&table.dispatcher);
}
