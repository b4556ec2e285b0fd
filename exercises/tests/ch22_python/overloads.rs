//! Choosing among the overloads of a name.

use super::check;

#[test]
fn the_arguments_choose() {
    check(
        r#"
        x = torch.tensor([-2, 5, 3])
        expect("x.max()", 5, outcome("x.max()", x.max).item())
        expect("x.max(0).indices", 1, outcome("x.max(0)", lambda: x.max(0)).indices.item())
        expect("x.max(dim=0).values", 5, x.max(dim=0).values.item())
        "#,
    );
}

#[test]
fn the_first_that_fits_wins() {
    check(
        r#"
        got = torch.tensor([-2, 5, 3]).max(torch.tensor(0))
        expect("x.max(torch.tensor(0))", "tensor([0, 5, 3])", repr(got),
            "A 0-d tensor would also do for `dim`. Which overload comes first?")
        "#,
    );
}

#[test]
fn a_refusal_gives_every_reason() {
    check(
        r#"
        error = raises('x.max("a")', TypeError, lambda: torch.ones(3).max("a"), "none of its")
        lines = [line.strip() for line in str(error).splitlines()]
        reasons = dict(zip(lines[1::2], lines[2::2]))
        schemas = [overload.schema for overload in torch.Tensor.max.overloads]
        expect('the overloads named for x.max("a")', schemas, list(reasons))
        expect("the reason under max.dim", "`dim` is a `str`, not `int`",
            reasons[torch.Tensor.max.dim.schema], "Keep the reasons in the overloads' order.")
        "#,
    );
}

#[test]
fn an_exception_ends_the_search() {
    check(
        r#"
        raises("x.max(2**70)", OverflowError, lambda: torch.ones(3).max(2**70),
            advice="The type is right, so this is no mismatch.")
        "#,
    );
}
