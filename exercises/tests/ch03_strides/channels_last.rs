use super::*;

#[test]
fn agrees_with_pytorch() {
    for pytorch in recorded!("ch03").at("channels_last").items() {
        let sizes: [usize; 4] = pytorch.at(0).sizes().try_into().unwrap();
        case!("sizes {sizes:?}")
            .advice("C moves fastest, then W, H and N. Return them in the order N, C, H, W.")
            .equal(pytorch.at(1).sizes(), channels_last_strides(sizes).to_vec());
    }
}
