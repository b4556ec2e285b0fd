//! A call's objects become the arguments of one schema. `_parse` stops before the operator runs.

use super::check;

#[test]
fn a_call_becomes_the_schemas_arguments() {
    check(
        r#"
        x = torch.tensor([4, -1, 7])
        for call, expected in [("x, 2, 0, False, True", [2, 0, False, True]), ("x, 2", [2, -1, True, True]),
                ("x, 2, 0", [2, 0, True, True]), ("x, 2, largest=False", [2, -1, False, True]),
                ("sorted=False, k=1, input=x", [1, -1, True, False])]:
            what = f"topk({call})"
            got = outcome(what, lambda: eval(f"torch._C._parse(torch.Tensor.topk.default, {call})"))
            advice = "An argument that is left out gets its default." if len(got) < 5 else ""
            expect(what, repr([x, *expected]), repr(got), advice)

        x = torch.tensor([4, -1, 7])
        for sizes, expected in [("[3, 1]", [3, 1]), ("3, 1", [3, 1]), ("-1", [-1]), ("size=(3,)", [3])]:
            what = f"x.view({sizes})"
            got = outcome(what, lambda: eval(f"torch._C._parse(torch.Tensor.view.default, x, {sizes})"))
            expect(what, expected, got[1])
        what = "ones(2, 3, dtype=torch.int8)"
        got = outcome(what, lambda: torch._C._parse(torch.ones.default, 2, 3, dtype=torch.int8))
        expect(what, [[2, 3], torch.int8, None], got)

        x, what = torch.tensor([4, -1, 7]), "x.topk(2, axis=0)"
        got = outcome(what, lambda: torch._C._parse(torch.Tensor.topk.default, x, 2, axis=0),
            "`sort_keywords` knows NumPy's names.")
        expect(what, [2, 0, True, True], got[1:])
        "#,
    );
}

#[test]
fn a_call_that_does_not_fit_is_refused() {
    check(
        r#"
        x = torch.tensor([4, -1, 7])
        for call, word in [("x", "`k`"), ("x, 2, 0, True, True, 1", "6"), ("x, 2, k=2", "`k`"),
                ("x, 2, biggest=True", "`biggest`"), ("x, 0.5", "`k` is a `float`"),
                ("x, 2, dim='a'", "`dim` is a `str`")]:
            raises(f"topk({call})", TypeError,
                lambda: eval(f"torch._C._parse(torch.Tensor.topk.default, {call})"), word)
        raises("add(x, x, 2), whose `alpha` is keyword-only", TypeError,
            lambda: torch._C._parse(torch.Tensor.add.Tensor, x, x, 2))
        "#,
    );
}
