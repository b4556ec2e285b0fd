//! The derivatives of six functions of one operand.

use super::*;

type Unary = fn(&Tensor) -> Result<Tensor>;

/// Each function, and whether it saves its result.
const FUNCTIONS: [(&str, Unary, bool); 6] = [
    ("log", Tensor::log, false),
    ("sqrt", Tensor::sqrt, true),
    ("rsqrt", Tensor::rsqrt, true),
    ("reciprocal", Tensor::reciprocal, true),
    ("sin", Tensor::sin, false),
    ("cos", Tensor::cos, false),
];

#[test]
fn agree_with_finite_differences() {
    for (name, f, _) in FUNCTIONS {
        let x = leaf(&[0.3, 1.7, 4.1], &[3]);
        check_derivative(case!("{name} at [0.3, 1.7, 4.1]"), |t| f(&t[0]), &[x]);
    }
}

#[test]
fn save_either_the_operand_or_the_result() -> Result<()> {
    for (name, f, saves_result) in FUNCTIONS {
        let x = leaf(&[0.3, 1.7], &[2]);
        let y = f(&x)?;
        let (what, unneeded) = if saves_result {
            ("operand", &x)
        } else {
            ("result", &y)
        };
        let case = case!("{name}, whose {what} is overwritten before the backward pass");
        check_not_saved(case, &y, unneeded);
    }
    Ok(())
}
