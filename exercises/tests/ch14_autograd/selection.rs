//! The derivatives of `where`, `masked_fill` and `clamp`.

use super::*;

fn mask() -> Result<Tensor> {
    Tensor::from_slice(&[true, false, true], &[3])
}

#[test]
fn agree_with_finite_differences() {
    let x = leaf(&[-2.0, -0.4, 0.3, 0.8, 1.5, 3.0], &[2, 3]);
    let inputs = [x, random_leaf(1, &[3])];
    check_derivative(case!("where"), |t| t[0].r#where(&mask()?, &t[1]), &inputs);
    let programs: [(&str, Program); 4] = [
        ("masked_fill", |t| t[0].masked_fill(&mask()?, 9)),
        ("clamp to [-1, 1]", |t| {
            t[0].clamp_options().min(-1).max(1).call()
        }),
        ("clamp with no upper bound", |t| {
            t[0].clamp_options().min(-1).call()
        }),
        ("clamp with no lower bound", |t| {
            t[0].clamp_options().max(1).call()
        }),
    ];
    for (name, program) in programs {
        check_derivative(case!("{name}"), program, &inputs[..1]);
    }
}

#[test]
fn keep_the_gradient_on_a_bound() -> Result<()> {
    let x = leaf(&[-1.0, 1.0], &[2]);
    let case =
        case!("[-1, 1] clamped to [-1, 1]").advice("An element on a bound counts as inside.");
    let y = x.clamp_options().min(-1).max(1).call()?;
    case.ok(y.backward_with(Some(&y.ones_like()?), Graph::Free));
    case.equal(vec![1.0, 1.0], grad_of(&x));
    Ok(())
}

#[test]
fn stop_an_infinite_gradient() -> Result<()> {
    let programs: [(&str, Program); 4] = [
        ("the x of where", |t| {
            t[0].r#where(&mask()?.logical_not()?, 0)
        }),
        ("the y of where", |t| number(0.0).r#where(&mask()?, &t[0])),
        ("masked_fill", |t| t[0].masked_fill(&mask()?, 0)),
        ("clamp", |t| t[0].clamp_options().min(-1).max(1).call()),
    ];
    let incoming = Tensor::from_slice(&[f64::INFINITY, 2.0, f64::INFINITY], &[3])?;
    for (name, program) in programs {
        let x = leaf(&[-5.0, 0.5, 5.0], &[3]);
        let case = case!("{name}, given [inf, 2, inf] where only the middle was chosen")
            .advice("Infinity times 0 is NaN. Select from the gradient, and do not multiply it.");
        case.ok(program(std::slice::from_ref(&x))?.backward_with(Some(&incoming), Graph::Free));
        case.close(&[0.0, 2.0, 0.0], &grad_of(&x), 0.0);
    }
    Ok(())
}

#[test]
fn clamp_passes_no_gradient_to_a_nan() -> Result<()> {
    let x = leaf(&[f64::NAN, 0.5], &[2]);
    let incoming = Tensor::from_slice(&[3.0, 7.0], &[2])?;
    let case = case!("[NaN, 0.5] clamped to [-1, 1], given [3, 7]")
        .advice("Every comparison with NaN is false. Ask which elements are inside the bounds.");
    let y = x.clamp_options().min(-1).max(1).call()?;
    case.ok(y.backward_with(Some(&incoming), Graph::Free));
    case.equal(vec![0.0, 7.0], grad_of(&x));
    Ok(())
}
