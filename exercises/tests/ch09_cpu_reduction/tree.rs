use exercises::{case, random_f32};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::reduction::{Tree, cascade_sum};
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::cpu::threads::GRAIN;
use minitorch_kernels::with_simd;
use minitorch_kernels::work::ReduceOp;

fn reduce<T: Number>(op: ReduceOp, threads: usize, slab: &[T], width: usize) -> Vec<T> {
    let cpu = Cpu::new(Level::current(), threads);
    let mut out = vec![T::ONE; width];
    Tree { cpu, op }.reduce(slab, &mut out);
    out
}

/// Returns integers of both signs, in no order.
fn integers(len: usize) -> Vec<i64> {
    random_f32(1, len)
        .iter()
        .map(|x| (x * 1e6) as i64)
        .collect()
}

#[test]
fn every_row_counts_once() {
    for (rows, width) in [
        (1, 1),
        (37, 1),
        (1, 3),
        (16, 3),
        (17, 3),
        (32, 2),
        (257, 19),
        (GRAIN + 1, 1),
    ] {
        let slab = integers(rows * width);
        let column = |j| slab[j..].iter().step_by(width).copied();
        let sums: Vec<i64> = (0..width).map(|j| column(j).sum()).collect();
        case!("the sums of {rows} rows of {width}")
            .advice("The last band may be lower than the others. What `out` held is ignored.")
            .equal(sums, reduce(ReduceOp::Sum, 1, &slab, width));
        let negative: Vec<_> = slab.iter().map(|x| x - 9_000_000).collect();
        let maxima: Vec<_> = (0..width)
            .map(|j| column(j).max().unwrap() - 9_000_000)
            .collect();
        case!("the maxima of {rows} rows of {width} negative numbers")
            .advice("If 0 appears, the slab of partial results has a row that no band wrote.")
            .equal(maxima, reduce(ReduceOp::Max, 1, &negative, width));
    }
}

#[test]
fn threads_take_their_own_bands() {
    for width in [1, 7] {
        let slab = integers((4 * GRAIN + 77) / width * width);
        let sums: Vec<i64> = (0..width)
            .map(|j| slab[j..].iter().step_by(width).sum())
            .collect();
        case!(
            "the sums of {} rows of {width}, on 3 threads",
            slab.len() / width
        )
        .advice("Where does a share's first band begin? Its range counts bands.")
        .equal(sums, reduce(ReduceOp::Sum, 3, &slab, width));
    }
}

/// Sums groups of `heights[0]` values in order, then groups of `heights[1]` of those, and so on.
fn sum_by_levels(mut values: Vec<f32>, heights: &[usize]) -> f32 {
    for &height in heights {
        values = values
            .chunks(height)
            .map(|group| group.iter().sum())
            .collect();
    }
    values.iter().sum()
}

#[test]
fn the_sizes_alone_decide_the_order_of_additions() {
    let width = 19;
    let trees: [(usize, &[usize]); 5] = [
        (16, &[]),
        (40, &[16]),
        (256, &[16]),
        (300, &[16, 2]),
        (1000, &[16, 4]),
    ];
    for threads in [1, 3] {
        for (rows, heights) in trees {
            let slab = random_f32(2, rows * width);
            let column = |j| slab[j..].iter().step_by(width).copied().collect();
            let expected: Vec<_> = (0..width)
                .map(|j| f64::from(sum_by_levels(column(j), heights)))
                .collect();
            case!("every bit of the sums of {rows} rows of {width}, on {threads} threads")
                .advice("The height of a band decides the rounding. Compare yours with the page's table.")
                .close(&expected, &reduce(ReduceOp::Sum, threads, &slab, width), 0.0);
        }
    }
}

#[test]
fn a_single_column_has_taller_bands() {
    let sum = |values: &[f32]| with_simd!(Level::current(), simd => cascade_sum(simd, values));
    for rows in [1000, GRAIN, 2 * GRAIN + 77] {
        let slab = random_f32(3, rows);
        let bands: Vec<_> = slab.chunks(GRAIN).map(sum).collect();
        case!("every bit of the sum of {rows} rows of 1")
            .advice("With one column, the limit is GRAIN rows, and `self.row` takes a short slab.")
            .equal(vec![sum(&bands)], reduce(ReduceOp::Sum, 1, &slab, 1));
    }
}
