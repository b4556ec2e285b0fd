//! A base after a write to its view.

use super::*;

fn written(base: Tensor, write: impl Fn(&Tensor) -> Result<Tensor>) -> Result<Tensor> {
    write(&base).map(|_| base)
}

#[test]
fn is_the_write_where_the_view_lies_and_its_old_self_elsewhere() {
    let programs: [(&str, Program, &str); 4] = [
        (
            "y = zeros; y[1] = w; y",
            |t| written(zeros(&[2, 3])?, |y| y.select(0, 1)?.copy_(&t[1])),
            "This base has no old node.",
        ),
        (
            "y = -x; y[1] = w; y",
            |t| written(t[0].neg()?, |y| y.select(0, 1)?.copy_(&t[1])),
            "The old base gets nothing where the view lies. Copy the view's part before erasing it.",
        ),
        (
            "y = -x; y[:, ::2] *= w[:2]; y",
            |t| {
                written(t[0].neg()?, |y| {
                    y.slice_with(1, 0, None, 2)?.mul_(t[1].narrow(0, 0, 2)?)
                })
            },
            "The old elements reach the result through `write`, and must not be counted twice.",
        ),
        (
            "y = -x.t(); y[:, 0] *= y[:, 1]; y",
            |t| written(t[0].t()?.neg()?, |y| y.select(1, 0)?.mul_(y.select(1, 1)?)),
            "The gradient arrives in the base's sizes, whatever its strides.",
        ),
    ];
    for (name, program, advice) in programs {
        case!("{name}")
            .advice(advice)
            .ok(gradcheck(program, &x_and_w()));
    }
}
