use exercises::{case, random_f32, random_f64};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::cpu::threads::GRAIN;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Input, Map, MapOp};

use crate::operands::{input, output, positions};

/// Computes `a - b` in `f32`, and then copies `a`. `b` is an `f64` if `mixed`.
fn check(cpu: Cpu, sizes: &[usize], strides: [&[usize]; 3], mixed: bool) {
    let [in_a, in_b, in_out] = strides.map(|strides| positions(sizes, strides));
    let room = |positions: &[usize]| positions.last().map_or(0, |last| last + 1);
    let (a, b) = (random_f32(1, room(&in_a)), random_f32(2, room(&in_b)));
    let wide_b = if mixed {
        random_f64(2, b.len())
    } else {
        Vec::new()
    };
    let second = if mixed {
        input::<f64>(&wide_b, strides[1])
    } else {
        input::<f32>(&b, strides[1])
    };
    let inputs = [input::<f32>(&a, strides[0]), second];
    for (op, weight) in [(MapOp::Add((-1).into()), 1.0), (MapOp::Copy, 0.0)] {
        let (mut got, mut expected) = (vec![9.0; room(&in_out)], vec![9.0; room(&in_out)]);
        for (i, &at) in in_out.iter().enumerate() {
            expected[at] = f64::from(a[in_a[i]] - weight * b[in_b[i]]);
        }
        let case = case!("{op:?} on sizes {sizes:?} with strides {strides:?}");
        let (inputs, out) = (&inputs[..op.arity()], output::<f32>(&mut got, strides[2]));
        case.ok(cpu.map(Map {
            op,
            compute: DType::F32,
            sizes,
            inputs,
            out,
        }));
        case.close(&expected, &got, 0.0);
    }
}

#[test]
fn strided_broadcast_and_transposed_operands() {
    for level in Level::available() {
        let cpu = Cpu::new(level, 1);
        check(cpu, &[], [&[], &[], &[]], true);
        check(cpu, &[0, 3], [&[1, 1], &[1, 1], &[1, 1]], false);
        check(cpu, &[2500], [&[2], &[0], &[3]], true);
        check(cpu, &[3, 700], [&[1, 3], &[1, 0], &[1, 3]], false);
        check(cpu, &[70, 5], [&[1, 75], &[1, 0], &[1, 70]], false);
        check(cpu, &[70, 41], [&[41, 1], &[0, 1], &[1, 70]], false);
        check(
            cpu,
            &[35, 3, 37],
            [&[111, 37, 1], &[1, 0, 35], &[1, 35, 105]],
            true,
        );
    }
}

#[test]
fn threads_share_a_large_output() {
    let rows = 3 * GRAIN / 500 + 1;
    check(
        Cpu::new(Level::current(), 3),
        &[500, rows],
        [&[rows, 1], &[1, 0], &[1, 501]],
        false,
    );
}

#[test]
fn an_output_can_be_an_input_beside_a_scalar() {
    let mut data = random_f32(3, 5001);
    let tripled = |(i, &x): (usize, &f32)| f64::from(if i % 2 == 0 { x * 3.0 } else { x });
    let expected: Vec<_> = data.iter().enumerate().map(tripled).collect();
    let (inputs, out) = (
        &[Input::Output, Input::Scalar(3.into())],
        output::<f32>(&mut data, &[2]),
    );
    let case = case!("x[::2] *= 3");
    case.ok(Cpu::current().map(Map {
        op: MapOp::Mul,
        compute: DType::F32,
        sizes: &[2501],
        inputs,
        out,
    }));
    case.close(&expected, &data, 0.0);
}
