//! Interpolation along one dimension: which elements make up the value at a place between them.
//!
//! A *position* is a floating-point number. Element `i` lies at position `i`.

use crate::{Result, Tensor};

/// One of the elements that a value is made of. Both tensors have the sizes of the positions.
pub(super) struct Tap {
    /// A whole number, which may lie past either end.
    pub position: Tensor,
    pub weight: Tensor,
}

/// Returns the two taps of linear interpolation.
pub(super) fn linear_taps(positions: &Tensor) -> Result<Vec<Tap>> {
    let before = positions.detach()?.floor()?;
    let fraction = (positions - &before)?;
    let after = Tap {
        position: (&before + 1.0)?,
        weight: fraction.clone(),
    };
    let before = Tap {
        position: before,
        weight: (1.0 - fraction)?,
    };
    Ok(vec![before, after])
}

/// Returns the four taps of cubic interpolation, with the curve that OpenCV uses too.
pub(super) fn cubic_taps(positions: &Tensor) -> Result<Vec<Tap>> {
    let before = positions.detach()?.floor()?;
    let fraction = (positions - &before)?;
    let mut taps = Vec::new();
    for offset in [-1.0, 0.0, 1.0, 2.0] {
        taps.push(Tap {
            position: (&before + offset)?,
            weight: cubic(&(&fraction - offset)?.abs()?, -0.75)?,
        });
    }
    Ok(taps)
}

/// Returns the weight of an element at each `distance`: Keys's curve of cubic pieces.
///
/// It is 1 at distance 0, and 0 at distance 1, where its derivative is `slope`. It ends at 2.
pub(super) fn cubic(distance: &Tensor, slope: f64) -> Result<Tensor> {
    let from_one = (distance - 1.0)?;
    let from_two = (distance - 2.0)?;
    let quadratic = ((distance.square()? * (slope + 2.0) - distance)? - 1.0)?;
    let near = (&from_one * quadratic)?;
    let far = ((from_one * from_two.square())? * slope)?;
    far.r#where(&distance.ge(1)?, near)?
        .masked_fill(&distance.ge(2)?, 0)
}
