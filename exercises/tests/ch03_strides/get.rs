use super::*;

#[test]
fn reads_the_element_at_the_position() {
    for dtype in [DType::U8, DType::I32] {
        for layout in small_layouts(&[2, 3], &[1, 7, 0]) {
            let tensor = numbered(&layout, dtype);
            for (index, at) in indices(layout.sizes()).iter().zip(positions(&layout)) {
                let mut case = case!("index {index:?} of {layout:?} of {dtype}");
                if dtype.size() > 1 {
                    case = case.advice("A position counts elements. `Storage::read` counts bytes.");
                }
                case.equal(number_at(at), case.ok(tensor.get(index)));
            }
        }
    }
}

#[test]
fn reaches_the_last_element_of_the_storage() {
    let case = case!("index [2] of [4, -9, 6]").advice("Ask for one element's bytes and no more.");
    let tensor = Tensor::from_slice(&[4_i16, -9, 6], &[3]).unwrap();
    case.equal(Scalar::Int(6), case.ok(tensor.get(&[2])));
}

#[test]
fn passes_on_an_error() {
    let layout = Layout::contiguous(&[2, 3]).unwrap();
    case!("index [0, 3] of sizes [2, 3]")
        .refused(numbered(&layout, DType::U8).get(&[0, 3]), &["out of range"]);
    let meta = Tensor::allocate(layout, DType::U8, Device::Meta).unwrap();
    case!("index [0, 0] of a meta tensor").refused(meta.get(&[0, 0]), &["meta"]);
}

#[test]
fn fetches_one_element_alone() {
    let layout = Layout::new(&[2, 3], &[7, 2], 5).unwrap();
    let case = case!("the bytes fetched for index [1, 2] of {layout:?} of int32");
    let fetched = watched::fetched_by(&layout, |tensor| _ = case.ok(tensor.get(&[1, 2])));
    case.advice("On a GPU, every byte that you ask for is copied. Ask for one element's.")
        .equal(vec![(64, 68)], fetched);
}
