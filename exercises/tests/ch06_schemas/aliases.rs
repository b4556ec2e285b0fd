use exercises::case;
use minitorch::dispatch::{Key, Outputs, Value};
use minitorch::library::Overload;
use minitorch::{Result, Tensor};

use crate::borrowed::borrowed;

/// Calls a new operator whose kernel returns a view of the last tensor among its arguments.
fn view_of_last(signature: &str, args: &[Value]) -> Result<Outputs> {
    let operator = Overload::define(&format!("aliases::{signature}"))?;
    operator.register(Key::Cpu, |call| {
        let last = call.tensors().last().unwrap();
        Ok(vec![last.unsqueeze(0)?].into())
    })?;
    operator.call(args, &[])
}

#[test]
fn a_view_needs_the_same_mark_on_both() -> Result<()> {
    let both = [Tensor::empty([2])?, Tensor::empty([2])?];
    let [x, y] = both.each_ref().map(Value::Tensor);
    for (signature, args, blamed) in [
        ("a(Tensor x) -> Tensor", &[x][..], Some("`x`")),
        ("b(Tensor(a) x) -> Tensor(a)", &[x], None),
        ("c(Tensor(a) x) -> Tensor", &[x], Some("`x`")),
        (
            "d(Tensor x, int n, Tensor(a) y) -> Tensor(a)",
            &[x, Value::Int(1), y],
            None,
        ),
        (
            "e(Tensor(a) x, Tensor y) -> Tensor(a)",
            &[x, y],
            Some("`y`"),
        ),
        (
            "f(Tensor[] xs) -> Tensor",
            &[Value::Tensors(&both)],
            Some("`xs`"),
        ),
    ] {
        let case = case!("{signature}, which returns a view of its last tensor");
        match blamed {
            Some(name) => drop(case.refused(view_of_last(signature, args), &[name])),
            None => drop(case.ok(view_of_last(signature, args))),
        }
    }
    Ok(())
}

#[test]
fn one_tensor_may_be_two_arguments() -> Result<()> {
    let tensor = Tensor::empty([2])?;
    let twice = [Value::Tensor(&tensor); 2];
    for signature in [
        "g(Tensor(a) x, Tensor y) -> Tensor(a)",
        "h(Tensor x, Tensor(a) y) -> Tensor(a)",
    ] {
        case!("{signature}, with one tensor as both arguments")
            .advice("One marked argument among those that share the memory is enough.")
            .ok(view_of_last(signature, &twice));
    }
    let signature = "i(Tensor x, Tensor y) -> Tensor";
    case!("{signature}, with one tensor as both arguments")
        .refused(view_of_last(signature, &twice), &["`x`"]);
    Ok(())
}

#[test]
fn another_storage_may_have_the_same_memory() -> Result<()> {
    let operator = Overload::define("aliases::through_numpy(Tensor x) -> Tensor")?;
    operator.register(Key::Cpu, |call| Ok(vec![borrowed(call.arg(0)?)?].into()))?;
    let x = Tensor::empty([2])?;
    case!("a kernel that returns a new storage over the memory of `x`")
        .advice("`Storage::is` compares handles. Which method compares the memory?")
        .refused(operator.call(&[Value::Tensor(&x)], &[]), &["`x`"]);
    Ok(())
}
