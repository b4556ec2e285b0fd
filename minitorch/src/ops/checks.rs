//! Checks that several operators, and all devices, share.
//!
//! A message has two lines. The first says what is wrong and shows the values at fault. The second
//! says what was expected, or what to do. The dispatcher puts the operator's name in front.

use crate::layout::{Dims, wrap_dim};
use crate::{Result, Tensor, bail};

/// Checks that the rows of `a` are as long as the columns of `b`. Neither is 0-d.
///
/// That is the last size of `a`, against the last but one of `b`, or its only one. If they differ,
/// it is a `Runtime` error that shows all the sizes of both.
pub fn inner_sizes(a: &Tensor, b: &Tensor) -> Result<()> {
    let left = a.size(-1)?;
    let right = b.sizes()[b.dim().saturating_sub(2)];
    // exercise: errors/message
    if left != right {
        bail!(
            Runtime,
            "cannot multiply {:?} by {:?}: the inner sizes {left} and {right} differ.\n\
             Expected [n, k] by [k, m]. If the second operand is stored as [m, k], pass `b.t()`.",
            a.sizes(),
            b.sizes()
        );
    }
    // end exercise
    Ok(())
}

/// Checks the sizes of `matmul`'s operands, before it reshapes them for `mm` or `bmm`.
///
/// Neither may be 0-d, their [`inner_sizes`] must agree, and their batches must
/// [broadcast](crate::layout::broadcast_sizes). A batch is all but the last two sizes, so a vector
/// or a matrix has an empty one. Each failure is a `Runtime` error that shows all the sizes of both.
pub fn matmul_operands(a: &Tensor, b: &Tensor) -> Result<()> {
    // exercise: errors/early
    let left = a.sizes();
    let right = b.sizes();
    if left.is_empty() || right.is_empty() {
        bail!(
            Runtime,
            "cannot multiply {left:?} by {right:?}: a 0-d tensor is no matrix.\nUse `mul` to scale."
        );
    }
    inner_sizes(a, b)?;
    let batches = [left, right].map(|sizes| &sizes[..sizes.len().saturating_sub(2)]);
    if crate::layout::broadcast_sizes(batches[0], batches[1]).is_err() {
        bail!(
            Runtime,
            "cannot multiply {left:?} by {right:?}: the batches {batches:?} do not broadcast.\n\
             Expected each pair of sizes before the last two to be equal, or to have a 1."
        );
    }
    Ok(())
    // end exercise
}

/// Checks that two operands of a matrix product have one device, and then one dtype.
///
/// Unlike `add`, a product never promotes, and makes no exception for a 0-d tensor on the CPU. Each
/// failure is a `Runtime` error that shows both devices, or both dtypes.
pub fn alike(a: &Tensor, b: &Tensor) -> Result<()> {
    // exercise: errors/alike
    if a.device() != b.device() {
        return Err(crate::iterator::types::mixed_devices(
            a.device(),
            b.device(),
        ));
    }
    if a.dtype() != b.dtype() {
        bail!(
            Runtime,
            "got both {} and {} operands.\n\
             A matrix product does not promote; convert one with `to_dtype`.",
            a.dtype(),
            b.dtype()
        );
    }
    Ok(())
    // end exercise
}

/// Returns `dims` as numbers below `rank`, in the order given.
///
/// One that is out of range is the error of [`wrap_dim`]. A dimension that is named twice, however
/// it is spelled, is a `Runtime` error that shows `dims` as the caller wrote them.
pub fn distinct_dims(dims: &[i64], rank: usize) -> Result<Dims> {
    // exercise: errors/dims
    let mut wrapped = Dims::new();
    for &dim in dims {
        let dim = wrap_dim(dim, rank)?;
        if wrapped.contains(&dim) {
            bail!(
                Runtime,
                "{dims:?} names dimension {dim} twice.\n\
                 Expected each at most once; a negative one counts from the end."
            );
        }
        wrapped.push(dim);
    }
    Ok(wrapped)
    // end exercise
}

/// Checks the range from which `uniform_` draws.
///
/// Both bounds must be finite, and so must the distance between them. `low` may equal `high`, but
/// not exceed it. Anything else is a `Runtime` error that shows both bounds.
pub fn uniform_bounds(low: f64, high: f64) -> Result<()> {
    // exercise: errors/numbers
    crate::ensure!(
        low <= high && (high - low).is_finite(),
        Runtime,
        "cannot draw from {low:?} up to {high:?}.\n\
         Expected the lower bound first, and a finite distance between the two."
    );
    Ok(())
    // end exercise
}

/// Checks the sizes of the tensors that `cat` is to join, and refuses just what PyTorch does.
///
/// - No tensors at all is a `Value` error.
/// - A 0-d tensor is a `Runtime` error that shows its place in the list.
/// - A tensor of sizes `[0]` is passed over. If there are no others, any `dim` will do.
/// - The first of the others is the model. A `dim` that it lacks is the error of [`wrap_dim`].
/// - The rest must have the model's sizes, except along `dim`. One that does not is a `Runtime`
///   error that shows its place, its sizes and the model's.
pub fn joinable(tensors: &[Tensor], dim: i64) -> Result<()> {
    // exercise: errors/compatible
    if tensors.is_empty() {
        bail!(Value, "there are no tensors to join.\nPass at least one.");
    }
    if let Some(place) = tensors.iter().position(|x| x.dim() == 0) {
        bail!(
            Runtime,
            "tensor {place} has no dimension to join along.\nUse `stack`, which adds one."
        );
    }
    let mut parts = tensors
        .iter()
        .map(Tensor::sizes)
        .enumerate()
        .filter(|(_, sizes)| *sizes != [0]);
    let Some((_, model)) = parts.next() else {
        return Ok(());
    };
    let dim = wrap_dim(dim, model.len())?;
    for (place, sizes) in parts {
        let agrees = |other: usize| other == dim || sizes[other] == model[other];
        if sizes.len() != model.len() || !(0..model.len()).all(agrees) {
            bail!(
                Runtime,
                "cannot join sizes {model:?} and, as tensor {place}, {sizes:?}.\n\
                 Expected them to differ in dimension {dim} alone."
            );
        }
    }
    Ok(())
    // end exercise
}
