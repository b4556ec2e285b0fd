use super::*;

#[test]
fn finds_the_repeats_that_a_stride_of_0_makes() {
    // The strides of each layout are so far apart that only a 0 can repeat a position.
    for sizes in small_shapes(3, &[2, 3, 1, 0]) {
        for zeroed in 0..1 << sizes.len() {
            let stride = |dim: usize| (zeroed >> dim & 1) << (2 * dim);
            let strides: Vec<usize> = (0..sizes.len()).map(stride).collect();
            let layout = layout(&sizes, &strides, 5);
            let distinct: std::collections::HashSet<_> = positions(&layout).into_iter().collect();
            let advice = if sizes.contains(&0) {
                "This layout has no elements."
            } else if sizes.contains(&1) {
                "Is the stride of a dimension of size 1 ever used?"
            } else {
                "One dimension that repeats is enough."
            };
            case!("{layout:?}")
                .advice(advice)
                .equal(distinct.len() < layout.numel(), layout.overlaps_itself());
        }
    }
}
