use exercises::case;
use minitorch::dispatch::Value;
use minitorch::library::FunctionSchema;

const SCHEMA: &str = "my::f(int a, float b=2, *, int[2] c=3, bool? d=None) -> ()";

type Keywords<'a> = &'a [(&'a str, Value<'a>)];

#[test]
fn fills_in_defaults_and_converts_every_value() {
    let schema = FunctionSchema::parse(SCHEMA).unwrap();
    let calls: [(&[Value], Keywords, _); 3] = [
        (
            &[Value::Int(1), Value::Float(0.5)],
            &[("d", Value::Bool(true)), ("c", Value::Ints(&[4, 5]))],
            "[Int(1), Float(0.5), Ints([4, 5]), Bool(true)]",
        ),
        (
            &[Value::Int(1), Value::Int(7)],
            &[("c", Value::Int(4))],
            "[Int(1), Float(7.0), Ints([4, 4]), None]",
        ),
        (
            &[Value::Int(1)],
            &[],
            "[Int(1), Float(2.0), Ints([3, 3]), None]",
        ),
    ];
    for (positional, keywords, expected) in calls {
        let case = case!("{positional:?} and {keywords:?} for {SCHEMA}");
        let bound = case.ok(schema.bind(positional, keywords));
        case.equal(expected, &format!("{:?}", bound.values()));
    }
}

#[test]
fn refuses_a_wrong_type_and_a_missing_value() {
    let schema = FunctionSchema::parse(SCHEMA).unwrap();
    let calls: [(&[Value], _); 3] = [
        (&[Value::Float(0.5), Value::Str("x")], "`a` is Float(0.5)"),
        (&[Value::Int(1), Value::None], "`b` is None"),
        (&[], "`a` is missing"),
    ];
    for (positional, words) in calls {
        case!("{positional:?} for {SCHEMA}").refused(schema.bind(positional, &[]), &[words]);
    }
}
