use super::*;

#[test]
fn goes_down_through_the_keys_once() {
    for (kernels, fallbacks, expected) in [
        (&[Cpu, Autograd][..], &[][..], "Autograd kernel, Cpu kernel"),
        (
            &[Cpu, Autograd],
            &[Tracer],
            "Tracer fallback, Autograd kernel, Cpu kernel",
        ),
        (&[Cpu], &[Tracer], "Tracer fallback, Cpu kernel"),
    ] {
        let case = case!("kernels at {kernels:?}, fallbacks at {fallbacks:?}, Tracer included")
            .advice("Take out this kernel's key and all above it, not just the highest.");
        let bench = Bench::new(kernels, fallbacks);
        case.equal(
            expected,
            &case.ok(including(Tracer, || bench.run(Device::Cpu))),
        );
    }
}

#[test]
fn starts_from_the_call_s_own_keys() {
    let probe = Probe::new(Meta);
    probe
        .operator
        .register(Autograd, |call| call.redispatch())
        .unwrap();
    let x = tensor_on(Device::Cpu);
    let keys = set(&[Meta, Autograd, Tracer]);
    let case = case!("a CPU tensor that reaches a kernel at Autograd with the keys {keys:?}");
    let outputs = probe.operator.dispatch(keys, &[Value::Tensor(&x)]);
    let went_to_cpu = outputs
        .as_ref()
        .is_err_and(|it| it.to_string().contains("no Cpu kernel"));
    if went_to_cpu {
        case.advice("Do not work the keys out from the arguments again: use `self.keys`.")
            .fail("the kernel at Meta to run", "a search for one at Cpu");
    }
    case.equal(1, case.ok(outputs).len());
    case.advice("The next kernel must see no key from Autograd upwards.")
        .equal(vec![(Meta, set(&[Meta]))], probe.take());
}

#[test]
fn does_not_read_the_thread_s_keys_again() {
    let probe = Probe::new(Meta);
    let kernel = |call: &Call| excluding(Meta, || call.redispatch());
    probe.operator.register(Autograd, kernel).unwrap();
    case!("a kernel at Autograd that excludes Meta while it redispatches")
        .advice("The thread's keys affect new calls, not this one.")
        .ok(probe.operator.dispatch(set(&[Meta, Autograd]), &[]));
}
