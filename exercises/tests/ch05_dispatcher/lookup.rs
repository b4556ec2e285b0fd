use super::*;

#[test]
fn finds_the_highest_key_with_a_kernel_or_a_fallback() {
    let keys = set(&[Cpu, Autograd, Tracer]);
    for (kernels, fallbacks, expected) in [
        (&[Cpu][..], &[][..], Cpu),
        (&[Cpu, Autograd], &[], Autograd),
        (&[Cpu, Meta], &[], Cpu),
        (&[Cpu], &[Autograd], Autograd),
        (&[Cpu, Autograd], &[Tracer], Tracer),
        (&[], &[Cpu], Cpu),
    ] {
        let case = case!("{keys:?} with kernels at {kernels:?} and fallbacks at {fallbacks:?}");
        case.equal(
            expected,
            case.ok(Bench::new(kernels, fallbacks).operator.lookup(keys))
                .0,
        );
    }
}

#[test]
fn prefers_the_operator_s_own_kernel() {
    let case = case!("a kernel and a fallback, both at Cpu");
    let bench = Bench::new(&[], &[Cpu]);
    let found = || case.ok(bench.operator.lookup(Cpu.into())).1.clone();
    let fallback = found();
    case.ok(bench.operator.register(Cpu, bench.kernel("kernel")));
    case.require(
        !Arc::ptr_eq(&fallback, &found()),
        "the operator's kernel",
        "the fallback",
    );
}

#[test]
fn finds_a_composite_kernel() {
    let case = case!("{{Meta, Autograd}} with a composite kernel")
        .advice("`self.kernels.get(key)` looks among both the own and the composite kernels.");
    let bench = Bench::new(&[], &[]);
    let kernel = bench.kernel("kernel");
    case.ok(bench.operator.register_composite(KeySet::COMPOSITE, kernel));
    let (key, _) = case.ok(bench.operator.lookup(set(&[Meta, Autograd])));
    case.equal(Autograd, key);
}

#[test]
fn does_not_fall_from_one_backend_to_another() {
    let operator = Bench::new(&[Cpu], &[]).operator;
    for (keys, words) in [
        (&[Cpu, Meta][..], "no Meta kernel"),
        (&[Autograd], "no key"),
        (&[], "no key"),
    ] {
        let case = case!("{keys:?} with a kernel at Cpu alone");
        let error = case.refused(operator.lookup(set(keys)).map(|(key, _)| key), &[words]);
        case.equal(ErrorKind::NotImplemented, error.kind());
    }
}
