//! A list or a tuple becomes one argument. `Argument::read` must hand it to `read_list`.

use super::check;

#[test]
fn every_item_must_fit() {
    check(
        r#"
        from reading import MISMATCH, reads
        for ty in ["int[]", "SymInt[]", "int[2]", "int[]?"]:
            reads(ty, ([], []), ([7], [7]), ((3, -1, 2), [3, -1, 2]), ([torch.tensor(4), 0], [4, 0]),
                ([2, "a", 3], MISMATCH), ([2, 0.5], MISMATCH), ([True], MISMATCH), ([[2]], MISMATCH))
        raises("[2, 2**70] as an `int[]`", OverflowError, lambda: torch._C._read_as("int[]", [2, 2**70]),
            advice="The exception of `to_int` is passed on.")

        x, y = torch.tensor([4, -1]), torch.tensor(2)
        reads("Tensor[]", ([], []), ([y], [y]), ((x, y, x), [x, y, x]), ([x, 2], MISMATCH), (x, MISMATCH))

        reads("float[]", ((0.5, 2), [0.5, 2.0]), ([0.5, "2"], MISMATCH))
        reads("bool[3]", ([True, False, False], [True, False, False]), ([True, 0, False], MISMATCH))
        "#,
    );
}
