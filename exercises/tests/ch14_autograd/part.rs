//! The derivatives of `select` and `slice`.

use super::*;

#[test]
fn agree_with_finite_differences() {
    let programs: [(&str, Program); 4] = [
        ("x[1]", |t| t[0].select(0, 1)),
        ("x[:, -1]", |t| t[0].select(1, -1)),
        ("x[:, 1::2]", |t| {
            t[0].slice_options(1).start(1).step(2).call()
        }),
        ("x[1:1]", |t| t[0].narrow(0, 1, 0)),
    ];
    for (name, program) in programs {
        let case = case!("{name}, of sizes [3, 5]")
            .advice("Write the gradient through the view, and return the whole tensor.");
        check_derivative(case, program, &[random_leaf(1, &[3, 5])]);
    }
}

#[test]
fn make_new_zeros_for_each_pass() -> Result<()> {
    let x = random_leaf(2, &[2]);
    let first = x.select(0, 0)?;
    let case = case!("two backward passes through x[0], given 1 and then 10")
        .advice("Save no tensor, and make the zeros inside the formula.");
    case.ok(first.backward());
    case.ok(first.backward_with(Some(&number(10.0)), Graph::Free));
    case.equal(vec![11.0, 0.0], grad_of(&x));
    Ok(())
}
