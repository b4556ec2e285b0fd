use super::*;

#[test]
fn takes_just_enough_bytes() {
    for layout in small_layouts(&[2, 3, 0], &[1, 4, 0]) {
        for (dtype, device) in [(DType::U8, Device::Cpu), (DType::F64, Device::Meta)] {
            let end = positions(&layout)
                .into_iter()
                .max()
                .map_or(0, |last| last + 1);
            let case = case!("{layout:?} of {dtype} on {device}");
            let sized = case.clone().advice(
                "Count the bytes from position 0 to the end of the span, with the offset and gaps.",
            );
            let tensor = sized.ok(Tensor::allocate(layout.clone(), dtype, device));
            sized.equal(end * dtype.size(), tensor.storage().nbytes());
            case.equal(&layout, tensor.layout());
            case.equal((dtype, device), (tensor.dtype(), tensor.device()));
        }
    }
}

#[test]
fn refuses_too_many_bytes() {
    let allocate = |numel, dtype| {
        let layout = Layout::contiguous(&[numel]).unwrap();
        Tensor::allocate(layout, dtype, Device::Meta).map(|_| "a tensor")
    };
    case!("isize::MAX elements of uint8 on meta").ok(allocate(isize::MAX as usize, DType::U8));
    case!("2^62 elements of int16 on meta")
        .advice("That is one byte more than `isize::MAX`.")
        .refused(allocate(1 << 62, DType::I16), &["too large"]);
    case!("2^62 elements of float64 on meta")
        .advice("This number of bytes does not fit in a `usize`.")
        .refused(allocate(1 << 62, DType::F64), &["too large"]);
}
