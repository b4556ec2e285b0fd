//! The guard of the grad mode.

use super::*;

#[test]
fn comes_back_as_it_was() {
    for (outer, inner) in [(true, false), (false, false), (false, true), (true, true)] {
        let _outer = GradModeGuard::new(outer);
        check_restores(
            |how| {
                case!("the mode after a guard for {inner} inside one for {outer}, whose work {how}")
            },
            is_grad_enabled,
            |ending| {
                let _inner = GradModeGuard::new(inner);
                case!("the mode under a guard for {inner}").equal(inner, is_grad_enabled());
                ending()
            },
        );
    }
}

#[test]
fn a_helper_s_no_grad_does_not_end_the_caller_s() -> Result<()> {
    let weight = Tensor::ones([2])?.requires_grad_(true)?;
    let update = no_grad(|| no_grad(|| weight.sum()).and_then(|_| weight.mul_(0.5)));
    case!("an update inside no_grad, after a nested no_grad").ok(update);
    Ok(())
}
