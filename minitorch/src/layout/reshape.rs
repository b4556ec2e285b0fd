//! Giving the same elements other sizes.

use super::{Dims, Layout};
use crate::{Error, ErrorKind, Result, ensure};

/// Returns `sizes` with its -1, if it has one, replaced so that they hold `numel` elements.
///
/// If no value would do, or there is no -1 and the product is not `numel`, the error is
/// `cannot_hold(sizes, numel)`. If every value would do, it is `ambiguous(sizes)`. The product of
/// the sizes may be too large for a `usize`. By the time that your code runs, there is at most
/// one -1, and no other size is negative.
pub fn infer_sizes(sizes: &[i64], numel: usize) -> Result<Dims> {
    let unknowns = sizes.iter().filter(|&&size| size == -1).count();
    ensure!(
        unknowns <= 1 && sizes.iter().all(|&size| size >= -1),
        Runtime,
        "{sizes:?} are not valid sizes.\nExpected no negative size, except at most one -1."
    );
    // exercise: views/infer
    let mut known: usize = 1;
    for &size in sizes {
        if size != -1 {
            known = known.saturating_mul(size as usize);
        }
    }
    let inferred = match unknowns {
        0 if known == numel => 1,
        1 if known == 0 && numel == 0 => return Err(ambiguous(sizes)),
        1 if numel.is_multiple_of(known) => numel / known,
        _ => return Err(cannot_hold(sizes, numel)),
    };
    let resolve = |&size| usize::try_from(size).unwrap_or(inferred);
    Ok(sizes.iter().map(resolve).collect())
    // end exercise
}

fn cannot_hold(sizes: &[i64], numel: usize) -> Error {
    let message = format!(
        "sizes {sizes:?} cannot hold {numel} elements.\nExpected their product to be {numel}."
    );
    Error::new(ErrorKind::Runtime, message)
}

fn ambiguous(sizes: &[i64]) -> Error {
    let message = format!("the -1 in {sizes:?} could be any size.\nGive it a value.");
    Error::new(ErrorKind::Runtime, message)
}

impl Layout {
    /// Returns a layout of `sizes` (one may be -1) with the same elements in the same row-major
    /// order, or `None` if no strides can do that and it takes a copy.
    pub fn view(&self, sizes: &[i64]) -> Result<Option<Layout>> {
        let sizes = infer_sizes(sizes, self.numel())?;
        let strides = match self.numel() {
            0 if sizes == self.sizes => Some(self.strides.clone()),
            0 => Some(Layout::contiguous(&sizes)?.strides),
            _ if self.dim() == 0 => Some(Dims::from_elem(1, sizes.len())),
            _ => self.view_strides(&sizes),
        };
        match strides {
            Some(strides) => Ok(Some(Layout::new(&sizes, &strides, self.offset)?)),
            None => Ok(None),
        }
    }

    /// Returns the strides under which `sizes` walks the same positions in the same order as
    /// `self`, or `None` if there are none.
    ///
    /// `self` has at least one dimension and one element, and `sizes` holds as many elements.
    /// A dimension of size 1 may have any stride, in `self` and in the answer.
    fn view_strides(&self, sizes: &[usize]) -> Option<Dims> {
        // exercise: views/view
        let mut strides = Dims::from_elem(0, sizes.len());
        let mut unplaced = sizes.len();
        // A run is a group of neighbouring dimensions that step through storage as one would.
        let mut run_stride = self.strides[self.dim() - 1];
        let mut run_len = 1;
        for dim in (0..self.dim()).rev() {
            run_len *= self.sizes[dim];
            let past_run = run_stride.saturating_mul(run_len);
            if dim > 0 && (self.sizes[dim - 1] == 1 || self.strides[dim - 1] == past_run) {
                continue;
            }
            let mut covered = 1;
            while unplaced > 0 && (covered < run_len || sizes[unplaced - 1] == 1) {
                unplaced -= 1;
                strides[unplaced] = run_stride.saturating_mul(covered);
                covered *= sizes[unplaced];
            }
            if covered != run_len {
                return None;
            }
            run_stride = self.strides[dim.saturating_sub(1)];
            run_len = 1;
        }
        Some(strides)
        // end exercise
    }
}
