//! Calling a tensor's hooks.

use super::*;

#[test]
fn each_sees_what_the_one_before_it_left() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    let y = x.mul(2)?;
    let seen = Arc::new(Mutex::new(Vec::new()));
    for factor in [Some(10), None, Some(-1)] {
        let log = seen.clone();
        y.register_hook(move |gradient| {
            log.lock().unwrap().push(gradient.item::<f64>()?);
            factor.map(|factor| gradient.mul(factor)).transpose()
        })?;
    }
    let case = case!("hooks on y = 2 * x that multiply by 10, only look, and negate, in 5 * y")
        .advice("Go on after a hook that returns `None`, and after one that returns a tensor.");
    case.ok(y.mul(5)?.backward());
    case.equal(vec![5.0, 50.0, 50.0], seen.lock().unwrap().clone());
    case.equal(vec![-100.0], grad_of(&x));
    Ok(())
}

#[test]
fn a_replacement_is_checked_and_an_error_is_passed_on() -> Result<()> {
    let x = leaf(&[3.0], &[]);
    x.register_hook(|_| zeros(&[2]).map(Some))?;
    case!("a hook that returns other sizes").refused(x.backward(), &["a hook returned"]);
    let x = leaf(&[3.0], &[]);
    x.register_hook(|gradient| gradient.view([7]).map(Some))?;
    case!("a hook that fails").refused(x.backward(), &["sizes [7]"]);
    Ok(())
}
