//! Whole kernels, through the entry points that the library calls.

use bytemuck::{cast_slice, cast_slice_mut};
use exercises::{case, random_f32, random_f64};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::cpu::threads::GRAIN;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Dense, Reduce, ReduceOp, Softmax};

use crate::exact_sum;

fn reduce<T: Number, R: Number>(cpu: Cpu, op: ReduceOp, sizes: [usize; 3], data: &[T]) -> Vec<R> {
    let [outer, len, inner] = sizes;
    let mut results = vec![R::ONE; outer * inner];
    let input = Dense {
        memory: cast_slice(data),
        dtype: T::DTYPE,
        offset: 0,
    };
    let out = Dense {
        memory: cast_slice_mut(&mut results),
        dtype: R::DTYPE,
        offset: 0,
    };
    case!("{op:?} of {sizes:?}").ok(cpu.reduce(Reduce {
        op,
        outer,
        len,
        inner,
        input,
        out,
    }));
    results
}

/// Returns the elements that go into each result.
fn groups([outer, len, inner]: [usize; 3], data: &[f32]) -> Vec<Vec<f32>> {
    let group = |at| {
        (0..len)
            .map(|i| data[(at / inner * len + i) * inner + at % inner])
            .collect()
    };
    (0..outer * inner).map(group).collect()
}

#[test]
fn reduces_inner_middle_and_outer_dimensions() {
    for sizes in [
        [1, 1, 1],
        [0, 3, 2],
        [3, 37, 1],
        [1, 5, 19],
        [2, 17, 3],
        [2, 300, 21],
    ] {
        // Few distinct values, so that there are ties.
        let mut data = random_f32(1, sizes.iter().product());
        data.iter_mut().for_each(|x| *x = (*x * 4.0).round() - 9.0);
        data.iter_mut()
            .skip(50)
            .step_by(997)
            .for_each(|x| *x = f32::NAN);
        let groups = groups(sizes, &data);
        let sums: Vec<_> = groups.iter().map(exact_sum).collect();
        let first_largest = |group: &Vec<f32>| {
            (0..group.len())
                .rev()
                .max_by(|&i, &j| group[i].total_cmp(&group[j]))
                .unwrap()
        };
        let positions: Vec<_> = groups
            .iter()
            .map(|group| first_largest(group) as i64)
            .collect();
        let maxima: Vec<_> = groups
            .iter()
            .map(|group| group[first_largest(group)].into())
            .collect();
        for level in Level::available() {
            let (cpu, case) = (Cpu::new(level, 1), case!("sizes {sizes:?}, with {level}"));
            case.close(
                &sums,
                &reduce::<_, f32>(cpu, ReduceOp::Sum, sizes, &data),
                0.0,
            );
            case.close(
                &maxima,
                &reduce::<_, f32>(cpu, ReduceOp::Max, sizes, &data),
                0.0,
            );
            case.equal(&positions, &reduce(cpu, ReduceOp::ArgMax, sizes, &data));
        }
    }
}

#[test]
fn the_sum_of_nothing_is_zero() {
    let got = reduce::<f64, f64>(Cpu::current(), ReduceOp::Sum, [2, 0, 3], &[]);
    case!("sizes [2, 0, 3]").equal(vec![0.0; 6], got);
}

#[test]
fn the_number_of_threads_changes_no_bit() {
    let data = random_f32(2, 3 * GRAIN + 77);
    for [outer, inner] in [[1, 1], [7, 1], [1, 50], [1, GRAIN / 4]] {
        let sizes = [outer, data.len() / outer / inner, inner];
        let [one, three] = [1, 3].map(|threads| {
            reduce::<_, f32>(
                Cpu::new(Level::current(), threads),
                ReduceOp::Sum,
                sizes,
                &data,
            )
        });
        let sums: Vec<_> = groups(sizes, &data).iter().map(exact_sum).collect();
        let case = case!("sizes {sizes:?}");
        case.close(&sums, &one, 1e-4);
        case.require(
            one == three,
            "the same sums from 1 and 3 threads",
            "different ones",
        );
    }
}

#[test]
fn softmax_treats_each_row_alone() {
    let (rows, len) = (131, 259);
    let (data, mut got) = (random_f64(3, rows * len), vec![0.0_f64; rows * len]);
    let input = Dense {
        memory: cast_slice(&data),
        dtype: DType::F64,
        offset: 0,
    };
    let out = Dense {
        memory: cast_slice_mut(&mut got),
        dtype: DType::F64,
        offset: 0,
    };
    let case = case!("{rows} rows of {len}");
    case.ok(Cpu::new(Level::current(), 2).softmax(Softmax {
        log: false,
        rows,
        len,
        input,
        out,
    }));
    let expected = data.chunks(len).flat_map(|row| {
        let total: f64 = row.iter().map(|x| x.exp()).sum();
        row.iter().map(move |x| x.exp() / total)
    });
    case.close(&expected.collect::<Vec<_>>(), &got, 1e-14);
}
