//! `compile` and views from `conj`, which store other numbers than their elements.
#![cfg(feature = "fusion")]

use minitorch::dtype::Complex32;
use minitorch::{Result, Tensor, compile};

#[test]
fn a_compiled_function_tells_a_view_from_what_is_stored() -> Result<()> {
    let z = Tensor::from_slice(&[Complex32::new(1.0, 2.0), Complex32::new(-3.0, 0.5)], &[2])?;
    let compiled = compile(|inputs| Ok(vec![((&inputs[0] * 2)? + 1)?]));
    let run = |x: Tensor| compiled.call(&[&x])?[0].to_vec::<f32>();
    for _ in 0..2 {
        assert_eq!(run(z.imag()?)?, [5.0, 2.0]);
        assert_eq!(run(z.conj()?.imag()?)?, [-3.0, 0.0]);
    }
    Ok(())
}
