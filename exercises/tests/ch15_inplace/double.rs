//! Saved tensors in a backward pass that is recorded.

use super::*;

#[test]
fn differentiates_through_saved_operands_and_results() -> Result<()> {
    let programs: [(&str, Program, f64, &str); 3] = [
        (
            "x * x",
            |t| t[0].mul(&t[0]),
            2.0,
            "`mul` saves its operands.",
        ),
        (
            "3 * x * x",
            |t| t[0].mul(3)?.mul(&t[0]),
            6.0,
            "The saved 3 is a constant.",
        ),
        (
            "exp(x)",
            |t| t[0].exp(),
            0.5_f64.exp(),
            "`exp` saves its result, whose node is `owner`.",
        ),
    ];
    for (name, program, expected, advice) in programs {
        let x = leaf(&[0.5], &[]);
        let case = case!("the second derivative of {name} at 0.5").advice(advice);
        let y = program(std::slice::from_ref(&x))?;
        let first = case.ok(grad(&[(&y, None)], &[&x], Graph::Create)).remove(0);
        case.ok(case.ok(first.ok_or("no gradient")).backward());
        case.close(&[expected], &grad_of(&x), 1e-12);
    }
    Ok(())
}
