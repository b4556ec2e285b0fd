//! What operators do differently while a CUDA graph is captured: the host can neither see a
//! tensor's values nor send it new ones.

use minitorch_kernels::RangeCheck;

use crate::storage::Data;
use crate::{DType, Device, Result, Tensor, bail};

/// Returns whether work on `x` is being captured instead of run.
pub(crate) fn is_captured(x: &Tensor) -> bool {
    let ask = |data: &Data| Ok(matches!(data, Data::Device(memory) if memory.is_captured()));
    x.device() != Device::Cpu && x.storage().inspect(ask).unwrap_or(false)
}

/// Makes each replay apply `check` to the whole numbers in `x`, which [is captured](is_captured).
pub(super) fn check_on_replay(x: &Tensor, check: RangeCheck) -> Result<()> {
    let x = x.to_dtype(DType::I64)?.contiguous()?;
    x.storage().inspect(|data| match data {
        Data::Device(memory) => memory.check_on_replay(x.layout().offset(), x.numel(), check),
        _ => bail!(Runtime, "a graph cannot check a tensor on {}.", x.device()),
    })
}
