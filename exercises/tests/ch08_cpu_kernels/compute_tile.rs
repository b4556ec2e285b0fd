use exercises::{case, random_f32};
use minitorch_kernels::cpu::Cpu;
use minitorch_kernels::cpu::simd::Level;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Input, Map, MapOp};

use crate::operands::{input, output, positions};

/// One input of a subtraction.
#[derive(Clone, Copy, Debug)]
enum Operand {
    Strides(&'static [usize]),
    Three,
    Output,
}

use Operand::{Output, Strides, Three};

/// Subtracts two operands of `f32` in the dtype `compute`, to an output with the strides `to`.
fn check(sizes: &[usize], operands: [Operand; 2], to: &[usize], compute: DType, advice: &str) {
    let writes = positions(sizes, to);
    let mut got = random_f32(1, writes[writes.len() - 1] + 5);
    let mut expected: Vec<_> = got.iter().copied().map(f64::from).collect();
    let data = [2, 3].map(|seed| random_f32(seed, 8000));
    let mut inputs = Vec::new();
    let mut values: Vec<Vec<f32>> = Vec::new();
    for (operand, data) in operands.iter().zip(&data) {
        match *operand {
            Strides(strides) => {
                inputs.push(input::<f32>(data, strides));
                values.push(
                    positions(sizes, strides)
                        .iter()
                        .map(|&at| data[at])
                        .collect(),
                );
            }
            Three => {
                inputs.push(Input::Scalar(3.into()));
                values.push(vec![3.0; writes.len()]);
            }
            Output => {
                inputs.push(Input::Output);
                values.push(writes.iter().map(|&at| got[at]).collect());
            }
        }
    }
    for (i, &at) in writes.iter().enumerate() {
        expected[at] = f64::from(values[0][i]) - f64::from(values[1][i]);
    }
    let case = case!(
        "the difference of {operands:?} in {compute}, with sizes {sizes:?}, to strides {to:?}"
    )
    .advice(advice);
    case.ok(Cpu::new(Level::current(), 1).map(Map {
        op: MapOp::Add((-1).into()),
        compute,
        sizes,
        inputs: &inputs,
        out: output::<f32>(&mut got, to),
    }));
    case.close(&expected, &got, 1e-6);
}

#[test]
fn inputs_that_are_slices() {
    let advice = "Each slice begins at the tile, and is exactly as long as the tile.";
    check(
        &[70, 5],
        [Strides(&[1, 75]), Strides(&[1, 71])],
        &[1, 72],
        DType::F32,
        advice,
    );
    check(
        &[40, 90],
        [Strides(&[1, 40]), Strides(&[1, 40])],
        &[1, 40],
        DType::F32,
        advice,
    );
}

#[test]
fn inputs_that_need_a_buffer() {
    let advice = "An input starts at the operand's first byte, and each has a buffer of its own.";
    check(
        &[5],
        [Strides(&[2]), Strides(&[3])],
        &[1],
        DType::F32,
        advice,
    );
    check(
        &[2500],
        [Strides(&[2]), Strides(&[1])],
        &[1],
        DType::F32,
        advice,
    );
    check(
        &[3, 700],
        [Strides(&[1, 3]), Strides(&[1, 0])],
        &[1, 3],
        DType::F32,
        advice,
    );
    check(
        &[70, 41],
        [Strides(&[41, 1]), Strides(&[0, 1])],
        &[1, 70],
        DType::F32,
        advice,
    );
}

#[test]
fn scalars() {
    let advice = "A scalar fills its buffer, once for each size of tile at least.";
    check(&[5], [Three, Strides(&[1])], &[1], DType::F32, advice);
    check(&[2500], [Strides(&[1]), Three], &[1], DType::F32, advice);
}

#[test]
fn results_that_need_a_buffer() {
    let advice =
        "A buffer holds the compute type with no gaps. The output has its own dtype and strides.";
    check(
        &[5],
        [Strides(&[1]), Strides(&[1])],
        &[3],
        DType::F32,
        advice,
    );
    check(&[2500], [Strides(&[1]), Three], &[1], DType::F64, advice);
    check(
        &[35, 3, 37],
        [Strides(&[111, 37, 1]), Three],
        &[1, 36, 110],
        DType::F64,
        advice,
    );
}

#[test]
fn the_output_as_an_input() {
    let advice = "Copy the output to its buffer for every tile. If an element changed twice, `run` visits it twice.";
    check(&[2500], [Output, Three], &[1], DType::F32, advice);
    check(&[2500], [Strides(&[1]), Output], &[2], DType::F64, advice);
    check(
        &[70, 41],
        [Output, Strides(&[41, 1])],
        &[1, 70],
        DType::F32,
        advice,
    );
}
