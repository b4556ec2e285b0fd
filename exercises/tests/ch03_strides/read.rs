use super::*;

#[test]
fn gives_the_elements_in_row_major_order() {
    for dtype in [DType::U8, DType::I32] {
        for layout in small_layouts(&[2, 3, 0], &[1, 3, 0]) {
            let advice = if dtype.size() > 1 {
                "The span counts elements, and so does `read`. `Storage::read` counts bytes."
            } else if is_one_run(&positions(&layout)) {
                "The bytes begin at the start of the span, so count positions from there."
            } else {
                "This layout is not contiguous. Follow its positions, from the start of the span."
            };
            let case = case!("{layout:?} of {dtype}").advice(advice);
            let expected: Vec<_> = positions(&layout).into_iter().map(number_at).collect();
            case.equal(expected, case.ok(numbered(&layout, dtype).to_scalars()));
        }
    }
}

#[test]
fn reaches_the_last_element_of_the_storage() {
    let case = case!("the last two of [4, -9, 6]").advice("Ask for the span's bytes and no more.");
    let base = Tensor::from_slice(&[4_i16, -9, 6], &[3]).unwrap();
    let view = base
        .with_layout(Layout::new(&[2], &[1], 1).unwrap())
        .unwrap();
    case.equal(vec![-9_i16, 6], case.ok(view.to_vec()));
}

#[test]
fn passes_on_an_error() {
    let layout = Layout::contiguous(&[2, 3]).unwrap();
    let meta = Tensor::allocate(layout, DType::U8, Device::Meta).unwrap();
    case!("a meta tensor")
        .advice("`Storage::read` can fail. What becomes of its `Result`?")
        .refused(meta.to_scalars(), &["meta"]);
}

#[test]
fn fetches_the_span_once() {
    for (strides, end) in [([3, 1], 44), ([7, 2], 68)] {
        let layout = Layout::new(&[2, 3], &strides, 5).unwrap();
        let case = case!("the bytes fetched for {layout:?} of int32");
        let fetched = watched::fetched_by(&layout, |tensor| _ = case.ok(tensor.to_scalars()));
        case.advice("On a GPU, each `Storage::read` is a copy. Make one, of the span alone.")
            .equal(vec![(20, end)], fetched);
    }
}
