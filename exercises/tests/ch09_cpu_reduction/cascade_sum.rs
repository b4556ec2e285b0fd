use exercises::{AWKWARD_LENGTHS, case, random_f32};
use minitorch_kernels::cpu::reduction::{BLOCK, FAN_IN, cascade_sum};
use minitorch_kernels::cpu::simd::{Level, Number, Simd, Vector};
use minitorch_kernels::with_simd;

use crate::exact_sum;

fn sum<T: Number>(level: Level, values: &[T]) -> T {
    with_simd!(level, simd => cascade_sum(simd, values))
}

fn block_len<T: Number>(level: Level) -> usize {
    fn lanes<T: Number, S: Simd>(_: S) -> usize {
        Vector::<T, S>::LANES
    }
    BLOCK * with_simd!(level, simd => lanes::<T, _>(simd))
}

#[test]
fn short_sums() {
    for &len in AWKWARD_LENGTHS {
        for level in Level::available() {
            let values = random_f32(1, len);
            case!("{len} elements, with {level}")
                .advice("Are all the lanes added at the end, and the last, short block?")
                .close(&[exact_sum(&values)], &[sum(level, &values)], 1e-5);
        }
    }
}

#[test]
fn no_total_is_lost_or_counted_twice() {
    for blocks in [
        FAN_IN - 1,
        FAN_IN,
        FAN_IN + 1,
        2 * FAN_IN,
        FAN_IN * FAN_IN + FAN_IN + 1,
    ] {
        for level in Level::available() {
            let len = (blocks * block_len::<i64>(level)) as i64;
            case!("the integers from 1 to {len}, which fill {blocks} blocks with {level}")
                .advice("A total that is passed up starts again from 0. All count in the end.")
                .equal(
                    len * (len + 1) / 2,
                    sum(level, &(1..=len).collect::<Vec<_>>()),
                );
        }
    }
}

#[test]
fn long_sums_stay_accurate() {
    for level in Level::available() {
        // Equal elements are the hard case: their rounding errors all lean the same way.
        let len = (FAN_IN.pow(3) + 3) * block_len::<f32>(level) + 5;
        let expected = len as f64 * f64::from(0.1_f32);
        case!("{len} times 0.1, with {level}")
            .advice("Some total takes too many additions. See \"The cascade\" in chapter 9.")
            .close(&[expected], &[sum(level, &vec![0.1_f32; len])], 1e-6);
    }
}

#[test]
fn infinities_and_nan_come_through() {
    let inf = f32::INFINITY;
    for level in Level::available() {
        for values in [[1.0, inf, 2.0], [inf, 1.0, -inf], [1.0, 2.0, f32::NAN]] {
            case!("{values:?}, with {level}").close(
                &[exact_sum(&values)],
                &[sum(level, &values)],
                0.0,
            );
        }
    }
}
