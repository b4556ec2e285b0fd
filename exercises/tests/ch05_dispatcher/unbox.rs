use super::*;

#[test]
fn gives_the_content_of_the_value_at_that_position() {
    let args = [
        Value::Int(7),
        Value::Ints(&[2, 3]),
        Value::None,
        Value::Int(-4),
    ];
    let case = case!("{args:?}");
    case.equal(7, case.ok(argument::<i64>(&args, 0)));
    case.equal(&[2, 3][..], case.ok(argument::<&[i64]>(&args, 1)));
    case.equal(None, case.ok(argument::<Option<i64>>(&args, 2)));
    case.equal(Some(-4), case.ok(argument::<Option<i64>>(&args, 3)));
}

#[test]
fn refuses_another_type_and_a_missing_argument() {
    let args = [Value::Int(7), Value::Float(0.5)];
    case!("argument 1 of {args:?} as an i64")
        .refused(argument::<i64>(&args, 1), &["argument 1", "0.5", "i64"]);
    let case = case!("argument 2 of {args:?}")
        .advice("A position past the end is an error. Indexing with `[..]` panics there.");
    case.refused(argument::<i64>(&args, 2), &["missing"]);
    case.refused(argument::<Option<i64>>(&args, 2), &["missing"]);
}
