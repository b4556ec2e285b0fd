use minitorch::optim::clip_grad_norm_;

use super::*;

#[test]
fn scales_all_the_gradients_by_one_factor() -> Result<()> {
    for max_norm in [2.0, 13.0, 20.0] {
        let parameters = [
            with_grad(&[0.0; 2], &[3.0, -4.0])?,
            leaf(&[1.0], &[1])?,
            with_grad(&[0.0], &[12.0])?,
        ];
        let case = case!("the gradients [3, -4], None and [12], and a max_norm of {max_norm}");
        let norm = case.ok(clip_grad_norm_(&parameters, max_norm));
        let mistakes = [
            (
                vec![17.0],
                "Add up the squares of all the gradients, and take one root.",
            ),
            (vec![169.0], "That is the square of the norm."),
        ];
        case.clone()
            .advice(diagnose(&numbers(&norm), &mistakes))
            .close(&[13.0], &numbers(&norm), 1e-12);
        case.equal(&[0; 0][..], norm.sizes());

        let ratio = max_norm / (13.0 + 1e-6);
        let scaled = |factor: f64| vec![3.0 * factor, -4.0 * factor, 12.0 * factor];
        let got: Vec<_> = parameters.iter().flat_map(grad).collect();
        let mistakes = [
            (
                scaled(1.0),
                "The gradients have not changed. Write in place.",
            ),
            (scaled(ratio), "Clipping never makes a gradient larger."),
        ];
        case.advice(diagnose(&got, &mistakes))
            .close(&scaled(ratio.min(1.0)), &got, 1e-12);
    }
    Ok(())
}

#[test]
fn no_gradients_have_a_norm_of_0() -> Result<()> {
    let case = case!("a parameter with no gradient");
    let norm = case.ok(clip_grad_norm_(&[leaf(&[1.0], &[1])?], 1.0));
    case.equal(vec![0.0], numbers(&norm));
    Ok(())
}

#[test]
fn records_nothing() -> Result<()> {
    let parameter = with_grad(&[1.0], &[3.0])?;
    parameter.grad().unwrap().requires_grad_(true)?;
    let case = case!("a gradient that itself requires grad").advice("Work inside `no_grad`.");
    let norm = case.ok(clip_grad_norm_(&[parameter], 1.0));
    case.require(!norm.requires_grad(), "a norm with no history", &norm);
    Ok(())
}

#[test]
fn reads_no_number_out_of_a_tensor() -> Result<()> {
    let parameter =
        Tensor::empty_with([3], DType::F64, Device::Meta, None)?.requires_grad_(true)?;
    parameter.set_grad(&parameter.empty_like()?)?;
    case!("a gradient on Meta, which has no elements")
        .advice("Compute the factor as a tensor on the gradients' device, without `item`.")
        .ok(clip_grad_norm_(&[parameter], 1.0));
    Ok(())
}
