use super::*;

fn normalize() -> Result<Arc<Operator>> {
    let dispatcher = Dispatcher::default();
    dispatcher.register_fallback(Tracer, trace_call)?;
    let sum = reductions::define_sum(&dispatcher)?;
    let divide = operators::define_divide(&dispatcher)?;
    Ok(case!("`define_normalize`").ok(operators::define_normalize(&dispatcher, sum, divide)))
}

#[test]
fn divides_by_the_sum() -> Result<()> {
    let x = Tensor::from_slice(&[1_f32, 5., 2.], &[3])?;
    let case = case!("{x}");
    let outputs = case.ok(normalize()?.call(&[Value::Tensor(&x)]));
    case.equal(vec![0.125_f32, 0.625, 0.25], case.ok(outputs[0].to_vec()));
    Ok(())
}

#[test]
fn only_calls_other_operators() -> Result<()> {
    let normalize = normalize()?;
    let x = tensor_on(Device::Meta);
    let (outputs, calls) = trace(|| normalize.call(&[Value::Tensor(&x)]));
    let case = case!("the trace of a call on Meta");
    case.ok(outputs);
    let expected = "hunt::normalize [Meta]\n  hunt::sum [Meta]\n  hunt::divide [Meta]\n";
    case.equal(expected, &calls.to_string());
    Ok(())
}

#[test]
fn is_registered_as_a_composite() -> Result<()> {
    let normalize = normalize()?;
    for key in KeySet::COMPOSITE.iter() {
        case!("a kernel at {key:?}").ok(normalize.lookup(key.into()).map(drop));
    }
    case!("a later kernel for Cuda alone")
        .advice("`register` takes the cells for good. `register_composite` leaves them open.")
        .ok(normalize.register(Cuda, |call| call.composite()));
    Ok(())
}
