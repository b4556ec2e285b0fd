use super::*;

#[test]
fn agrees_with_pytorch() -> Result<()> {
    let pytorch = recorded!("ch17").at("cross_entropy");
    let scores = leaf(&pytorch.at("scores").numbers(), &[4, 3])?;
    let classes =
        Tensor::from_slice(&pytorch.at("classes").numbers(), &[4])?.to_dtype(DType::I64)?;
    let case = case!(
        "scores {:?} in rows of 3, and classes [1, 0, ignored, 2]",
        numbers(&scores)
    )
    .advice("Use operators alone: autograd cannot follow numbers through a `Vec`.");
    let sized = case
        .clone()
        .advice("Return one loss for each row, as [n] and not [n, 1].");
    let each = sized.ok(scores.cross_entropy_with(&classes, None, "none", -100, 0.0));
    sized.equal(&[4][..], each.sizes());
    case.close(&pytorch.at("none").numbers(), &numbers(&each), 1e-6);
    let mean = case.ok(scores.cross_entropy(&classes));
    case.close(&pytorch.at("mean").numbers(), &numbers(&mean), 1e-6);
    case.ok(mean.backward());
    case.close(&pytorch.at("grad").numbers(), &grad(&scores), 1e-6);
    Ok(())
}

#[test]
fn stays_finite_for_extreme_scores() -> Result<()> {
    for (scores, expected, advice) in [
        (
            [0.0, 1000.0],
            1000.0,
            "`softmax` rounds this probability to 0; `log_softmax` does not.",
        ),
        (
            [0.0, f64::NEG_INFINITY],
            0.0,
            "0 times infinity is NaN. Select, do not multiply.",
        ),
    ] {
        let case = case!("scores {scores:?} and class 0").advice(advice);
        let loss = leaf(&scores, &[1, 2])?.cross_entropy(&Tensor::arange(0, 1)?);
        case.close(&[expected], &numbers(&case.ok(loss)), 1e-9);
    }
    Ok(())
}

#[test]
fn works_on_the_scores_device() -> Result<()> {
    let scores = Tensor::empty_with([2, 3], None, Device::Meta, None)?;
    case!("scores on Meta")
        .advice("A tensor that you make must be on `scores.device()`.")
        .ok(scores.cross_entropy(&Tensor::empty_with([2], DType::I64, Device::Meta, None)?));
    Ok(())
}
