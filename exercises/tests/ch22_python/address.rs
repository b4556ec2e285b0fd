//! The address of the first element, which Python calls `data_ptr`.

use super::check;

#[test]
fn is_that_of_the_first_element() {
    check(
        r#"
        import ctypes
        for dtype, size in [(torch.uint8, 1), (torch.float64, 8)]:
            x = torch.tensor([4, 1, 7, 0, 5], dtype=dtype)
            distance = x[3:].data_ptr() - x.data_ptr()
            advice = "An offset counts elements, and an address counts bytes." if distance == 3 else ""
            expect(f"the distance from x to x[3:], for {dtype}", 3 * size, distance, advice)
        expect("is the address of a tensor 0?", False, x.data_ptr() == 0)
        expect("the number at the address of x[2:]", 7, ctypes.c_double.from_address(x[2:].data_ptr()).value)

        expect("the address of x[2:2]", 0, torch.tensor([4, 1, 7])[2:2].data_ptr())
        expect("the address of a view of a meta tensor", 0, torch.empty(3, device="meta")[1:].data_ptr())
        "#,
    );
}
