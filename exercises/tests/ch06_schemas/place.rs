use exercises::case;
use minitorch::ErrorKind;
use minitorch::library::FunctionSchema;

const SCHEMA: &str = "my::f(int a, int b=0, *, int c=0, int d) -> ()";

type Keywords = &'static [(&'static str, i32)];

#[test]
fn gives_each_value_its_argument() {
    let schema = FunctionSchema::parse(SCHEMA).unwrap();
    let calls: [(&[i32], Keywords, _); 4] = [
        (&[1], &[("d", 4)], [Some(1), None, None, Some(4)]),
        (&[1, 2], &[("d", 4)], [Some(1), Some(2), None, Some(4)]),
        (
            &[1],
            &[("d", 4), ("c", 3)],
            [Some(1), None, Some(3), Some(4)],
        ),
        (
            &[],
            &[("b", 2), ("d", 4), ("a", 1)],
            [Some(1), Some(2), None, Some(4)],
        ),
    ];
    for (positional, keywords, expected) in calls {
        let case = case!("{positional:?} and {keywords:?} for {SCHEMA}")
            .advice("The result has one entry for each argument, in the schema's order.");
        case.equal(&expected[..], &case.ok(schema.place(positional, keywords)));
    }
}

#[test]
fn refuses_what_python_refuses() {
    let schema = FunctionSchema::parse(SCHEMA).unwrap();
    let calls: [(&[i32], Keywords, _); 7] = [
        (&[], &[("d", 4)], "`a` is missing"),
        (&[1], &[], "`d` is missing"),
        (&[1, 2, 3], &[("d", 4)], "got 3 positional"),
        (&[1, 2, 3, 4, 5], &[], "got 5 positional"),
        (&[1], &[("d", 4), ("e", 5)], "named `e`"),
        (&[1], &[("d", 4), ("a", 1)], "`a` is given twice"),
        (&[1], &[("d", 4), ("d", 4)], "`d` is given twice"),
    ];
    for (positional, keywords, words) in calls {
        let case = case!("{positional:?} and {keywords:?} for {SCHEMA}").advice(
            "Look at each variant of `Mistake`. A keyword-only argument may lack a default.",
        );
        case.equal(
            ErrorKind::Type,
            case.refused(schema.place(positional, keywords), &[words])
                .kind(),
        );
    }
}
