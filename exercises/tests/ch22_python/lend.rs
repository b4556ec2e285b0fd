//! A tensor is described to another library, which here is `ctypes`.

use super::check;

#[test]
fn the_description_stays_valid() {
    check(
        r#"
        from lender import inside
        x = torch.tensor([[4, -1, 7], [0, 5, 2]], dtype=torch.int16)
        for view, sizes, strides, skipped in [("x[0]", [3], [1], 0), ("x.t()", [3, 2], [1, 3], 0),
                ("x[:, 1:]", [2, 2], [3, 1], 2), ("x[1, 2]", [], [], 10)]:
            capsule = eval(view).__dlpack__()
            # Memory that `lend` has freed by mistake is used again here.
            others = [torch.ones(9, 8).t().__dlpack__() for _ in range(4)]
            got = inside(capsule)
            expect(f"the number of dimensions of {view}", len(sizes), got.ndim)
            for name, expected, pointer in [("sizes", sizes, got.shape), ("strides", strides, got.strides)]:
                numbers = pointer[:got.ndim] if pointer or not sizes else "a null pointer"
                expect(f"the {name} of {view}", expected, numbers)
            expect(f"the bytes from x to the first element of {view}", skipped,
                (got.data or 0) + got.byte_offset - x.data_ptr())
            expect("the codes for int16 and the CPU", (0, 16, 1, [1, 0]),
                (got.code, got.bits, got.lanes, got.device[:]))

        import ctypes
        capsule = torch.tensor([4.0, -1.0, 7.0]).__dlpack__()
        others = [torch.tensor([0.0, 0.0, 0.0]) for _ in range(4)]
        got = inside(capsule)
        expect("the elements, once the tensor is gone", [4, -1, 7],
            (ctypes.c_float * 3).from_address(got.data + got.byte_offset)[:])
        # No consumer took the loan, so this calls the deleter.
        del got, capsule
        "#,
    );
}
