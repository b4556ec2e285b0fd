//! The derivatives of `unbind` and `split`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let programs: [(&str, Program); 3] = [
        ("a * b * c, from x.unbind()", |t| {
            let rows = t[0].unbind()?;
            &rows[0] * &rows[1] * &rows[2]
        }),
        ("the middle row of x.unbind()", |t| {
            Ok(t[0].unbind()?.remove(1))
        }),
        ("the last, shorter piece of x.split(2, 1)", |t| {
            Ok(t[0].split_with(2, 1)?.remove(2))
        }),
    ];
    for (name, program) in programs {
        let case = case!("{name}, of sizes [3, 5]")
            .advice("Each unused piece needs zeros of its own sizes, in its own place.");
        check_derivative(case, program, &[random_leaf(1, &[3, 5])]);
    }
}
