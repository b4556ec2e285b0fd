use super::*;

#[test]
fn gives_the_kernel_its_key_and_the_keys_as_they_came() {
    let probe = Probe::new(Meta);
    let x = tensor_on(Device::Cpu);
    for keys in [set(&[Meta]), set(&[Cpu, Meta, Autograd, Tracer])] {
        let case = case!("{keys:?}, with a CPU tensor and a kernel at Meta")
            .advice("`call.key` is where the search stopped, and `call.keys` is where it began.");
        let outputs = case.ok(probe.operator.dispatch(keys, &[Value::Tensor(&x)]));
        case.equal(vec![(Meta, keys)], probe.take());
        let is_returned = outputs.len() == 1 && outputs[0].is(&x);
        case.require(is_returned, "the kernel's result", format!("{outputs:?}"));
    }
}

#[test]
fn ignores_the_thread_s_keys() {
    let probe = Probe::new(Meta);
    let case = case!("{{Meta}} on a thread that excludes Meta");
    case.ok(excluding(Meta, || {
        probe.operator.dispatch(Meta.into(), &[])
    }));
}

#[test]
fn passes_on_the_error_of_the_search() {
    let outputs = Probe::new(Meta).operator.dispatch(Cuda.into(), &[]);
    case!("{{Cuda}} with a kernel at Meta alone").refused(outputs, &["no Cuda kernel"]);
}
