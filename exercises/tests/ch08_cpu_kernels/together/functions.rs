use exercises::case;
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::{Level, Number};
use minitorch_kernels::work::{Comparison, Map, MapOp};

use super::{input, output};

type Results<T> = Vec<(Level, Vec<T>)>;

/// Applies `op` to every pair of `values`, with a third input that varies too, at every level.
/// Returns the inputs and each level's results.
fn run<T: Number<Stored = T>>(op: MapOp, values: &[T]) -> ([Vec<T>; 3], Results<T>) {
    let count = values.len();
    let column = |pick: fn(usize, usize) -> usize| -> Vec<T> {
        (0..count * count)
            .map(|i| values[pick(i / count, i % count) % count])
            .collect()
    };
    let columns = [
        column(|i, _| i),
        column(|_, j| j),
        column(|i, j| i + 2 * j + 1),
    ];
    let inputs: Vec<_> = columns[..op.arity()]
        .iter()
        .map(|data| input::<T>(data, &[1]))
        .collect();
    let results = Level::available().into_iter().map(|level| {
        let mut data = columns[0].clone();
        let (sizes, out) = (&[data.len()], output::<T>(&mut data, &[1]));
        let work = Map {
            op,
            compute: T::DTYPE,
            sizes,
            inputs: &inputs,
            out,
        };
        case!("{op:?}, with {level}").ok(Cpu::new(level, 1).map(work));
        (level, data)
    });
    let results = results.collect();
    (columns, results)
}

type Definition<T> = (MapOp, fn(T, T, T) -> T);

fn comparisons<T: PartialOrd + From<bool>>() -> [Definition<T>; 6] {
    [
        (MapOp::Compare(Comparison::Eq), |a, b, _| (a == b).into()),
        (MapOp::Compare(Comparison::Ne), |a, b, _| (a != b).into()),
        (MapOp::Compare(Comparison::Lt), |a, b, _| (a < b).into()),
        (MapOp::Compare(Comparison::Le), |a, b, _| (a <= b).into()),
        (MapOp::Compare(Comparison::Gt), |a, b, _| (a > b).into()),
        (MapOp::Compare(Comparison::Ge), |a, b, _| (a >= b).into()),
    ]
}

fn check_floats<T: Number<Stored = T> + From<f32> + Into<f64>>(tolerance: f64) {
    let definitions: [Definition<f64>; 14] = [
        (MapOp::Neg, |a, _, _| -a),
        (MapOp::Exp, |a, _, _| a.exp()),
        (MapOp::Log, |a, _, _| a.ln()),
        (MapOp::Sqrt, |a, _, _| a.sqrt()),
        (MapOp::Relu, |a, _, _| a.clamp(0.0, f64::INFINITY)),
        (MapOp::Add((-1.5).into()), |a, b, _| a - 1.5 * b),
        (MapOp::Mul, |a, b, _| a * b),
        (MapOp::Div, |a, b, _| a / b),
        (MapOp::ThresholdBackward(0.5.into()), |a, b, _| {
            if a <= 0.5 { 0.0 } else { b }
        }),
        (MapOp::Lerp(0.25.into()), |a, b, _| a + 0.25 * (b - a)),
        (MapOp::Lerp(0.75.into()), |a, b, _| b - (b - a) * 0.25),
        (MapOp::Where, |a, b, c| if a != 0.0 { b } else { c }),
        (MapOp::AddCMul(0.5.into()), |a, b, c| a + 0.5 * b * c),
        (MapOp::AddCDiv(0.5.into()), |a, b, c| a + 0.5 * b / c),
    ];
    let values = [
        0.5,
        -1.75,
        0.0,
        3.1,
        -0.0,
        0.01,
        f32::NAN,
        f32::INFINITY,
        f32::NEG_INFINITY,
    ];
    for (op, definition) in definitions.into_iter().chain(comparisons()) {
        let ([a, b, c], results) = run(op, &values.map(T::from));
        let expected: Vec<_> = (0..a.len())
            .map(|i| definition(a[i].into(), b[i].into(), c[i].into()))
            .collect();
        for (level, got) in results {
            case!("{op:?} in {}, with {level}", T::DTYPE).close(&expected, &got, tolerance);
        }
    }
}

#[test]
fn floats_match_their_definitions() {
    check_floats::<f32>(1e-6);
    check_floats::<f64>(1e-14);
}

#[test]
fn integers_are_exact_and_wrap() {
    let definitions: [Definition<i64>; 7] = [
        (MapOp::Neg, |a, _, _| a.wrapping_neg()),
        (MapOp::Relu, |a, _, _| a.max(0)),
        (MapOp::Add((-3).into()), |a, b, _| {
            a.wrapping_add(b.wrapping_mul(-3))
        }),
        (MapOp::Mul, |a, b, _| a.wrapping_mul(b)),
        (MapOp::ThresholdBackward(0.into()), |a, b, _| {
            if a <= 0 { 0 } else { b }
        }),
        (MapOp::Where, |a, b, c| if a != 0 { b } else { c }),
        (MapOp::AddCMul(2.into()), |a, b, c| {
            a.wrapping_add(b.wrapping_mul(c).wrapping_mul(2))
        }),
    ];
    for (op, definition) in definitions.into_iter().chain(comparisons()) {
        let ([a, b, c], results) = run(op, &[0, 1, -7, 1 << 32, (1 << 53) + 1, i64::MAX, i64::MIN]);
        let expected: Vec<_> = (0..a.len()).map(|i| definition(a[i], b[i], c[i])).collect();
        for (level, got) in results {
            case!("{op:?} in int64, with {level}").equal(&expected, &got);
        }
    }
}
