//! A view after a write to its base.

use super::*;

#[test]
fn made_before_a_write_to_its_base_sees_the_write() {
    let programs: [(&str, Program); 3] = [
        ("y = -x; v = y[1]; y *= w; v", |t| {
            seen_after(&t[0].neg()?, |y| y.select(0, 1), &t[1])
        }),
        ("y = -x.t(); v = y.t()[:, 1:]; y *= 3; v", |t| {
            seen_after(
                &t[0].t()?.neg()?,
                |y| y.t()?.narrow(1, 1, 2),
                &zeros(&[])?.add(3)?,
            )
        }),
        ("y = ones; v = y.expand(2, 3); y *= w; v", |t| {
            seen_after(&zeros(&[3])?.add(1)?, |y| y.expand([2, 3]), &t[1])
        }),
    ];
    for (name, program) in programs {
        case!("{name}")
            .advice("Put the gradient at the view's region, and read it at the base's.")
            .ok(gradcheck(program, &x_and_w()));
    }
}

fn seen_after(
    base: &Tensor,
    view: fn(&Tensor) -> Result<Tensor>,
    factor: &Tensor,
) -> Result<Tensor> {
    let view = view(base)?;
    base.mul_(factor)?;
    Ok(view)
}
