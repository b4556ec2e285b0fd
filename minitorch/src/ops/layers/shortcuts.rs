//! Where a later chapter puts kernels that do a whole layer's or optimiser's work.

use std::sync::OnceLock;

use crate::storage::is_fake_mode;
use crate::{DType, Device, Result, Tensor};

/// Each takes arguments that have been checked, and records its own derivative.
pub(crate) struct Shortcuts {
    /// Of `[n, c]` scores and `[n]` classes, with no weights and no smoothing.
    pub mean_cross_entropy: IfWritten<MeanCrossEntropy>,
    /// Over the last dimension.
    pub layer_norm: IfWritten<LayerNorm>,
    pub causal_softmax: IfWritten<fn(scores: &Tensor) -> Result<Tensor>>,
    /// Updates a contiguous parameter that shares its storage with none of the others. Returns the
    /// new averages.
    pub adam: IfWritten<Adam>,
}

/// Each kernel is an optional exercise, and gives `None` until it is solved.
type IfWritten<F> = fn() -> Option<F>;
type MeanCrossEntropy = fn(scores: &Tensor, classes: &Tensor, ignored: i64) -> Result<Tensor>;
type LayerNorm = fn(input_weight_bias: [&Tensor; 3], eps: f64) -> Result<Tensor>;
type Adam = fn(parameter_grad_mean_square: [&Tensor; 4], AdamSettings) -> Result<[Tensor; 2]>;

#[cfg_attr(
    not(feature = "fusion"),
    expect(dead_code, reason = "chapter 26 reads it")
)]
pub(crate) struct AdamSettings {
    pub betas: [f64; 2],
    pub eps: f64,
    pub lr: f64,
    pub step: f64,
}

pub(crate) static SHORTCUTS: OnceLock<Shortcuts> = OnceLock::new();

/// Returns the chosen shortcut, if it has been written and all of `floats` are `float32` on one GPU.
pub(crate) fn shortcut_for<F>(
    floats: &[&Tensor],
    choose: fn(&Shortcuts) -> IfWritten<F>,
) -> Option<F> {
    let device = floats.first()?.device();
    let suits = |x: &&Tensor| {
        (x.device(), x.dtype()) == (device, DType::F32)
            && x.has_data()
            && (1..i32::MAX as usize).contains(&x.numel())
    };
    let is_real = matches!(device, Device::Cuda(_)) && !is_fake_mode();
    choose(
        SHORTCUTS
            .get()
            .filter(|_| is_real && floats.iter().all(suits))?,
    )()
}
