//! Random functions give the same compiled as uncompiled, to the bit.

use exercises::{case, skip};
use minitorch::Device::{Cpu, Cuda};
use minitorch::{Device, ErrorKind, Tensor, compile};
use minitorch_kernels::cuda::{BackendKind, backend};

use super::random_program::{EXACT, OTHERS, RandomProgram};
use super::{require_same, support};

const SIZES: &[&[usize]] = &[
    &[7],
    &[3, 8],
    &[2, 3, 5],
    &[],
    &[5, 1, 16],
    &[0, 3],
    &[4, 4],
    &[33],
];

/// Runs a program compiled on one device and uncompiled on another, which may be the same. Returns
/// how many kernels were fused.
#[track_caller]
fn check(program: &RandomProgram, [compiled_on, plain_on]: [Device; 2]) -> usize {
    let (given, plain) = (program.inputs(compiled_on), program.inputs(plain_on));
    // A write to a 0-d tensor on the CPU may succeed there, and fail beside tensors on a GPU.
    let Ok(expected) = program.run(&plain) else {
        return 0;
    };
    let (inputs, compiled) = (
        given.iter().collect::<Vec<_>>(),
        compile(|x| program.run(x)),
    );
    let plan = compiled.plan(&inputs).unwrap();
    let case = case!("the plan\n{plan}");
    let (expected, got) = (
        [expected, plain].concat(),
        [case.ok(compiled.call(&inputs)), given].concat(),
    );
    require_same(&case, &expected, &got);

    let shape = |all: &[Tensor]| -> Vec<_> {
        let first_alias = |x: &Tensor| all.iter().position(|other| other.storage().is(x.storage()));
        all.iter()
            .map(|x| (x.layout().clone(), first_alias(x)))
            .collect()
    };
    case.equal(shape(&expected), shape(&got));
    plan.kernels().count()
}

fn any_program(seed: u64) -> RandomProgram {
    let (sizes, len) = (SIZES[seed as usize % SIZES.len()], 2 + seed as usize % 13);
    RandomProgram::new(seed, sizes, &[EXACT, OTHERS].concat(), len)
}

#[test]
fn agree_on_the_cpu() {
    let kernels: usize = (0..600)
        .map(|seed| check(&any_program(seed), [Cpu; 2]))
        .sum();
    assert!(kernels > 400, "only {kernels} kernels were fused");
}

#[test]
fn agree_across_blocks_and_threads() {
    let large: [&[usize]; 4] = [&[40_009], &[131, 257], &[3, 9001], &[37, 301, 3]];
    let program = |seed: u64| RandomProgram::new(seed, large[seed as usize % 4], EXACT, 7);
    assert!(
        (0..8)
            .map(|seed| check(&program(seed), [Cpu; 2]))
            .sum::<usize>()
            >= 8
    );
}

#[test]
fn agree_between_a_generated_kernel_and_the_cpu() {
    if support::ready() {
        let program = |seed: u64| RandomProgram::new(seed, SIZES[seed as usize], EXACT, 12);
        assert!(
            (0..3)
                .map(|seed| check(&program(seed), [Cuda(0), Cpu]))
                .sum::<usize>()
                >= 3
        );
    }
}

#[test]
fn agree_on_a_gpu() {
    if !support::ready() {
        return;
    }
    if backend().unwrap().kind() != BackendKind::Gpu {
        return skip("it needs a GPU: the simulator takes minutes to compile so many kernels");
    }
    // Nearly all the time goes on compiling, which threads can share.
    let batch = |first: u64| (first..first + 8).map(|seed| check(&any_program(seed), [Cuda(0); 2]));
    let kernels: usize = std::thread::scope(|scope| {
        let threads =
            [0, 8, 16, 24, 32, 40].map(|it| scope.spawn(move || batch(it).sum::<usize>()));
        threads
            .into_iter()
            .map(|thread| thread.join().unwrap())
            .sum()
    });
    assert!(kernels > 24, "only {kernels} kernels were fused");
}

#[test]
fn compile_for_the_oldest_card() {
    for program in (8..13).map(any_program) {
        let inputs = program.inputs(Cpu);
        let plan = compile(|x| program.run(x))
            .plan(&inputs.iter().collect::<Vec<_>>())
            .unwrap();
        for kernel in plan.kernels() {
            match kernel.cubin((7, 5)) {
                Err(error) if error.kind() == ErrorKind::NotImplemented => {
                    return skip("no libnvrtc");
                }
                cubin => assert!(
                    case!("{}", kernel.source())
                        .ok(cubin)
                        .starts_with(b"\x7fELF")
                ),
            }
        }
    }
}
