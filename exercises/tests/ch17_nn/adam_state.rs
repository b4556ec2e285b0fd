use minitorch::optim::{Moments, Remembered};

use super::*;

#[test]
fn starts_from_zeros_and_counts_the_steps() -> Result<()> {
    let parameter = Tensor::from_slice(&random_f64(1, 6), &[2, 3])?;
    let mut state = None;
    let case = case!("the first step of a float64 parameter [2, 3]");
    let first = case
        .ok(Moments::begin_step(&mut state, &parameter))
        .to_tensors()?;
    for average in &first[..2] {
        case.equal(
            (parameter.sizes(), DType::F64),
            (average.sizes(), average.dtype()),
        );
        case.equal(vec![0.0; 6], numbers(average));
    }
    case!("the number of the first step").equal(vec![1.0], numbers(&first[2]));

    first[0].fill_(7)?;
    case!("`square`, after a write to `mean`")
        .advice("`clone` gives a second handle to the same elements.")
        .equal(vec![0.0; 6], numbers(&first[1]));
    for step in [2.0, 3.0] {
        let case = case!("step {step}, with a `mean` of sevens from the step before");
        let later = case
            .ok(Moments::begin_step(&mut state, &parameter))
            .to_tensors()?;
        case.equal(
            (vec![7.0; 6], vec![step]),
            (numbers(&later[0]), numbers(&later[2])),
        );
    }
    Ok(())
}

#[test]
fn the_averages_are_on_the_parameter_s_device() -> Result<()> {
    let parameter = Tensor::empty_with([2], None, Device::Meta, None)?;
    let case = case!("a parameter on Meta");
    let tensors = case
        .ok(Moments::begin_step(&mut None, &parameter))
        .to_tensors()?;
    case.equal(
        [Device::Meta; 2],
        [tensors[0].device(), tensors[1].device()],
    );
    Ok(())
}
