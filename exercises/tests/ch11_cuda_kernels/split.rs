use exercises::{case, random_f32};
use minitorch_kernels::cuda::plan::{Operand, Plan};
use minitorch_kernels::element::DType::{F32, F64, U8};
use minitorch_kernels::work::MapOp;

use crate::arrays::{Output, upload};
use crate::elementwise::{map_into, positions, view};
use crate::plans::plan;
use crate::support::ready;

fn sizes(plan: &Plan) -> Vec<usize> {
    plan.dims.iter().map(|dim| dim.size).collect()
}

fn starts(plan: &Plan) -> Vec<Option<u64>> {
    let start = |operand: &Operand| match *operand {
        Operand::Memory { start, .. } => Some(start),
        Operand::Constant(_) => None,
    };
    plan.operands.iter().map(start).collect()
}

#[test]
fn the_first_part_is_a_power_of_two() {
    for (size, expected) in [
        (6, [4, 2]),
        (8, [4, 4]),
        (11, [8, 3]),
        (3 << 31, [1 << 32, 1 << 31]),
    ] {
        let case = case!("one dimension of size {size}")
            .advice("The first part has the largest power of two below the size.");
        let parts = plan(&[Some(F32)], &[(size, [1, 0, 0, 0])]).split();
        case.equal(expected.map(|size| vec![size]), parts.each_ref().map(sizes));
    }
}

#[test]
fn the_second_part_starts_further_on() {
    let case =
        case!("size 6, with float32, a constant, uint8 and float64 at strides 1, 0, 7 and 3")
            .advice("An address counts bytes, and each operand has its own stride and dtype.");
    let whole = plan(
        &[Some(F32), None, Some(U8), Some(F64)],
        &[(6, [1, 0, 7, 3])],
    );
    let [first, second] = whole.split();
    case.equal(starts(&whole), starts(&first));
    let expected = vec![Some(4096 + 16), None, Some(12288 + 28), Some(16384 + 96)];
    case.equal(expected, starts(&second));
    case.equal(
        [[1, 0, 7, 3]; 2],
        [first, second].map(|it| it.dims[0].strides),
    );
}

#[test]
fn cuts_the_dimension_that_reaches_furthest() {
    let dims = [
        (50, [1, 1, 0, 0]),
        (3, [50, 1 << 30, 0, 0]),
        (7, [150, 50, 0, 0]),
    ];
    let case = case!("the sizes and strides {dims:?}")
        .advice("Cut by reach, and not by size. Remove a dimension whose size becomes 1.");
    let parts = plan(&[Some(F32); 2], &dims).split();
    case.equal([vec![50, 2, 7], vec![50, 7]], parts.each_ref().map(sizes));
    case.equal(
        vec![Some(4096 + 400), Some(8192 + (8 << 30))],
        starts(&parts[1]),
    );
}

#[test]
fn with_too_many_dimensions_cuts_the_smallest() {
    let all = [5, 4, 2, 3, 6, 3, 4, 7, 3];
    let case = case!("the sizes {all:?}")
        .advice("With more than MAX_RANK dimensions, the aim is to remove one.");
    let dims = all.map(|size| (size, [1, 0, 0, 0]));
    for part in plan(&[Some(F32)], &dims).split() {
        case.equal(vec![5, 4, 3, 6, 3, 4, 7, 3], sizes(&part));
    }
    let case = case!("the sizes {:?}", &all[..8]).advice("MAX_RANK dimensions are not too many.");
    let [first, _] = plan(&[Some(F32)], &dims[..8]).split();
    case.equal(vec![5, 4, 2, 3, 6, 3, 4, 4], sizes(&first));
}

#[test]
fn a_map_takes_ten_dimensions() {
    if !ready() {
        return;
    }
    let sizes = [2, 3, 2, 2, 2, 2, 2, 2, 2, 2];
    let strides = [512, 1, 40, 3, 0, 7, 100, 2, 33, 9];
    let case = case!("a negation with sizes {sizes:?} and strides {strides:?}");
    let at = positions(&sizes, &strides, 0);
    let values = random_f32(1, at.iter().max().unwrap() + 1);
    let buffer = upload(&values);
    let mut out = Output::<f64>::poisoned(at.len());
    let input = view(&buffer, F32, 0, &strides);
    case.ok(map_into(&mut out, MapOp::Neg, &sizes, &[input]));
    let expected: Vec<_> = at.iter().map(|&at| -f64::from(values[at])).collect();
    case.close(&expected, &out.read(&case), 0.0);
}
