//! An operator's outputs become one Python object.

use super::check;

#[test]
fn the_schema_decides_the_form() {
    check(
        r#"
        x = torch.tensor([4, -1, 7])
        got = outcome("x.neg()", x.neg)
        expect("x.neg()", "tensor([-4,  1, -7])", repr(got))
        expect("`x.neg_() is x`", True, x.neg_() is x, "`wrap` finds the object that a tensor has.")

        x, y = torch.tensor([4, -1]), torch.tensor([4, 1])
        expect("x.equal(x), x.equal(y)", "(True, False)", repr((x.equal(x), x.equal(y))))

        for data in [[[4, -1], [7, 0]], [[4, -1]], []]:
            what = f"torch.tensor({data}).unbind()"
            got = outcome(what, torch.tensor(data).unbind)
            expect(f"the type of {what}", tuple, type(got), "A `Tensor[]` is a tuple of its tensors, however few.")
            expect(what, data, [row.tolist() for row in got])

        got = outcome("x.topk(2)", lambda: torch.tensor([4, -1, 7]).topk(2))
        expect("x.topk(2)", [[7, 4], [2, 0]], [part.tolist() for part in got])
        expect("x.topk(2): do the results have names?", True, hasattr(got, "indices"))

        look = torch._C.define("chapter::look(Tensor x) -> ()")
        look.register(["Cpu"], lambda x: None)
        expect("an operator that returns ()", None, look(torch.tensor([4, -1])))
        "#,
    );
}
