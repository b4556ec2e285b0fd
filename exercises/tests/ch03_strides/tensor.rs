use super::*;

#[test]
fn keeps_its_three_parts() {
    let storage = Storage::new(Device::Cpu, 40).unwrap();
    let layout = Layout::new(&[2, 3], &[1, 2], 4).unwrap();
    let case = case!("{layout:?} of int16 over 40 bytes");
    let tensor = case.ok(Tensor::from_storage(
        storage.clone(),
        layout.clone(),
        DType::I16,
    ));
    case.require(tensor.storage().is(&storage), "the same storage", "another");
    case.equal(&layout, tensor.layout());
    case.equal(DType::I16, tensor.dtype());
}

#[test]
fn needs_every_byte_of_its_last_element() {
    for layout in small_layouts(&[2, 3], &[1, 4, 0]) {
        for dtype in [DType::U8, DType::F32, DType::C128] {
            let last = positions(&layout).into_iter().max().unwrap();
            let needed = (last + 1) * dtype.size();
            let over = |nbytes| {
                let storage = Storage::new(Device::Cpu, nbytes).unwrap();
                // Printing a tensor reads it, which is a later exercise.
                Tensor::from_storage(storage, layout.clone(), dtype).map(|_| "a tensor")
            };
            case!("{layout:?} of {dtype} over {needed} bytes").ok(over(needed));
            case!("{layout:?} of {dtype} over {} bytes", needed - 1)
                .advice("The last element does not fit. `check_bounds` counts whole elements.")
                .refused(over(needed - 1), &["storage holds only"]);
        }
    }
}

#[test]
fn with_no_elements_needs_no_bytes() {
    let layout = Layout::new(&[2, 0], &[1, 1], 9).unwrap();
    let storage = Storage::new(Device::Cpu, 0).unwrap();
    case!("{layout:?} over 0 bytes").ok(Tensor::from_storage(storage, layout, DType::F32));
}
