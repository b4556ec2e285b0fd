//! A view from `conj` stores other numbers than its elements. Whatever reads memory must know that.

use minitorch::dtype::Complex32;

use minitorch::{Result, Tensor, compile};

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

#[test]
fn a_compiled_function_tells_a_view_from_what_is_stored() -> Result<()> {
    let z = Tensor::from_slice(&complex(&[(1.0, 2.0), (-3.0, 0.5)]), &[2])?;
    let compiled = compile(|inputs| Ok(vec![((&inputs[0] * 2)? + 1)?]));
    let run = |x: Tensor| compiled.call(&[&x])?[0].to_vec::<f32>();
    for _ in 0..2 {
        assert_eq!(run(z.imag()?)?, [5.0, 2.0]);
        assert_eq!(run(z.conj()?.imag()?)?, [-3.0, 0.0]);
    }
    Ok(())
}
