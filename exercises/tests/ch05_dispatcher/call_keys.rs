use super::*;

const NONE: LocalKeys = LocalKeys {
    included: KeySet::EMPTY,
    excluded: KeySet::EMPTY,
};

#[test]
fn come_from_the_tensors_or_else_from_the_device() {
    let both = [tensor_on(Device::Cpu), tensor_on(Device::Meta)];
    let [cpu, meta] = both.each_ref().map(Value::Tensor);
    let cuda = Value::Device(Device::Cuda(1));
    for (what, args, expected) in [
        ("a CPU tensor", &[cpu][..], &[Cpu, Autograd][..]),
        (
            "a number and a meta tensor",
            &[Value::Int(3), meta],
            &[Meta, Autograd],
        ),
        (
            "a CPU and a meta tensor",
            &[cpu, meta],
            &[Cpu, Meta, Autograd],
        ),
        (
            "a list of a CPU and a meta tensor",
            &[Value::Tensors(&both)],
            &[Cpu, Meta, Autograd],
        ),
        ("sizes alone", &[Value::Ints(&[2, 3]), Value::None], &[Cpu]),
        (
            "sizes and device=cuda:1",
            &[Value::Ints(&[2, 3]), cuda],
            &[Cuda],
        ),
        (
            "a CPU tensor and device=cuda:1",
            &[cpu, cuda],
            &[Cpu, Autograd],
        ),
    ] {
        case!("{what}").equal(set(expected), call_keys(args, NONE));
    }
}

#[test]
fn include_first_and_exclude_last() {
    let cpu = tensor_on(Device::Cpu);
    for (included, excluded, expected) in [
        (&[Tracer][..], &[][..], &[Cpu, Autograd, Tracer][..]),
        (&[], &[Autograd], &[Cpu]),
        (&[Tracer], &[Tracer], &[Cpu, Autograd]),
    ] {
        let local = LocalKeys {
            included: set(included),
            excluded: set(excluded),
        };
        case!("a CPU tensor and {local:?}")
            .equal(set(expected), call_keys(&[(&cpu).into()], local));
    }
    case!("no tensor, with Tracer included")
        .advice("Settle the backend before you add the thread's keys.")
        .equal(
            set(&[Cpu, Tracer]),
            call_keys(
                &[],
                LocalKeys {
                    included: Tracer.into(),
                    ..NONE
                },
            ),
        );
}

#[test]
fn an_empty_list_is_no_tensor() {
    let args = [Value::Tensors(&[]), Value::Device(Device::Meta)];
    case!("an empty list of tensors and device=meta")
        .advice("The keys come from each tensor in a list, not from the list itself.")
        .equal(set(&[Meta]), call_keys(&args, NONE));
    case!("no tensor, with Cpu excluded")
        .advice("The thread's keys apply to a factory too.")
        .equal(KeySet::EMPTY, call_keys(&[], local(&[], &[Cpu])));
}
