//! Linking a view to its base.

use super::*;

/// Takes a view, and then a view of that. Each flag says whether grad mode is on for that step.
fn view_of_view(x: &Tensor, modes: [bool; 2]) -> Result<Tensor> {
    let in_mode = |is_on: bool, view: &dyn Fn() -> Result<Tensor>| {
        if is_on { view() } else { no_grad(view) }
    };
    let first = in_mode(modes[0], &|| x.t())?;
    in_mode(modes[1], &|| first.select(0, 1))
}

#[test]
fn a_view_of_a_view_has_the_first_tensor_as_its_base() -> Result<()> {
    let x = zeros(&[2, 3])?;
    let has_base_x = |view: Tensor| view.base().is_some_and(|base| base.is(&x));
    case!("whether the base of x.t() is x").equal(true, has_base_x(x.t()?));
    for modes in [[true, true], [true, false], [false, true], [false, false]] {
        case!("whether the base of x.t()[1] is x, with the grad modes {modes:?}")
            .advice("If the parent is a view, take its base, and not the parent itself.")
            .equal(true, has_base_x(view_of_view(&x, modes)?));
    }
    Ok(())
}

#[test]
fn only_a_view_made_wholly_outside_no_grad_follows_its_base() -> Result<()> {
    for modes in [[true, true], [true, false], [false, true], [false, false]] {
        let view = view_of_view(&zeros(&[2, 3])?, modes)?;
        case!("whether x.t()[1] keeps x alive, with the grad modes {modes:?}")
            .advice("A view is unrecorded if grad mode is off, or if its parent is unrecorded.")
            .equal(modes == [true, true], view.base().is_some());
    }
    Ok(())
}

#[test]
fn a_piece_of_an_unrecorded_view_is_marked() -> Result<()> {
    let [x, _] = x_and_w();
    let case = case!("requires_grad_ on x.t()[1], where x.t() was taken inside no_grad")
        .advice("`is_piece` says whether grad mode is on for the second view.");
    case.refused(
        view_of_view(&x, [false, true])?.requires_grad_(true),
        &["detach"],
    );
    case.ok(view_of_view(&x, [false, false])?.requires_grad_(true));
    Ok(())
}

#[test]
fn a_view_inherits_an_obstacle() -> Result<()> {
    let [_, w] = x_and_w();
    let base = zeros(&[2, 3])?;
    let replaced = base.t()?.with_data(&zeros(&[2, 3])?)?;
    case!("a write to a row of a view whose data was replaced")
        .advice("Pass the parent's obstacle on.")
        .refused(
            replaced.select(0, 0)?.add_(&w),
            &["a view whose `data` was replaced"],
        );
    Ok(())
}
