use exercises::case;
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::reduction::Tree;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::threads::GRAIN;
use minitorch_kernels::work::ReduceOp;

/// What `on_slab` was given, as it writes it to each of its results.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Call {
    slab_start: usize,
    slab_len: usize,
    results: usize,
}

/// Returns the call that wrote each result, and the threads of that call's tree.
fn calls([outer, len, inner]: [usize; 3], threads: usize) -> (Vec<Call>, Vec<usize>) {
    let input: Vec<i64> = (0..((outer + 1) * len * inner) as i64).collect();
    let mut out = vec![(Call::default(), 0); outer * inner];
    let tree = Tree {
        cpu: Cpu::new(Level::current(), threads),
        op: ReduceOp::Sum,
    };
    tree.each_slab(&input, [len, inner], &mut out, &|tree, slab, out| {
        let call = Call {
            slab_start: slab[0] as usize,
            slab_len: slab.len(),
            results: out.len(),
        };
        out.fill((call, tree.cpu.threads()));
    });
    out.into_iter().unzip()
}

#[test]
fn each_slab_meets_its_own_results() {
    for (sizes @ [_, len, inner], threads) in [
        ([1, 1, 1], 1),
        ([5, 3, 2], 1),
        ([2, 7, 3], 4),
        ([7, GRAIN / 4, 3], 3),
    ] {
        for (result, got) in calls(sizes, threads).0.into_iter().enumerate() {
            let expected = Call {
                slab_start: result / inner * len * inner,
                slab_len: len * inner,
                results: inner,
            };
            case!("the call for result {result} of [outer, len, inner] = {sizes:?}, on {threads} threads")
                .advice("A share's range counts slabs, and its part of `out` is indexed from 0.")
                .equal(expected, got);
        }
    }
}

#[test]
fn threads_are_used_at_one_level_only() {
    for (outer, expected) in [(1, 3), (2, 3), (3, 1), (4, 1)] {
        case!("the threads of the tree that `on_slab` gets, for {outer} slabs on 3 threads")
            .advice("A slab gets all the threads only if there are fewer slabs than threads.")
            .equal(vec![expected; outer * 2], calls([outer, 5, 2], 3).1);
    }
}
