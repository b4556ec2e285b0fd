//! Custom operators from definition to gradient, and what a schema refuses.
#![cfg(feature = "nn")]

use minitorch::autograd::{gradcheck, gradgradcheck, register_derivative};
use minitorch::dispatch::{Call, Key, KeySet, Outputs, Schema, Value};
use minitorch::library::{FunctionSchema, Overload};
use minitorch::{DType, Device, ErrorKind, Result, Tensor, fake_mode};

#[track_caller]
fn refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let Err(error) = result else {
        panic!("expected an error with `{words}`")
    };
    assert!(
        error.kind() == kind && error.to_string().contains(words),
        "{:?}: {error}",
        error.kind()
    );
}

fn one(tensor: Tensor) -> Result<Outputs> {
    Ok(vec![tensor].into())
}

#[test]
fn a_custom_operator_computes_differentiates_and_fakes() -> Result<()> {
    let cube = Overload::define("test::cube(Tensor x, *, float scale=1) -> Tensor")?;
    cube.register(Key::Cpu, |call| {
        let (x, scale): (&Tensor, f64) = (call.arg(0)?, call.arg(1)?);
        let cubes: Vec<_> = x
            .to_vec::<f64>()?
            .iter()
            .map(|x| scale * x.powi(3))
            .collect();
        one(Tensor::from_slice(&cubes, x.sizes())?)
    })?;
    let x = Tensor::from_slice(&[0.5, -2.0, 3.0], &[3])?.requires_grad_(true)?;
    let doubled = |x: &Tensor| {
        Ok(cube
            .call(&[x.into()], &[("scale", Value::Int(2))])?
            .remove(0))
    };
    assert_eq!(doubled(&x)?.to_vec::<f64>()?, [0.25, -16.0, 54.0]);
    refused(
        doubled(&x)?.sum()?.backward(),
        ErrorKind::NotImplemented,
        "no derivative",
    );
    refused(
        doubled(&x.to_fake()?),
        ErrorKind::NotImplemented,
        "no Meta kernel",
    );

    cube.register(Key::Meta, |call| {
        one(call.arg::<&Tensor>(0)?.empty_like()?)
    })?;
    register_derivative(cube.operator(), |node, call| {
        let (x, scale): (&Tensor, f64) = (call.arg(0)?, call.arg(1)?);
        node.input(x, [x], move |grad, [x]| {
            grad.mul(x.mul(x)?)?.mul(3.0 * scale)
        });
        Ok(())
    })?;
    doubled(&x)?.sum()?.backward()?;
    assert_eq!(x.grad().unwrap().to_vec::<f64>()?, [1.5, 24.0, 54.0]);
    gradcheck(|inputs| doubled(&inputs[0]), std::slice::from_ref(&x))?;
    gradgradcheck(|inputs| doubled(&inputs[0]), std::slice::from_ref(&x))?;
    cube.opcheck(&[(&x).into()], &[])?;

    let fake = fake_mode(|| Tensor::empty_with([4, 5], DType::F64, Device::Cuda(9), None))?;
    doubled(&fake.requires_grad_(true)?)?.sum()?.backward()?;
    let grad = fake.grad().unwrap();
    assert_eq!(
        (grad.is_fake(), grad.device(), grad.sizes()),
        (true, Device::Cuda(9), &[4, 5][..])
    );

    // The Meta kernel keeps a transposed input's strides, and the real one does not.
    let transposed = Tensor::zeros_with([2, 3], DType::F64, None)?.t()?;
    refused(
        cube.opcheck(&[(&transposed).into()], &[]),
        ErrorKind::Runtime,
        "strides [1, 3]",
    );
    Ok(())
}

#[test]
fn arguments_are_checked_and_converted() -> Result<()> {
    let schema = FunctionSchema::parse("my::f(int[2] a, Scalar b=1, str? c=None) -> ()")?;
    let bound = schema.bind(&[Value::Int(7)], &[("c", Value::Str("x"))])?;
    assert_eq!(
        format!("{:?}", bound.values()),
        r#"[Ints([7, 7]), Scalar(Int(1)), Str("x")]"#
    );
    refused(
        schema.bind(&[Value::Float(7.5)], &[]),
        ErrorKind::Type,
        "f: `a` is Float(7.5)",
    );
    refused(
        schema.bind(&[Value::None], &[]),
        ErrorKind::Type,
        "`int[2]`",
    );
    refused(
        Overload::find("aten::add"),
        ErrorKind::Value,
        "aten::add.Tensor",
    );
    Ok(())
}

