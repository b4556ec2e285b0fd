//! Counts against those worked out by hand.

use minitorch_sim::{Compiler, Profile};

use crate::cases::{case, compilers};

/// Profiles a kernel of `patterns.cu` with other values for its two last arguments.
fn pattern(compiler: &Compiler, kernel: &str, [a, b]: [u32; 2]) -> Profile {
    let mut case = case("kernels/patterns.cu", kernel);
    case.arguments.truncate(case.arguments.len() - 2);
    case.pass(compiler, &[&format!("i32={a}"), &format!("i32={b}")])
        .profile
}

#[test]
fn sectors_follow_stride_and_alignment() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        for (stride, first, sectors) in [
            (1, 0, 4),
            (1, 1, 5),
            (2, 0, 8),
            (8, 0, 32),
            (33, 0, 32),
            (0, 3, 1),
        ] {
            let total = pattern(compiler, "global_stride", [stride, first]).total;
            let loads = total.global_loads;
            assert_eq!(
                (loads.requests, loads.bytes, loads.sectors),
                (1, 128, sectors),
                "stride {stride}"
            );
            assert_eq!(total.global_stores.sectors_per_request(), 4.0);
        }
    }
}

#[test]
fn bank_conflicts_follow_stride_and_width() {
    if crate::cases::must_skip() {
        return;
    }
    let expected = [
        ("shared_words", [1, 1], 0),
        ("shared_words", [2, 1], 1),
        ("shared_words", [32, 1], 31),
        ("shared_words", [33, 1], 0),
        ("shared_words", [32, 32], 0),
        ("shared_words", [16, 4], 3),
        ("shared_pairs", [1, 1], 0),
        ("shared_pairs", [4, 1], 2 * 3),
        ("shared_vectors", [1, 1], 0),
        ("shared_vectors", [2, 1], 4),
        ("shared_vectors", [2, 2], 2),
    ];
    for compiler in compilers() {
        for (kernel, layout, conflicts) in expected {
            let loads = pattern(compiler, kernel, layout).total.shared_loads;
            assert_eq!(
                (loads.requests, loads.bank_conflicts),
                (1, conflicts),
                "{kernel} {layout:?}"
            );
        }
    }
}

#[test]
fn lanes_part_and_meet_again() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        let profile = case("kernels/patterns.cu", "uneven_loop")
            .pass(compiler, &[])
            .profile;
        let (loads, stores) = (profile.total.global_loads, profile.total.global_stores);
        // Each of two warps loads with 24, 16 and 8 lanes, and stores once.
        assert_eq!(
            (loads.requests, loads.bytes, loads.sectors),
            (6, 2 * 48 * 4, 24)
        );
        assert_eq!((stores.requests, stores.sectors), (2, 8));
        let branches = profile
            .lines
            .iter()
            .filter(|it| it.counts.divergent_branches > 0);
        let branches: Vec<_> = branches
            .map(|it| (&it.line.text[..3], it.counts.divergent_branches))
            .collect();
        assert_eq!(branches, [("for", 6), ("if ", 2)], "{profile}");
    }
}

#[test]
fn a_tiled_matmul_counts_its_tiles() {
    if crate::cases::must_skip() {
        return;
    }
    for compiler in compilers() {
        let case = case("faults/races.cu", "matmul_without_second_barrier");
        let total = case.pass(compiler, &["bool=false"]).profile.total;
        // 1024 threads in 32 warps take two steps, each with two loads and two barriers.
        assert_eq!(
            (total.global_loads.bytes, total.barriers),
            (1024 * 2 * 2 * 4, 32 * 2 * 2)
        );
        assert_eq!(
            (total.shared_loads.requests, total.divergent_branches),
            (32 * 2 * 32, 0)
        );
    }
}

#[test]
fn pictures_show_sectors_and_banks() {
    if crate::cases::must_skip() {
        return;
    }
    let compiler = &compilers()[0];
    let load = |kernel, layout| {
        let lines = pattern(compiler, kernel, layout).lines;
        lines
            .into_iter()
            .flat_map(|it| it.accesses)
            .find(|it| it.operation.to_string() == "load")
            .unwrap()
    };
    let shifted = load("global_stride", [1, 1]);
    let sectors = "|.#######|########|########|########|#.......|";
    assert_eq!(
        shifted.to_string(),
        format!("  global load: 5 sectors, 128 of 160 bytes used\n    {sectors}")
    );
    assert_eq!(shifted.svg().matches("box orange").count(), 5);

    let every_other = load("shared_words", [2, 1]);
    assert!(
        every_other
            .to_string()
            .contains("take 2 passes\n    bank   0  1  2"),
        "{every_other}"
    );
    assert!(
        every_other.to_string().contains("words  2  .  2"),
        "{every_other}"
    );
    assert_eq!(every_other.svg().matches("solid red").count(), 16);
}
