//! Cutting a batch out of a text.

use minitorch::{Result, Tensor};

/// Returns `count` passages of `text`, each of `len` consecutive bytes, as `int64` tokens
/// `[count, len]`. The text has at least `len` bytes.
///
/// Each passage starts at its own random place, and every place where it fits is equally likely.
/// The places depend on `seed` alone, so that a resumed run gets the same batches:
/// `fastrand::Rng::with_seed(seed)` makes a generator, whose method `usize(range)` draws a number.
pub fn passages(text: &[u8], count: usize, len: usize, seed: u64) -> Result<Tensor> {
    // exercise: gpt/passages
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut tokens = Vec::with_capacity(count * len);
    for _ in 0..count {
        let start = rng.usize(..=text.len() - len);
        let passage = &text[start..start + len];
        tokens.extend(passage.iter().map(|&byte| i64::from(byte)));
    }
    Tensor::from_slice(&tokens, &[count, len])
    // end exercise
}
