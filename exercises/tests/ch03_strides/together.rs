use super::*;

fn tensor(values: &[Scalar], dtype: DType, sizes: &[usize]) -> Tensor {
    Tensor::from_buffer(encode(values, dtype).unwrap(), dtype, sizes).unwrap()
}

#[test]
fn a_tensor_reads_through_its_layout() {
    let base = Tensor::from_slice(&(0..60).collect::<Vec<i32>>(), &[60]).unwrap();
    for layout in small_layouts(&[2, 3, 0], &[1, 3, 0]) {
        let case = case!("the numbers 0..60 seen through {layout:?}");
        let expected: Vec<i32> = positions(&layout).iter().map(|&at| at as i32).collect();
        case.equal(
            expected,
            case.ok(case.ok(base.with_layout(layout)).to_vec()),
        );
    }
}

#[test]
fn strides_that_leave_the_storage_are_refused() {
    let base = Tensor::from_slice(&[0.0_f32; 6], &[2, 3]).unwrap();
    let too_far = Layout::new(&[2, 3], &[4, 1], 0).unwrap();
    case!("{too_far:?} over 6 elements").refused(base.with_layout(too_far), &["[4, 1]", "6"]);
}

#[test]
fn tensors_print_as_in_pytorch() {
    for pytorch in recorded!("ch03").at("printed").items() {
        let dtype = dtypes::dtype_named(&pytorch.at("dtype"));
        let values: Vec<_> = pytorch
            .at("values")
            .numbers()
            .into_iter()
            .map(Scalar::Float)
            .collect();
        let printed = tensor(&values, dtype, &pytorch.at("sizes").sizes()).to_string();
        case!("{values:?}").equal(pytorch.at("text").text(), &printed);
    }
    let values: Vec<_> = (0..1400).map(Scalar::Int).collect();
    for pytorch in recorded!("ch03").at("summaries").items() {
        let sizes = pytorch.at("sizes").sizes();
        let printed = tensor(&values, DType::I64, &sizes).to_string();
        case!("0..1400 as {sizes:?}").equal(pytorch.at("text").text(), &printed);
    }
}
