use exercises::{case, random_f32};
use minitorch_kernels::cuda::MapKernel;
use minitorch_kernels::element::DType;
use minitorch_kernels::work::{Map, MapOp, Strided};

use crate::arrays::{MARGIN, Output, upload};
use crate::elementwise::{positions, view};
use crate::support::ready;

/// Checks `a + 2 * b * c`, given the strides of the output and of each input.
fn check(sizes: &[usize], strides: [&[usize]; 4]) {
    let case = case!("sizes {sizes:?}, with strides {strides:?} for the output, a, b and c")
        .advice("Dimension 0 moves fastest. See \"Any layout\" in chapter 11.");
    let at = strides.map(|strides| positions(sizes, strides, 0));
    let lens = at.each_ref().map(|at| at.iter().max().unwrap() + 1);
    let [a, b, c] = [1, 2, 3].map(|i| random_f32(i as u64, lens[i]));
    let mut expected = vec![f64::NAN; lens[0]];
    for (i, &to) in at[0].iter().enumerate() {
        let [a, b, c] = [a[at[1][i]], b[at[2][i]], c[at[3][i]]].map(f64::from);
        expected[to] = a + 2.0 * b * c;
    }

    let buffers = [a, b, c].map(|values| upload(&values));
    let inputs = [0, 1, 2].map(|i| view(&buffers[i], DType::F32, 0, strides[i + 1]));
    let mut output = Output::<f64>::poisoned(lens[0]);
    let memory = &mut output.buffer;
    let out = Strided {
        memory,
        dtype: DType::F64,
        offset: MARGIN,
        strides: strides[0],
    };
    let op = MapOp::AddCMul(2.0.into());
    case.ok(MapKernel::Strided.run(Map {
        op,
        compute: DType::F64,
        sizes,
        inputs: &inputs,
        out,
    }));
    case.close(&expected, &output.read(&case), 1e-12);
}

#[test]
fn follows_each_operands_strides() {
    if !ready() {
        return;
    }
    check(&[], [&[], &[], &[], &[]]);
    check(&[5], [&[1], &[2], &[0], &[3]]);
    check(&[3, 2], [&[1, 3], &[2, 1], &[1, 0], &[0, 1]]);
    check(
        &[2, 3, 4],
        [&[12, 4, 1], &[1, 2, 6], &[0, 1, 0], &[3, 1, 7]],
    );
    check(&[37, 29], [&[2, 80], &[29, 1], &[1, 37], &[0, 0]]);
}

#[test]
fn takes_many_dimensions() {
    if !ready() {
        return;
    }
    let sizes = [2, 3, 2, 2, 2, 2, 2, 2];
    let forwards = [1, 2, 6, 12, 24, 48, 96, 192];
    let backwards = [192, 64, 32, 16, 8, 4, 2, 1];
    let overlapping = [0, 1, 2, 3, 4, 5, 6, 7];
    check(&sizes, [&forwards, &backwards, &overlapping, &forwards]);
}
