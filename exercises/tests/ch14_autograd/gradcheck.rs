//! Finite differences.

use super::*;

#[test]
fn takes_central_differences() {
    let f = |x: &[f64]| Ok(vec![x[0] * x[0] * x[1], 5.0 * x[1], x[0]]);
    let case = case!("f(x, y) = (x * x * y, 5 * y, x) at (3, 2), with a step of 0.5")
        .advice("Row i is for input i. Nudge it both ways, and put it back before the next.");
    let jacobian = case.ok(numerical_jacobian(&f, &[3.0, 2.0], 0.5));
    case.equal(vec![3, 3], jacobian.iter().map(Vec::len).collect());
    case.close(&[12.0, 0.0, 1.0, 9.0, 5.0, 0.0], &jacobian.concat(), 1e-12);
}
