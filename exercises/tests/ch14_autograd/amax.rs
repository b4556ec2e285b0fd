//! The derivatives of `amax` and `amin`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let programs: [(&str, Program); 5] = [
        ("amax over [0]", |t| t[0].amax([0])),
        ("amax over [-1]", |t| t[0].amax([-1])),
        ("amin over [1], with keepdim", |t| {
            t[0].amin_options([1]).keepdim(true).call()
        }),
        ("amax over [0, 2]", |t| t[0].amax([0, 2])),
        ("amax over all dimensions", |t| t[0].amax([0, 1, 2])),
    ];
    for (name, program) in programs {
        let case = case!("{name}, of sizes [2, 3, 3]")
            .advice("Both the result and its gradient need their reduced dimensions back.");
        check_derivative(case, program, &[random_leaf(1, &[2, 3, 3])]);
    }
}

#[test]
fn share_the_gradient_in_a_tie() -> Result<()> {
    let x = leaf(&[4.0, 1.0, 4.0, 2.0, 2.0, 2.0], &[2, 3]);
    let incoming = Tensor::from_slice(&[10.0, 21.0], &[2])?;
    let case = case!("the largest of each row of [[4, 1, 4], [2, 2, 2]], given [10, 21]")
        .advice("Divide by the number of ties, counted over the same dimensions.");
    case.ok(x.amax([1])?.backward_with(Some(&incoming), Graph::Free));
    case.close(&[5.0, 0.0, 5.0, 7.0, 7.0, 7.0], &grad_of(&x), 1e-12);
    Ok(())
}
