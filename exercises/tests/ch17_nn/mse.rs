use super::*;

#[test]
fn squares_each_difference() -> Result<()> {
    let (x, target) = (
        leaf(&[1.0, -2.0, 0.5], &[3])?,
        leaf(&[0.0, 1.0, 0.5], &[3])?,
    );
    let case = case!("[1, -2, 0.5] against [0, 1, 0.5]");
    case.close(
        &[1.0, 9.0, 0.0],
        &numbers(&case.ok(x.mse_loss_with(&target, "none"))),
        1e-12,
    );
    case.ok(x.mse_loss(&target)?.backward());
    case.close(&[2.0 / 3.0, -2.0, 0.0], &grad(&x), 1e-12);
    case!("the gradient of the target [0, 1, 0.5], against [1, -2, 0.5]").close(
        &[-2.0 / 3.0, 2.0, 0.0],
        &grad(&target),
        1e-12,
    );
    Ok(())
}
