//! Tensors whose values do not exist yet, because an [observer] writes their work down.

use minitorch_kernels::RangeCheck;

use super::Tensor;
use crate::observer;
use crate::storage::Data;
use crate::{DType, Result, bail, ensure};

impl Tensor {
    /// Returns whether this thread's work on the tensor is written down, to run later. The host can
    /// then neither read the elements nor send it new ones.
    pub fn is_deferred(&self) -> bool {
        let ask = |data: &Data| Ok(data.for_observers().and_then(observer::deferring).is_some());
        observer::is_observed() && self.storage().inspect(ask).unwrap_or(false)
    }

    /// Has `check` applied to the elements whenever the [deferred](Self::is_deferred) work runs.
    ///
    /// The tensor must be contiguous, and hold `int64`.
    pub fn check_later(&self, check: RangeCheck) -> Result<()> {
        ensure!(
            self.dtype() == DType::I64 && self.is_contiguous(),
            Runtime,
            "check_later: the tensor holds {} and has strides {:?}.\n\
             Expected a contiguous tensor of int64.",
            self.dtype(),
            self.strides()
        );
        self.storage().inspect(|data| {
            if let Some(memory) = data.for_observers()
                && let Some(observer) = observer::deferring(memory)
            {
                return observer.check_later(memory, self.layout().offset(), self.numel(), check);
            }
            bail!(
                Runtime,
                "check_later: the work on this tensor is not deferred.\n\
                 Read the elements, and check them."
            )
        })
    }
}
