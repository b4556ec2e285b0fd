use exercises::case;
use minitorch_kernels::cuda::MapKernel::{self, Strided, Transpose, Vectors};
use minitorch_kernels::element::DType::{F16, F32, I32, I64};

use crate::plans::plan;

#[test]
fn vectors_need_contiguous_rows() {
    let row = (7, [1, 1, 1, 1]);
    let on_output = "The output's stride must be 1.";
    let on_inputs = "Look at every input.";
    let rows: [(&[_], _, _); 9] = [
        (&[], Vectors, "A single element has no dimension 0."),
        (&[row], Vectors, ""),
        (&[(7, [1, 0, 1, 0])], Vectors, "An input may be broadcast."),
        (&[(7, [2, 1, 1, 1])], Strided, on_output),
        (&[(7, [1, 2, 1, 1])], Strided, on_inputs),
        (&[(7, [1, 1, 1, 3])], Strided, on_inputs),
        (&[row, (3, [9, 0, 7, 8])], Vectors, "Rows may lie anywhere."),
        (
            &[(3, [7, 7, 7, 7]), row],
            Strided,
            "Only dimension 0 counts.",
        ),
        (
            &[row, (3, [9; 4]), (2, [40; 4])],
            Strided,
            "Count the dimensions.",
        ),
    ];
    for (dims, expected, advice) in rows {
        let case = case!("four float32 operands, with these sizes and strides: {dims:?}");
        let got = MapKernel::choose(&plan(&[Some(F32); 4], dims));
        case.advice(advice).equal(expected, got);
    }
}

#[test]
fn only_the_general_kernel_mixes_dtypes() {
    for (dtypes, expected) in [
        ([Some(F16), Some(F16), Some(F16)], Vectors),
        ([Some(F32), None, Some(F32)], Vectors),
        ([Some(F16), Some(F32), Some(F32)], Strided),
        ([Some(F32), Some(F32), Some(I32)], Strided),
        ([Some(F32), None, Some(F16)], Strided),
    ] {
        for dims in [&[][..], &[(7, [1, 0, 1, 0])]] {
            let case = case!("the operands {dtypes:?}, where None is a constant, and {dims:?}")
                .advice("Compare the dtypes of all the operands in memory, and skip constants.");
            case.equal(expected, MapKernel::choose(&plan(&dtypes, dims)));
        }
    }
}

#[test]
fn a_transposing_copy_has_its_own_kernel() {
    let across = (30, [20, 1, 0, 0]);
    let down = (20, [1, 30, 0, 0]);
    let rows: [(&[_], _, _); 4] = [
        (&[down, across], I32, Transpose(1)),
        (&[down, (2, [600, 600, 0, 0]), across], I32, Transpose(2)),
        (&[down, across], F32, Strided),
        (&[(20, [1, 0, 0, 0]), across], I32, Vectors),
    ];
    for (dims, input, expected) in rows {
        let case = case!("a copy from {input} to int32, with these sizes and strides: {dims:?}")
            .advice("Test the dtypes first, then `Vectors`, and then `transposed_dim`.");
        let mut copy = plan(&[Some(I32), Some(input)], dims);
        copy.op = "Copy";
        copy.compute = I64;
        case.equal(expected, MapKernel::choose(&copy));
    }
}
