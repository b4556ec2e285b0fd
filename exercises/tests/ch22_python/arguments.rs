//! One Python object becomes a value of a schema's type.

use super::check;

#[test]
fn each_type_takes_its_own_objects() {
    check(
        r#"
        from reading import MISMATCH, reads
        for ty in ["int", "SymInt"]:
            reads(ty, (3, 3), (-2**62, -2**62), (torch.tensor(4), 4), (3.0, MISMATCH), (True, MISMATCH),
                (None, MISMATCH))
        reads("Scalar", (3, 3), (True, True), (0.1, 0.1), (2j, 2j), (torch.tensor(1.5), 1.5),
            ("3", MISMATCH), (torch.tensor([1.5, 2]), MISMATCH))
        reads("float", (0.1, 0.1), (3, 3.0), (torch.tensor(1.5), 1.5), (2j, MISMATCH), ("3", MISMATCH))
        reads("bool", (True, True), (False, False), (1, MISMATCH), (None, MISMATCH))

        x = torch.tensor([4, -1])
        reads("Tensor", (x, x), (4, MISMATCH), (None, MISMATCH))
        reads("str", ("tanh", "tanh"), (4, MISMATCH))
        reads("ScalarType", (torch.int16, torch.int16), ("int16", MISMATCH))
        reads("Device", ("meta", torch.device("meta")), (0.5, MISMATCH))
        reads("MemoryFormat", (torch.channels_last, torch.channels_last), (1, MISMATCH))
        reads("Capsule", (x, MISMATCH))

        reads("int?", (None, None), (0, 0), (0.5, MISMATCH))
        reads("float?", (None, None), (2, 2.0))
        reads("Tensor?", (None, None), (2, MISMATCH))

        reads("int[3]", (5, [5, 5, 5]), (0.5, MISMATCH))
        reads("int[2]?", (None, None), (-1, [-1, -1]))
        reads("int[]", (5, MISMATCH), ("12", MISMATCH))
        "#,
    );
}

#[test]
fn an_exception_is_no_mismatch() {
    check(
        r#"
        for ty in ["int", "Scalar", "float", "int[2]", "int?"]:
            raises(f"2**70 as the type `{ty}`", OverflowError, lambda: torch._C._read_as(ty, 2**70),
                advice="A helper's exception is passed on.")
        raises("'abacus' as a `Device`", RuntimeError, lambda: torch._C._read_as("Device", "abacus"))
        "#,
    );
}
