//! The handwritten digits that are built into the examples. `README.md` says where they are from.

use minitorch::{DType, Result, Tensor};

const DIGITS: &[u8] = include_bytes!("digits.bin");
const PIXELS: usize = 64;
const TRAINING_IMAGES: usize = 1437;

/// Images and what they show.
pub struct Labelled {
    /// One for each label, with pixels from 0 to 1.
    pub images: Tensor,
    /// `[n]`, `int64`.
    pub labels: Tensor,
}

/// Returns the digits for training, and those held out for testing, as `[n, 64]`.
pub fn digits() -> Result<[Labelled; 2]> {
    let count = DIGITS.len() / (PIXELS + 1);
    let (pixels, labels) = DIGITS.split_at(count * PIXELS);
    let images = Tensor::from_slice(pixels, &[count, PIXELS])?.div(16)?;
    let labels = Tensor::from_slice(labels, &[count])?.to_dtype(DType::I64)?;
    let part = |start: usize, len: usize| -> Result<_> {
        Ok(Labelled {
            images: images.narrow(0, start, len)?,
            labels: labels.narrow(0, start, len)?,
        })
    };
    Ok([
        part(0, TRAINING_IMAGES)?,
        part(TRAINING_IMAGES, count - TRAINING_IMAGES)?,
    ])
}
