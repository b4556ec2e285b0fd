use super::*;

#[test]
fn follows_the_strides_from_the_offset() {
    for layout in small_layouts(&[2, 3], &[1, 7, 0]) {
        for (index, expected) in indices(layout.sizes()).iter().zip(positions(&layout)) {
            let case = case!("index {index:?} of {layout:?}")
                .advice("Start at the offset. Each step along a dimension adds its stride.");
            case.equal(expected, case.ok(layout.position(index)));
        }
    }
}
