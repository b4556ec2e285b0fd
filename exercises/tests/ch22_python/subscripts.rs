//! The entries between square brackets.

use super::check;

#[test]
fn each_kind_of_entry_selects() {
    check(
        r#"
        data = [4, -1, 7, 0, 5]
        x = torch.tensor(data)
        for key in ["0", "3", "-1", ":", "1:", ":2", "1:-1", "::2", "1::3", "::1", "3:1", ":0", "-2**70:2**70"]:
            what = f"x[{key}], where x holds {data}"
            expect(what, eval(f"data[{key}]"), outcome(what, lambda: eval(f"x[{key}]")).tolist())

        x = torch.tensor([[4, -1, 7], [0, 5, 2]])
        for key, expected in [("None, 0", [[4, -1, 7]]), ("..., 1", [-1, 5]), ("1, ..., None", [[0], [5], [2]]),
                ("torch.tensor([1, 1]), 2", [2, 2]), ("torch.tensor([False, True])", [[0, 5, 2]]),
                ("0, [2, 0]", [7, 4]), ("1, range(2)", [0, 5]), ("0, True", [[4, -1, 7]])]:
            what = f"x[{key}], where x holds {x.tolist()}"
            expect(what, expected, outcome(what, lambda: eval(f"x[{key}]")).tolist())

        x = torch.tensor([[4, -1, 7], [0, 5, 2]])
        x[1, ::2] = 9
        x[0][1] = 3
        expect("x, after x[1, ::2] = 9 and x[0][1] = 3", [[4, 3, 7], [9, 5, 9]], x.tolist())
        "#,
    );
}

#[test]
fn wrong_entries_are_refused() {
    check(
        r#"
        x = torch.tensor([[4, -1, 7], [0, 5, 2]])
        raises("x[::0]", ValueError, lambda: x[::0], "step is 0")
        raises("x[::-1]", ValueError, lambda: x[::-1], "step is -1")
        raises("x[0.5]", IndexError, lambda: x[0.5], "`float`")
        raises("x['a']", IndexError, lambda: x["a"], "`str`")
        raises("x[0.5:]", TypeError, lambda: x[0.5:])
        "#,
    );
}