#[test]
fn kernels_are_held_to_their_schemas() -> Result<()> {
    let x = Tensor::ones([2])?;
    let run = |schema: &str, kernel: fn(&Call) -> Result<Outputs>| {
        let operator = Overload::define(schema)?;
        operator.register(KeySet::BACKENDS, kernel)?;
        operator.opcheck(&[(&x).into()], &[])
    };
    let view = |call: &Call| one(call.arg::<&Tensor>(0)?.unsqueeze(0)?);
    let write = |call: &Call| call.arg::<&Tensor>(0)?.add_(1).map(|_| Outputs::new());
    refused(
        run("test::a(Tensor x) -> Tensor", view),
        ErrorKind::Runtime,
        "storage of `x`",
    );
    refused(
        run("test::b(Tensor(a) x) -> ()", view),
        ErrorKind::Runtime,
        "returned 1 tensors",
    );
    refused(
        run("test::c(Tensor x) -> ()", write),
        ErrorKind::Runtime,
        "wrote to `x`",
    );
    run("test::d(Tensor(a) x) -> Tensor(a)", view)?;
    run("test::e(Tensor(a -> *) x) -> Tensor(a)[]", view)?;
    run("test::f(Tensor(a!) x) -> ()", write)
}

#[test]
fn bad_schemas_are_refused() {
    use ErrorKind::{NotImplemented, Runtime, Value};
    Overload::define("test::taken() -> ()").unwrap();
    for (schema, kind, words) in [
        ("", Value, "a name"),
        ("f(Tensor x) -> Tensor", Value, "mine::f"),
        ("my::f(Tensor x)", Value, "`->`"),
        ("my::f(Tensor é) -> ()", Value, "a name"),
        ("my::f(int x=0.5) -> ()", Value, "type `int`"),
        (
            "my::f(int x=99999999999999999999) -> ()",
            Value,
            "a default",
        ),
        ("my::f(str x='open) -> ()", Value, "quoted"),
        ("my::f() -> Tensor a b", Value, "nothing more"),
        ("my::f(Tensor x) -> Tensor(a)", Value, "no argument"),
        ("aten::f() -> ()", Value, "namespace"),
        ("my::f(float[] x) -> ()", NotImplemented, "`float[]`"),
        ("my::f() -> int", NotImplemented, "0-d tensor"),
        ("test :: taken () -> ()", Runtime, "already defined"),
        (
            &format!("my::f(int{} x) -> ()", "?".repeat(5000)),
            Value,
            "at most 4096",
        ),
    ] {
        refused(Overload::define(schema), kind, words);
    }
}

#[test]
fn no_damaged_schema_panics() {
    let text = "my::f.g(Tensor(a -> *) x, int[2]? y=[1, 2], *, str z='é') -> (Tensor(a)[] w)";
    FunctionSchema::parse(text).unwrap();
    for (at, letter) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + letter.len_utf8()..]);
        assert!(FunctionSchema::parse(before).is_err(), "{before}");
        let is_in_quotes = letter == 'é';
        assert_eq!(
            FunctionSchema::parse(&format!("{before}→{after}")).is_ok(),
            is_in_quotes
        );
    }
    let deepest =
        FunctionSchema::parse(&format!("my::f(int{} x) -> ()", "?".repeat(4070))).unwrap();
    refused(
        deepest.bind(&[Value::Float(0.5)], &[]),
        ErrorKind::Type,
        "`int???",
    );
}

/// Deletes each character of a schema in turn, or puts a piece of punctuation in its place.
#[test]
fn what_the_dispatcher_reads_the_library_reads_alike() {
    let text = "my::f.g(Tensor(a -> *) x, int[2]? y=[1, 2], *, str z='é,)', Tensor(b!)?[] w) \
                -> (Tensor(a)[] v, int)";
    Schema::new(text).unwrap();
    for (at, letter) in text.char_indices() {
        for new in ["", " ", ",", "*", "?", "(", ")", "[", "]", "'", "→"] {
            let damaged = [&text[..at], new, &text[at + letter.len_utf8()..]].concat();
            let Ok(schema) = Schema::new(&damaged) else {
                continue;
            };
            let parsed = FunctionSchema::parse(&damaged).unwrap();
            assert_eq!(schema.arguments(), parsed.arguments, "{damaged}");
            assert_eq!(schema.returns(), parsed.returns, "{damaged}");
        }
    }
}

/// Runs again in a child, because the switch is read from the environment.
#[test]
fn the_switch_shows_the_way_through_the_keys() -> Result<()> {
    const SWITCH: &str = "MINITORCH_SHOW_DISPATCH_TRACE";
    if std::env::var_os(SWITCH).is_some() {
        return Tensor::from_slice(&[1_f32], &[1, 1])?.t().map(drop);
    }
    let shown = |value| {
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        String::from_utf8(
            child
                .arg("the_switch")
                .env(SWITCH, value)
                .output()
                .unwrap()
                .stderr,
        )
        .unwrap()
    };
    let expected = "aten::t: Autograd kernel, of {Cpu, Autograd}\n  \
                    aten::transpose.int: Autograd kernel, of {Cpu, Autograd}\n    \
                    aten::transpose.int: Cpu kernel, of {Cpu}\n";
    assert_eq!(
        (shown("1"), shown("0")),
        (expected.to_owned(), String::new())
    );
    Ok(())
}
