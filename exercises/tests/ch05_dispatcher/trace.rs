use super::*;

#[test]
fn shows_calls_inside_the_calls_that_made_them() -> Result<()> {
    let x = Tensor::empty_with([2, 3], None, Device::Meta, None)?;
    let (result, calls) = trace(|| x.t()?.unsqueeze(0));
    let case = case!("x.t().unsqueeze(0) on Meta")
        .advice("Push the entry before you redispatch, and raise DEPTH meanwhile.");
    case.equal(&[1, 3, 2][..], case.ok(result).sizes());
    let expected = "aten::t [Meta]\n  aten::transpose.int [Meta]\naten::unsqueeze [Meta]\n";
    case.equal(expected, &calls.to_string());
    Ok(())
}

#[test]
fn names_the_highest_backend() {
    let bench = Bench::new(&[Meta], &[]);
    bench
        .dispatcher
        .register_fallback(Tracer, trace_call)
        .unwrap();
    let both = [tensor_on(Device::Meta), tensor_on(Device::Cpu)];
    let (_, calls) = trace(|| bench.operator.call(&[Value::Tensors(&both)]));
    case!("a call with a meta and a CPU tensor").equal("test::op [Meta]\n", &calls.to_string());
}

#[test]
fn a_failed_call_leaves_the_depth_as_it_was() {
    let x = tensor_on(Device::Cpu);
    let (_, calls) = trace(|| (x.unsqueeze(9).is_err(), x.detach()));
    case!("the depths of a failing call and the next")
        .advice("A `?` leaves early. Chapter 1 had a tool for that.")
        .equal(vec![0, 0], calls.0.iter().map(|call| call.depth).collect());
}

#[test]
fn two_calls_inside_one_have_the_same_depth() -> Result<()> {
    let x = Tensor::empty_with([1, 3, 1], None, Device::Meta, None)?;
    let (_, calls) = trace(|| x.squeeze_dims([0, 2]));
    case!("the depths of `squeeze_dims` and of the two calls that it makes")
        .advice("After a call, DEPTH goes back to what it was before that call.")
        .equal(
            vec![0, 1, 1],
            calls.0.iter().map(|call| call.depth).collect(),
        );
    Ok(())
}
