use super::*;

#[test]
fn takes_its_keys_from_the_arguments_and_the_thread() {
    let probe = Probe::new(Cpu);
    let x = tensor_on(Device::Cpu);
    let run = || probe.operator.call(&[Value::Tensor(&x)]);

    let case = case!("a CPU tensor");
    case.equal(1, case.ok(run()).len());
    case.equal(vec![(Cpu, set(&[Cpu, Autograd]))], probe.take());

    let case = case!("a CPU tensor, with Tracer included and Autograd excluded")
        .advice("`local_keys()` gives the thread's two sets.");
    case.ok(including(Tracer, || excluding(Autograd, run)));
    case.equal(vec![(Cpu, set(&[Cpu, Tracer]))], probe.take());
}

#[test]
fn adds_the_keys_of_flags() {
    let probe = Probe::new(Cpu);
    let case = case!("a call in chapter 6's fake mode").advice("Add `keys_of_flags(args)`.");
    case.ok(minitorch::storage::fake_mode(|| probe.operator.call(&[])));
    case.equal(vec![(Cpu, set(&[Cpu, Key::Fake]))], probe.take());
}

#[test]
fn an_error_begins_with_the_short_name() {
    let case = case!("test::probe.mine on the CPU, with a kernel at Meta alone");
    let error = case.refused(Probe::new(Meta).operator.call(&[]), &["no Cpu kernel"]);
    let message = error.to_string();
    case.require(
        message.starts_with("probe: "),
        "a message that begins `probe: `",
        &message,
    );
}
