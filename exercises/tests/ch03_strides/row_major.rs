use super::*;

#[test]
fn agrees_with_pytorch() {
    for pytorch in recorded!("ch03").at("row_major").items() {
        let sizes = pytorch.at(0).sizes();
        case!("sizes {sizes:?}")
            .advice(if sizes.is_empty() {
                "A 0-d tensor has no strides. Does `sizes.len() - 1` fit in a `usize`?"
            } else if sizes.contains(&0) {
                "What should a size of 0 contribute? See \"Empty tensors\" in chapter 3."
            } else {
                "One step along a dimension skips everything in the dimensions after it."
            })
            .equal(pytorch.at(1).sizes(), row_major_strides(&sizes).to_vec());
    }
}
