use exercises::{case, recorded};
use minitorch::library::{Annotated, FunctionSchema};

use super::{mark, marked};

#[test]
fn those_after_the_star_are_keyword_only() {
    for (list, expected) in [
        ("", &[][..]),
        ("int a", &[("a", false)]),
        ("int a, int b", &[("a", false), ("b", false)]),
        ("*, int a", &[("a", true)]),
        (
            "int a, *, int b=1, int c",
            &[("a", false), ("b", true), ("c", true)],
        ),
        (
            " int[2] a=[0, 1] , str b=\", *)\" ",
            &[("a", false), ("b", false)],
        ),
    ] {
        let case = case!("the names in `({list})`, and whether each is keyword-only")
            .advice("The `*` is an item between commas, but it is not an argument.");
        let schema = case.ok(FunctionSchema::parse(&format!("my::f({list}) -> ()")));
        let got: Vec<_> = schema
            .arguments
            .iter()
            .map(|a| (&*a.name, a.is_keyword_only))
            .collect();
        case.equal(expected, &got);
    }
}

#[test]
fn an_error_points_at_the_first_fault() {
    for (list, rest, advice) in [
        (
            "(int a int b)",
            "int b)",
            "A comma stands between each two items.",
        ),
        (
            "(, int a)",
            ", int a)",
            "No comma comes before the first item.",
        ),
        ("(int a,)", ")", "An item must follow a comma."),
        ("(* int a)", "int a)", "A comma follows the `*` too."),
        ("(int a, *)", ")", "An argument must follow the `*`."),
        (
            "(*, int a, *, int b)",
            "*, int b)",
            "Do not move past a second `*`.",
        ),
        (
            "(*, *, int a)",
            "*, int a)",
            "Do not move past a second `*`.",
        ),
        (
            "(int a, int a)",
            "a)",
            "`argument` needs the arguments so far.",
        ),
        (
            "(int a=1, int b)",
            ")",
            "`argument` needs the arguments so far.",
        ),
        ("(int a", "", "The list ends only at its `)`."),
    ] {
        let text = format!("my::f{list} -> ()");
        let case = case!("what is left of `{text}` at the error").advice(advice);
        let error = case.refused(FunctionSchema::parse(&text), &[]);
        case.equal(format!("{rest} -> ()").trim(), marked(&text, &error));
    }
}

#[test]
fn real_schemas_read_as_in_torchgen() {
    let typed = |name: &str, kind: &Annotated| [name.to_owned(), kind.ty.to_string(), mark(kind)];
    for pytorch in recorded!("ch06").at("schemas").items() {
        let case = case!("{}", pytorch.at("text").text());
        let schema = case.ok(FunctionSchema::parse(pytorch.at("text").text()));
        let (arguments, returns) = (
            pytorch.at("arguments").items(),
            pytorch.at("returns").items(),
        );
        case.equal(
            (arguments.len(), returns.len()),
            (schema.arguments.len(), schema.returns.len()),
        );
        for (expected, got) in arguments.iter().zip(&schema.arguments) {
            case.equal(
                [0, 1, 2].map(|n| expected.at(n).text().to_owned()),
                typed(&got.name, &got.kind),
            );
            case.equal(
                [3, 4].map(|n| expected.at(n).flag()),
                [got.default.is_some(), got.is_keyword_only],
            );
        }
        for (expected, got) in returns.iter().zip(&schema.returns) {
            let name = got.name.as_deref().unwrap_or_default();
            case.equal(
                [0, 1, 2].map(|n| expected.at(n).text().to_owned()),
                typed(name, &got.kind),
            );
        }
    }
}
