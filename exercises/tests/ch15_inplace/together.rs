//! The finished chapter.

use super::*;

#[test]
fn writes_views_and_functions_have_second_derivatives() {
    let programs: [(&str, Program); 3] = [
        ("y = exp(x); z = -y; z[0] *= w; z * z", |t| {
            let z = t[0].exp()?.neg()?;
            z.select(0, 0)?.mul_(&t[1])?;
            z.mul(&z)
        }),
        ("a custom product", |t| {
            apply(Product { gradients: 2 }, &[&t[0].exp()?, &t[1]])
        }),
        ("softmax(x) @ w", |t| t[0].softmax(1)?.matmul(&t[1])),
    ];
    for (name, program) in programs {
        case!("{name}").ok(gradgradcheck(program, &x_and_w()));
    }
}

#[test]
fn hooks_see_and_change_a_whole_gradient() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let seen = Arc::new(Mutex::new(Vec::new()));
    let y = x.mul(2)?;
    let log = seen.clone();
    y.retain_grad()?;
    y.register_hook(|gradient| gradient.mul(100).map(Some))?
        .remove();
    y.register_hook(move |gradient| {
        log.lock().unwrap().push(gradient.item::<f64>()?);
        gradient.neg().map(Some)
    })?;
    y.mul(&y)?.backward()?;
    let case = case!("y = 2 * x at x = 3, with a hook that negates, in y * y");
    case.equal(vec![12.0], seen.lock().unwrap().clone());
    case.equal((vec![-12.0], vec![-24.0]), (grad_of(&y), grad_of(&x)));
    Ok(())
}

#[test]
fn grad_runs_only_what_it_needs_and_fills_in_no_leaf() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let unused = leaf(&[1.0], &[]);
    let y = x.mul(&x)?;
    let found = grad(&[(&y.mul(5)?, None)], &[&y, &unused], Graph::Free)?;
    let found: Vec<_> = found
        .iter()
        .map(|g| g.as_ref().map(|g| g.item::<f64>().unwrap()))
        .collect();
    let case = case!("the gradients of y and of a stranger in 5 * y, where y = x * x");
    case.equal((vec![Some(5.0), None], vec![]), (found, grad_of(&x)));
    case.ok(y.backward());
    Ok(())
}
