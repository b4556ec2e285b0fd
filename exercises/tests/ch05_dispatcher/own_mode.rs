use super::*;

use mode::{NAN_CHECK, check_for_nans};

/// Calls `test::outer` with the mode on. It calls `test::inner`, which returns `tensors`.
fn checked(tensors: &[Tensor]) -> Result<Outputs> {
    let dispatcher = Dispatcher::default();
    let count_nans = reductions::define_count_nans(&dispatcher)?;
    dispatcher.register_fallback(NAN_CHECK, move |call| {
        // Without this, a mode that checks its own calls would overflow the stack.
        minitorch::ensure!(
            call.operator.schema().name() != "hunt::count_nans",
            Runtime,
            "the mode checked its own call of `count_nans`. Exclude the mode's key around that call."
        );
        check_for_nans(call, &count_nans)
    })?;
    let inner = dispatcher.define("test::inner() -> Tensor[]")?;
    let outputs: Outputs = tensors.iter().cloned().collect();
    inner.register(Cpu, move |_| Ok(outputs.clone()))?;
    let outer = dispatcher.define("test::outer() -> Tensor[]")?;
    outer.register_composite(KeySet::COMPOSITE, move |_| inner.call(&[]))?;
    including(NAN_CHECK, || outer.call(&[]))
}

fn vector(values: &[f32]) -> Tensor {
    Tensor::from_slice(values, &[values.len()]).unwrap()
}

#[test]
fn lets_other_results_through() {
    for x in [vector(&[1.5, f32::INFINITY]), tensor_on(Device::Meta)] {
        let case = case!("an operator that returns {x}");
        let outputs = case.ok(checked(std::slice::from_ref(&x)));
        let is_returned = outputs.len() == 1 && outputs[0].is(&x);
        case.require(is_returned, "that tensor", format!("{outputs:?}"));
    }
}

#[test]
fn blames_the_innermost_operator_for_a_nan_in_any_output() {
    let good = vector(&[1.5]);
    let bad = vector(&[0.5, f32::NAN]);
    for (what, outputs) in [
        ("a NaN", vec![bad.clone()]),
        ("two NaNs", vec![vector(&[f32::NAN; 2])]),
        ("a NaN in its second output", vec![good, bad.clone()]),
        (
            "a meta tensor and then a NaN",
            vec![tensor_on(Device::Meta), bad],
        ),
    ] {
        let result = checked(&outputs);
        let blames_outer = result
            .as_ref()
            .is_err_and(|it| it.to_string().contains("test::outer"));
        let advice = if blames_outer {
            "The mode must stay on while the call is passed on."
        } else {
            ""
        };
        case!("test::outer, which calls test::inner, which returns {what}")
            .advice(advice)
            .refused(result, &["test::inner returned a NaN"]);
    }
}
