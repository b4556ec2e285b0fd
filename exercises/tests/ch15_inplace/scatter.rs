//! The derivatives of `scatter_`, `scatter_add_` and `index_put_`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let overwrites = "What was overwritten gets no gradient.";
    let adds = "What was added to keeps its gradient.";
    let programs: [(&str, Program, &str); 4] = [
        (
            "(-x).scatter_(1, [[4, 0], [2, 3]], v)",
            |t| {
                t[0].neg()?
                    .scatter_(1, &indices(&[4, 0, 2, 3], &[2, 2]), &t[1])
            },
            overwrites,
        ),
        (
            "(-x).scatter_add_(1, [[4, 0], [2, 2]], v)",
            |t| {
                t[0].neg()?
                    .scatter_add_(1, &indices(&[4, 0, 2, 2], &[2, 2]), &t[1])
            },
            adds,
        ),
        (
            "(-x)[rows, [1, 4]] = v",
            |t| t[0].neg()?.index_put_(&places(), &t[1]),
            overwrites,
        ),
        (
            "(-x)[rows, [1, 4]] += v",
            |t| {
                t[0].neg()?
                    .index_put_options_(&places(), &t[1])
                    .accumulate(true)
                    .call()
            },
            adds,
        ),
    ];
    for (name, program, advice) in programs {
        let case = case!("{name}, where x is [3, 5] and v is [2, 2]").advice(advice);
        check_derivative(
            case,
            program,
            &[random_leaf(1, &[3, 5]), random_leaf(2, &[2, 2])],
        );
    }
}

/// Columns 1 and 4 of rows 2 and 0.
fn places() -> [Tensor; 2] {
    [indices(&[2, 0], &[2, 1]), indices(&[1, 4], &[2])]
}
