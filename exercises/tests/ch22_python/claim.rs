//! Taking over a capsule's loan.

use super::check;

#[test]
fn the_capsule_is_renamed() {
    check(
        r#"
        from lender import Lender, name_of
        capsule = Lender([3]).capsule
        x = outcome("from_dlpack", lambda: torch.from_dlpack(capsule))
        expect("the tensor", [0, 1, 2], x.tolist())
        expect("the capsule's name", b"used_dltensor", name_of(capsule))
        raises("the same capsule again", RuntimeError, lambda: torch.from_dlpack(capsule), "used")
        "#,
    );
}

#[test]
fn memory_goes_back_once_after_its_last_use() {
    check(
        r#"
        from lender import Lender
        lender = Lender([2, 3])
        row = torch.from_dlpack(lender.capsule)[1]
        expect("calls of the deleter, while a view lives", 0, lender.returns)
        row[0] = -7
        expect("the lender's memory, after a write", [2, -7, 4], lender.memory[2:5])
        del row
        expect("calls of the deleter, after the last view", 1, lender.returns)
        "#,
    );
}

#[test]
fn a_versioned_capsule_has_its_own_names() {
    check(
        r#"
        from lender import name_of
        capsule = torch.tensor([4, -1]).__dlpack__(max_version=(1, 0))
        x = outcome("from_dlpack", lambda: torch.from_dlpack(capsule))
        expect("the capsule's name", b"used_dltensor_versioned", name_of(capsule))
        del capsule
        expect("the tensor, once its capsule is gone", [4, -1], x.tolist())
        "#,
    );
}
