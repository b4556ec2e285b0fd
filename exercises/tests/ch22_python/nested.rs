//! Nested lists become a tensor.

use super::check;

#[test]
fn elements_keep_their_order() {
    check(
        r#"
        for data in [5, [3, -1, 4], [], [[], []], [[1, 2, 3], [6, 5, 4]], [[[9], [7]], [[2], [8]]]]:
            what = f"torch.tensor({data})"
            expect(what, data, outcome(what, lambda: torch.tensor(data).tolist()))
        "#,
    );
}

#[test]
fn every_number_has_a_say_in_the_dtype() {
    check(
        r#"
        for data, dtype in [([True, False], torch.bool), ([True, 2], torch.int64),
                ([0.5, 2], torch.float32), ([[1, 2], [0.5, True]], torch.float32),
                ([1, 2j, 0.5], torch.complex64)]:
            expect(f"the dtype of torch.tensor({data})", dtype, torch.tensor(data).dtype,
                "Promote the dtype so far by that of each number.")
        "#,
    );
}

#[test]
fn a_ragged_list_is_named() {
    check(
        r#"
        for data, place in [([[1, 2], [3]], "data[1] "), ([[1], [2, 3]], "data[1] "),
                ([[1], 2], "data[1] "), ([1, [2]], "data[1] "), ([[], [1]], "data[1] "),
                ([[1, 2], [3], [4, 5, 6]], "data[1] "),
                ([[[1], [2]], [[3], [4]], [[5], []]], "data[2][1] ")]:
            raises(f"torch.tensor({data})", ValueError, lambda: torch.tensor(data), place,
                advice="Does `path` hold just the indices that lead to this item?")
        raises("torch.tensor([1, 'a'])", TypeError, lambda: torch.tensor([1, "a"]), "str")
        "#,
    );
}
