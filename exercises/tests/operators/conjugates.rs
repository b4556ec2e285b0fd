//! A view from `conj` stores other numbers than its elements. Whatever reads memory must know that.

use minitorch::dtype::Complex32;
use minitorch::{Result, Tensor};

fn complex(parts: &[(f32, f32)]) -> Vec<Complex32> {
    parts
        .iter()
        .map(|&(re, im)| Complex32::new(re, im))
        .collect()
}

#[test]
fn a_write_to_either_shows_in_the_other() -> Result<()> {
    let z = Tensor::from_slice(&complex(&[(1.0, 2.0), (-3.0, 0.5)]), &[2])?;
    let conjugate = z.conj()?;
    z.mul_(2)?;
    assert_eq!(
        conjugate.to_vec::<Complex32>()?,
        complex(&[(2.0, -4.0), (-6.0, -1.0)])
    );
    conjugate.imag()?.add_(1)?;
    assert_eq!(
        z.to_vec::<Complex32>()?,
        complex(&[(2.0, 3.0), (-6.0, 0.0)])
    );
    Ok(())
}
