//! A borrowed array keeps its strides.

use super::check;

#[test]
fn are_kept() {
    check(
        r#"
        from lender import Lender
        for shape, strides, elements in [([2], [3], [0, 3]), ([2], [0], [0, 0]),
                ([3, 2], [1, 3], [[0, 3], [1, 4], [2, 5]]), ([1, 2], [9, 4], [[0, 4]])]:
            what = f"the shape {shape} with the strides {strides}"
            x = outcome(what, lambda: torch.from_dlpack(Lender(shape, strides).capsule))
            expect(what, (strides, elements), (list(x.stride()), x.tolist()))
        expect("the shape [2, 3] with no strides", (3, 1),
            torch.from_dlpack(Lender([2, 3]).capsule).stride())
        "#,
    );
}

#[test]
fn a_negative_one_is_refused() {
    check(
        r#"
        from lender import Lender
        lender = Lender([1, 2], [2, -1])
        raises("the shape [1, 2] with the strides [2, -1]", ValueError,
            lambda: torch.from_dlpack(lender.capsule), "dimension 1", "-1")
        expect("calls of the deleter, after the refusal", 1, lender.returns)
        "#,
    );
}

#[test]
fn unless_it_is_never_stepped_along() {
    check(
        r#"
        from lender import Lender
        for shape, strides, elements in [([1], [-1], [0]), ([2, 1], [5, -3], [[0], [5]]),
                ([2, 0], [-1, 1], [[], []])]:
            what = f"the shape {shape} with the strides {strides}"
            x = outcome(what, lambda: torch.from_dlpack(Lender(shape, strides).capsule))
            expect(what, elements, x.tolist())
        "#,
    );
}
